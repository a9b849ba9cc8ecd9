"""The parameters of our localizer. `params/study.yaml` says what each one does."""

from pydantic import (
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    field_validator,
)

from vidanswer.schema import Checkpoint, Section, TrainingSettings


class ModelSettings(Section):
    """All that is needed to build the network again. Stored beside its weights."""

    encoder: Checkpoint
    layers: PositiveInt
    frozen_layers: NonNegativeInt
    adapter_rank: PositiveInt
    window_tokens: PositiveInt
    context_tokens: NonNegativeInt
    unit_words: PositiveInt
    max_span_units: PositiveInt
    width: int = Field(gt=0, multiple_of=2)
    dropout: float = Field(ge=0, lt=1)
    inside_weight: NonNegativeFloat
    target_temperature: PositiveFloat


class ExampleSettings(Section):
    """How training videos are rebuilt, cropped and held out."""

    filler_probability: float = Field(ge=0, le=1)
    inner_gap_probability: float = Field(ge=0, le=1)
    min_gap_seconds: NonNegativeFloat
    neighbours: PositiveInt
    words_a_second: PositiveFloat
    crop_words: PositiveInt
    held_out_videos: NonNegativeInt


class LocalizerSettings(Section):
    model: ModelSettings
    examples: ExampleSettings
    training: TrainingSettings
    decoding_temperatures: list[PositiveFloat] = Field(min_length=1)


class TuningSettings(Section):
    offsets: list[PositiveInt] = Field(min_length=1)

    @field_validator("offsets")
    @classmethod
    def _nested(cls, offsets: list[int]) -> list[int]:
        if any(max(offsets) % count for count in offsets):
            raise ValueError("each must divide the largest, so that one reading serves them all")
        return offsets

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


class RebuildSettings(Section):
    """How a training video is rebuilt from its answers."""

    filler_probability: float = Field(ge=0, le=1)
    inner_gap_probability: float = Field(ge=0, le=1)
    min_gap_seconds: NonNegativeFloat
    neighbours: PositiveInt
    words_a_second: PositiveFloat


class ExampleSettings(RebuildSettings):
    """And how it is cut, cropped, or held out."""

    cut_probability: float = Field(default=0, ge=0, lt=1)
    crop_words: PositiveInt
    held_out_videos: NonNegativeInt


class LocalizerSettings(Section):
    model: ModelSettings
    examples: ExampleSettings
    training: TrainingSettings
    decoding_temperatures: list[PositiveFloat] = Field(min_length=1)


class TuningSettings(Section):
    offsets: list[PositiveInt] = Field(min_length=1)
    # Networks that answer together: `localizer`, or `<group>/<variant>` of `localizers`.
    ensembles: list[list[str]] = Field(default_factory=list)
    shipped_layers: PositiveInt | None = None  # the most encoder layers that the default may run

    @field_validator("offsets")
    @classmethod
    def _nested(cls, offsets: list[int]) -> list[int]:
        if any(max(offsets) % count for count in offsets):
            raise ValueError("each must divide the largest, so that one reading serves them all")
        return offsets

"""The readers' parameters. Every row of the paper's tables 5 to 8 is a setting of one model."""

from typing import Annotated, Literal, Self

from pydantic import (
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    model_validator,
)

from vidanswer.healthvidqa.settings import Backbone
from vidanswer.localize.settings import ExampleSettings
from vidanswer.schema import Section, TrainingSettings, Variants


class ReaderModel(Section):
    """All that is needed to build the network again. Stored beside its weights."""

    encoder: Backbone
    window_tokens: PositiveInt
    context_tokens: NonNegativeInt
    unit_words: PositiveInt
    max_span_units: PositiveInt
    fusion: Literal["none", "late", "aligned", "aligned_blind"]
    vision: Backbone | None  # what reads the matrix of frames, in late fusion
    frame_width: PositiveInt | None = None  # taken from the features

    @model_validator(mode="after")
    def _sees(self) -> Self:
        if self.fusion == "late" and not self.vision:
            raise ValueError("late fusion needs a `vision` encoder")
        return self


class CycleSettings(Section):
    loss: Literal["none", "written", "expected"]
    question_model: str  # <group>/<name>, of the profile's `generators`
    learns: bool  # whether the question model is trained further
    spans: PositiveInt  # that the expected loss is averaged over
    weight: PositiveFloat


class ReaderSettings(Section):
    model: ReaderModel
    cycle: CycleSettings
    generated_percent: Annotated[int, Field(ge=0, le=100)]  # of HealthVidQA-CRF's training split
    examples_an_epoch: PositiveInt | None  # null is all of them
    examples: ExampleSettings
    training: TrainingSettings


class ReaderGroup(Variants):
    data: Literal["medvidqa", "described", "rendered"]
    keep: str | None = None  # the variant whose weights later stages load


class RerankingSettings(Section):
    question_models: list[str]
    spans: PositiveInt
    weights: list[NonNegativeFloat]  # of the question's loss; the best on validation is kept
    gradient_questions: PositiveInt  # on which Eq. 7's gradients are compared


class TimelineSettings(Section):
    video: str  # of the sample

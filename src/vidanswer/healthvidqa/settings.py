"""The parameters of the HealthVidQA pipeline. `params/study.yaml` says what each one does."""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt

from vidanswer.localize.settings import RebuildSettings
from vidanswer.schema import Checkpoint, Section, TrainingSettings

Share = Annotated[float, Field(gt=0, lt=1)]


class Backbone(Checkpoint):
    """A pretrained model, and how much of it is used and trained."""

    layers: PositiveInt | None  # the lowest of its encoder's; null is all
    learn: Literal["nothing", "adapters", "everything"]
    frozen_layers: NonNegativeInt = 0  # its encoder's lowest, with no adapter and no backward pass


class SelectorModel(Section):
    encoder: Backbone
    window_tokens: PositiveInt
    training_windows: PositiveInt  # drawn from a transcript at each step; all are read otherwise


class SelectionSettings(Section):
    training_split: Literal["train", "val"]  # of MedVidCL
    folds: Annotated[int, Field(ge=2)]
    tfidf_costs: list[PositiveFloat]  # the linear SVM's C
    model: SelectorModel
    training: TrainingSettings


class SplitterModel(Section):
    encoder: Backbone
    window_words: PositiveInt
    context_words: PositiveInt
    max_segment_words: PositiveInt
    threshold: Share = 0.5  # chosen on validation


class SplittingSettings(Section):
    model: SplitterModel
    thresholds: list[Share]
    rebuilding: RebuildSettings  # of the taggers' training videos
    training: TrainingSettings


class CrfHead(Section):
    pooling: Literal["last", "mean"] = "last"  # of a segment's tokens
    context: Literal["transformer", "lstm"] = "transformer"
    dropout: Annotated[float, Field(ge=0, lt=1)]


class CrfModel(CrfHead):
    encoder: Backbone
    segment_tokens: PositiveInt
    threshold: Share | None = None  # of `expected_tags`; chosen on validation


class CrfSettings(Section):
    encoders: dict[str, Backbone]
    heads: dict[str, CrfHead]
    head_learning_rates: dict[str, PositiveFloat] = Field(default_factory=dict)  # where they differ
    best_of: str | None  # another group: go on from the tagger that did best there on validation
    segment_tokens: PositiveInt
    thresholds: Annotated[list[Share], Field(min_length=1)]
    crop_segments: PositiveInt
    training: TrainingSettings


class PromptModel(Section):
    encoder: Backbone
    segment_tokens: PositiveInt
    template: Annotated[int, Field(ge=1, le=9)]  # its row in the paper's table 1


class PromptSettings(Section):
    encoder: Backbone
    segment_tokens: PositiveInt
    templates: list[int]
    training_segments: PositiveInt | None  # the size of a random subset; null is all
    training: TrainingSettings


class GeneratorModel(Section):
    encoder: Backbone  # an encoder-decoder
    reads: Literal["text", "frames", "both"]  # with frames alone, only its tokenizer is used
    source_tokens: PositiveInt
    source_frames: PositiveInt
    question_tokens: PositiveInt
    beams: PositiveInt
    frame_width: PositiveInt | None = None  # taken from the features


class GeneratorSettings(Section):
    models: dict[str, GeneratorModel]
    training: TrainingSettings


class BertScoreSettings(Section):
    encoder: Checkpoint
    layer: PositiveInt


class GenerationSettings(Section):
    workers: PositiveInt  # processes that share the videos; no triplet depends on it


class ReviewSettings(Section):
    items: PositiveInt
    seed: int

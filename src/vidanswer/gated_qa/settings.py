"""Paper B's parameters. Every row of its tables is a setting of one model."""

from typing import Annotated, Any, Literal

from pydantic import Field, NonNegativeInt, PositiveInt, ValidationError, field_validator

from vidanswer.errors import InputError
from vidanswer.gated_qa.clips import Stream
from vidanswer.schema import Section, TrainingSettings, first_problem

FrameLoss = Literal["bce", "mean_bce", "bbce", "iofsm"]


class ModelSettings(Section):
    streams: list[Stream]  # the first is paired with each other one; none is question-only
    objects: Literal["phrases", "features"]
    hypotheses: Literal["joined", "apart"]  # whether a question is encoded with each option
    attention: Literal["dual", "single"]
    selection: Literal["gates", "span"]
    frame_losses: list[FrameLoss]  # on the local gate
    matches: bool  # ours: the best cosines of the frozen vectors, for each frame
    width: Annotated[int, Field(gt=0, multiple_of=4)]
    dropout: Annotated[float, Field(ge=0, lt=1)]

    @field_validator("streams", "frame_losses")
    @classmethod
    def _each_once(cls, names: list[str]) -> list[str]:
        if len(set(names)) < len(names):
            raise ValueError("name each at most once")
        return names


class GatedSettings(Section):
    model: ModelSettings
    questions_together: PositiveInt  # of one clip in a training example, which share its encoding
    training: TrainingSettings  # its batch size counts those examples
    gate_cuts: list[Annotated[float, Field(gt=0, lt=1)]]  # the best on validation is kept
    workers: PositiveInt  # runs trained side by side, on one thread each

    def varied(self, changes: dict[str, Any]) -> "GatedSettings":
        """With other values for some keys of `model` or `training`."""
        values = self.model_dump()
        for key, value in changes.items():
            values["training" if key in values["training"] else "model"][key] = value
        try:
            return GatedSettings.model_validate(values)
        except ValidationError as error:
            raise InputError(f"the variant {changes}: {first_problem(error)}") from None


class Experiment(Section):
    clip_sets: list[str]
    vectors: str  # one of the profile's `word_vectors`
    # Each is scored in turn, while the next one stops training. With none, fold 1 stops training.
    folds: list[NonNegativeInt]
    variants: dict[str, dict[str, Any]]  # each is some changes to `gated_qa`'s model or training

"""What the typed parameters and the typed files have in common."""

from typing import Any, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    ValidationError,
)

from vidanswer.errors import InputError


class Section(BaseModel):
    """A group of parameters. An unknown key is an error, and `"1e-5"` is a number."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    def varied(self, changes: dict[str, Any]) -> Self:
        """With other values for some keys, or for some keys of a section."""
        values = self.model_dump()
        for key, value in changes.items():
            values[key] = values.get(key, {}) | value if isinstance(value, dict) else value
        try:
            return self.model_validate(values)
        except ValidationError as error:
            raise InputError(f"the variant {changes}: {first_problem(error)}") from None


class Variants(Section):
    """What one stage trains: some changes to a section, by name."""

    shared: dict[str, Any] = Field(default_factory=dict)  # for every variant
    variants: dict[str, dict[str, Any]]


class Checkpoint(Section):
    """A pretrained model: its name on the hub (or a folder), and the commit to take."""

    name: str
    revision: str


class RateDrop(Section):
    """A step in the schedule: the learning rates are multiplied by `factor`."""

    after_epochs: PositiveInt
    factor: PositiveFloat


class TrainingSettings(Section):
    """The parameters of `training.fit`."""

    seed: NonNegativeInt
    epochs: PositiveInt
    patience: PositiveInt  # epochs without a better validation score before stopping
    batch_size: PositiveInt
    learning_rate: PositiveFloat
    encoder_learning_rate: PositiveFloat  # for the parameters under `model.encoder`
    weight_decay: NonNegativeFloat
    max_grad_norm: PositiveFloat
    schedule: str  # one of transformers' `lr_scheduler_type`s
    warmup_share: NonNegativeFloat
    drop: RateDrop | None = None


def first_problem(error: ValidationError) -> str:
    """One line that says where the first problem is, and what it is."""
    problem = error.errors()[0]
    where = ".".join(map(str, problem["loc"]))
    cause = problem["msg"].removeprefix("Value error, ")
    return f"{where}: {cause}" if where else cause

"""What the typed parameters and the typed files have in common."""

from pydantic import (
    BaseModel,
    ConfigDict,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    ValidationError,
)


class Section(BaseModel):
    """A group of parameters. An unknown key is an error, and `"1e-5"` is a number."""

    model_config = ConfigDict(extra="forbid", frozen=True)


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

"""Several models trained in one stage. Each resumes where it was killed, and none trains twice."""

import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from torch import nn

from vidanswer.schema import TrainingSettings
from vidanswer.study.runs import Run, remembered
from vidanswer.training import Metrics, fit


class Trial(NamedTuple):
    checkpoints: Path
    model: Path  # where to store it. Under `accelerate launch`, each process has its own

    def fit(
        self,
        model: nn.Module,
        examples: Any,
        validate: Callable[[], Metrics],
        settings: TrainingSettings,
    ) -> list[Metrics]:
        """`training.fit`, for a model that takes a plain list of examples."""
        return fit(model, examples, lambda b: {"examples": b}, validate, settings, self.checkpoints)

    def once(self, work: Callable[..., Any], *arguments: Any) -> Any:
        """What `work(self, *arguments)` returns, through JSON."""
        return remembered(self.model.with_name("found.json"), lambda: work(self, *arguments))

    def keep(self, folder: Path) -> None:
        shutil.copytree(self.model, folder, dirs_exist_ok=True)


class Trials:
    """A run's trials, by name. They start afresh if its parameters, code or `inputs` change."""

    def __init__(self, run: Run, *inputs: Path) -> None:
        self.folder, self.own = run.checkpoints(*inputs), f"process-{run.workspace.process}"

    def __getitem__(self, name: str) -> Trial:
        return Trial(self.folder / name, self.folder / name / self.own / "model")

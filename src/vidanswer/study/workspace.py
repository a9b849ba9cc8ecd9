"""Where a notebook reads and writes."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from vidanswer.config import Profile, load_profile
from vidanswer.errors import InputError


def find_root() -> Path:
    """The folder with `dvc.yaml`: the working directory, or the nearest above it."""
    for folder in (Path.cwd(), *Path.cwd().parents):
        if (folder / "dvc.yaml").is_file():
            return folder
    raise InputError("run this inside a clone of the study: there is no dvc.yaml here or above")


@dataclass(frozen=True)
class Workspace:
    """A profile's parameters, and the folder that takes the results they lead to."""

    root: Path
    results: Path
    profile: Profile

    @classmethod
    def open(
        cls,
        profile: str | None = None,
        overrides: dict[str, Any] | str | None = None,
        into: str | None = None,
    ) -> "Workspace":
        """Results go `into` a folder, given from the root.

        Without one, the pipeline's own parameters write the pipeline's own files, and any others
        write under `build/scratch/<profile>`: a trial never overwrites the study.
        """
        root = find_root()
        chosen = load_profile(root, profile, overrides)
        scratch = "." if chosen == load_profile(root) else f"build/scratch/{chosen.name}"
        return cls(root, root / (into or scratch), chosen)

    @property
    def process(self) -> int:
        """Which of `accelerate launch`'s processes this is; 0 when there is only one."""
        return int(os.environ.get("RANK") or 0)

    def write(self, relative: str) -> Path:
        """The path for a result, with its parent folder made. Only process 0's results count."""
        spare = self.root / f"build/scratch/process-{self.process}"
        path = (spare if self.process else self.results) / relative
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def read(self, relative: str) -> Path:
        """A result of these parameters, or else the pipeline's, if that is of the same profile."""
        same_profile = self.profile.name == load_profile(self.root).name
        for folder in (self.results, self.root) if same_profile else (self.results,):
            if (folder / relative).exists():
                return folder / relative
        raise InputError(
            f"{relative} has not been made for the profile {self.profile.name!r}: run `dvc repro` "
            "or `dvc pull`, or first run the step that makes it with the same parameters"
        )

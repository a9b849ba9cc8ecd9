"""What a run leaves in `outputs/runs/<run>/`: ids and numbers, and a record of how it was made."""

import hashlib
import json
import os
import platform
import shutil
import sys
import time
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd

from vidanswer.study.workspace import Workspace

LIBRARIES = ("torch", "transformers", "peft", "accelerate", "numpy", "scikit-learn", "datasets")


class Run:
    """One run of one variant. Start it before the work, and `finish` it after."""

    def __init__(self, workspace: Workspace, name: str, parameters: dict[str, Any]) -> None:
        self.workspace, self.name, self.parameters = workspace, name, parameters
        self.started, self.earlier_seconds = time.time(), 0.0
        self._checkpoints = workspace.results / "build" / "checkpoints" / name

    def checkpoints(self, *inputs: Path) -> Path:
        """A folder that a killed run finds again, given the same parameters, code and inputs."""
        folder = self._checkpoints / fingerprint(self.parameters, *inputs)
        folder.mkdir(parents=True, exist_ok=True)
        attempt = folder / "attempt.json"
        if attempt.exists():  # count the killed attempt's time, up to its last checkpoint
            last_write = max(path.stat().st_mtime for path in folder.iterdir())
            self.earlier_seconds = last_write - float(attempt.read_text() or last_write)
        attempt.write_text(str(self.started - self.earlier_seconds))
        return folder

    def save(
        self, name: str, rows: pd.DataFrame | list[dict[str, Any]], columns: list[str] | None = None
    ) -> None:
        """Write one table of the run, as `<name>.csv`. Name its `columns` if it may be empty."""
        path = self.workspace.write(f"outputs/runs/{self.name}/{name}.csv")
        pd.DataFrame(rows, columns=columns).round(6).to_csv(path, index=False, lineterminator="\n")

    def finish(self, **facts: Any) -> None:
        """Write `run.json`, and delete the checkpoints."""
        record = {
            "profile": self.workspace.profile.name,
            "parameters": self.parameters,
            **facts,
            "device": device_name(),
            "libraries": {"python": platform.python_version()} | {n: version(n) for n in LIBRARIES},
            "wall_seconds": round(time.time() - self.started + self.earlier_seconds),
        }
        path = self.workspace.write(f"outputs/runs/{self.name}/run.json")
        path.write_text(json.dumps(record, indent=2) + "\n")
        _wait_for_other_processes()
        shutil.rmtree(self._checkpoints, ignore_errors=True)


def remembered(path: Path, work: Callable[[], Any]) -> Any:
    """What `work` returns, kept as JSON in `path`, so that a run which resumes skips it."""
    if not path.exists():
        found, partial = work(), path.with_suffix(".partial")
        path.parent.mkdir(parents=True, exist_ok=True)
        partial.write_text(json.dumps(found))
        partial.replace(path)
    return json.loads(path.read_bytes())


def read_table(workspace: Workspace, run: str, name: str) -> pd.DataFrame:
    ids = dict.fromkeys(("video_id", "clip_id", "question_id"), str)
    return pd.read_csv(workspace.read(f"outputs/runs/{run}/{name}.csv"), dtype=ids)


def read_record(workspace: Workspace, run: str) -> dict[str, Any]:
    return json.loads(workspace.read(f"outputs/runs/{run}/run.json").read_bytes())


def checksum(*paths: Path) -> str:
    """SHA-256 over these files, and over the files in and below these folders."""
    digest = hashlib.sha256()
    for path in paths:
        for file in sorted(filter(Path.is_file, path.rglob("*"))) if path.is_dir() else [path]:
            digest.update(file.read_bytes())
    return digest.hexdigest()


def fingerprint(parameters: Any, *inputs: Path) -> str:
    """It changes with the parameters, the inputs, and any of our modules that is in use."""
    modules = [m for name, m in sorted(sys.modules.items()) if name.startswith("vidanswer.")]
    digest = hashlib.sha256(json.dumps(parameters, sort_keys=True).encode())
    digest.update(checksum(*inputs, *(Path(m.__file__) for m in modules if m.__file__)).encode())
    return digest.hexdigest()[:16]


def device_name() -> str:
    import torch  # a reading run imports this module, and must stay quick

    if torch.cuda.is_available():
        return torch.cuda.get_device_name()
    return f"{torch.cpu.get_capabilities().get('cpu_name', 'CPU')}, {os.cpu_count()} cores"


def _wait_for_other_processes() -> None:
    import torch

    if torch.distributed.is_available() and torch.distributed.is_initialized():
        torch.distributed.barrier()

"""Opening stored numbers: a user's `.npy` file, or a model's folder."""

from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ValidationError
from safetensors import SafetensorError, safe_open

from vidanswer.errors import InputError
from vidanswer.schema import first_problem

WEIGHTS, MANIFEST = "model.safetensors", "model.json"

S = TypeVar("S", bound=BaseModel)


def mapped(path: Path) -> NDArray:
    try:
        return np.load(path, mmap_mode="r", allow_pickle=False)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except (ValueError, EOFError):
        raise InputError(
            f"{path}: cut short, or pickled. A pickle can run code, so it is not opened. If you "
            "trust it, load it with numpy.load(path, allow_pickle=True), pad any short parts with "
            "zeros, and numpy.save the result as one float array"
        ) from None


def read_manifest(folder: Path, manifest: type[S]) -> S:
    try:
        return manifest.model_validate_json((folder / MANIFEST).read_bytes())
    except ValidationError as error:
        raise InputError(f"{folder / MANIFEST}: {first_problem(error)}") from None
    except OSError as error:
        raise InputError(f"{folder}: not a vidanswer model ({error})") from None


def read_model(folder: Path, manifest: type[S]) -> tuple[S, dict[str, Any]]:
    """Its settings, and its tensors by name."""
    settings = read_manifest(folder, manifest)
    try:
        with safe_open(folder / WEIGHTS, "pt") as file:
            return settings, {name: file.get_tensor(name) for name in file.offset_keys()}
    except (OSError, SafetensorError) as error:
        raise InputError(f"{folder}: not a vidanswer model ({error})") from None

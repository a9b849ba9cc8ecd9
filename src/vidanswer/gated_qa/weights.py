"""A trained model as a folder: `model.safetensors` in fp16, and its settings in `model.json`."""

from pathlib import Path
from typing import Literal

import safetensors.torch
from pydantic import ValidationError

from vidanswer.errors import InputError
from vidanswer.gated_qa.embedding import VectorSettings
from vidanswer.gated_qa.model import GatedQA
from vidanswer.gated_qa.settings import ModelSettings
from vidanswer.schema import Section, first_problem

WEIGHTS, MANIFEST = "model.safetensors", "model.json"


class Manifest(Section):
    format: Literal[1]
    model: ModelSettings
    vectors: VectorSettings
    gate_cut: float  # chosen on validation


def save(model: GatedQA, vectors: VectorSettings, gate_cut: float, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    state = {name: tensor.half().cpu().contiguous() for name, tensor in model.state_dict().items()}
    (folder / WEIGHTS).write_bytes(safetensors.torch.save(state))
    manifest = Manifest(format=1, model=model.settings, vectors=vectors, gate_cut=gate_cut)
    (folder / MANIFEST).write_text(manifest.model_dump_json(indent=2) + "\n")


def load(folder: Path) -> tuple[GatedQA, Manifest]:
    try:
        manifest = Manifest.model_validate_json((folder / MANIFEST).read_bytes())
        state = safetensors.torch.load_file(folder / WEIGHTS)
    except ValidationError as error:
        raise InputError(f"{folder / MANIFEST}: {first_problem(error)}") from None
    except (OSError, safetensors.SafetensorError) as error:
        raise InputError(f"{folder}: not a vidanswer model ({error})") from None
    model = GatedQA(manifest.model, len(state["mean"]))
    model.load_state_dict(state)
    return model.eval(), manifest

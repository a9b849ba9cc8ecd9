"""A trained model as a folder: `model.safetensors` in fp16, and its settings in `model.json`."""

from pathlib import Path
from typing import Literal

import safetensors.torch

from vidanswer.arrays import MANIFEST, WEIGHTS, read_model
from vidanswer.gated_qa.embedding import VectorSettings
from vidanswer.gated_qa.model import GatedQA
from vidanswer.gated_qa.settings import ModelSettings
from vidanswer.schema import Section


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
    manifest, state = read_model(folder, Manifest)
    model = GatedQA(manifest.model, len(state["mean"]))
    model.load_state_dict(state)
    return model.eval(), manifest

"""Building the network on a pretrained encoder, and storing only what training added to it.

A network is a folder: `model.safetensors` holds the head and the encoder's low-rank adapters in
fp16, and `model.json` holds the settings, which pin the encoder's revision.
"""

from pathlib import Path
from typing import Literal

import safetensors.torch
import torch
from pydantic import PositiveFloat, PositiveInt
from transformers import AutoModel, AutoTokenizer

from vidanswer.arrays import MANIFEST, WEIGHTS, read_model
from vidanswer.localize.model import SpanModel
from vidanswer.localize.settings import ModelSettings
from vidanswer.localize.units import Cutter
from vidanswer.pretrained import pretrained
from vidanswer.schema import Section

ADAPTER_SCALE = 2


class Decoding(Section):
    """Chosen on validation."""

    temperature: PositiveFloat
    offsets: PositiveInt = 1

    def save(self, folder: Path) -> None:
        (folder / MANIFEST).write_text(self.model_dump_json(indent=2, exclude_defaults=True) + "\n")


class Manifest(Decoding):
    format: Literal[1]
    model: ModelSettings


def build(settings: ModelSettings) -> tuple[SpanModel, Cutter]:
    """The network with its pretrained encoder frozen, and an untrained head."""
    with pretrained(settings.encoder.name, settings.encoder.revision) as source:
        tokenizer = AutoTokenizer.from_pretrained(**source, add_prefix_space=True)
        encoder = AutoModel.from_pretrained(
            **source,
            dtype=torch.float32,
            num_hidden_layers=settings.layers,
            add_pooling_layer=False,
            hidden_dropout_prob=0.0,
            attention_probs_dropout_prob=0.0,
        )
    return SpanModel(encoder.requires_grad_(False), settings), Cutter(
        tokenizer, settings.unit_words
    )


def add_adapters(model: SpanModel) -> None:
    """Make the encoder trainable, through low-rank adapters on all but its frozen layers."""
    from peft import LoraConfig, inject_adapter_in_model  # for training only

    settings = model.settings
    layers = "|".join(map(str, range(settings.frozen_layers, settings.layers)))
    adapters = LoraConfig(
        r=settings.adapter_rank,
        lora_alpha=ADAPTER_SCALE * settings.adapter_rank,
        target_modules=rf".*layer\.({layers})\..*(query|key|value|dense)",
    )
    if layers:
        inject_adapter_in_model(adapters, model.encoder)


def prepare_for_bf16(model: SpanModel) -> None:
    """Nearly halves the time of a training step, on a CPU that has bf16."""
    model.encoder.set_attn_implementation("eager")  # the fused backward pass is five times slower
    for layer in model.encoder.modules():
        if isinstance(layer, torch.nn.Linear) and not layer.weight.requires_grad:
            layer.bfloat16()  # once, where autocast would do it at every step


def save(model: SpanModel, folder: Path, temperature: float = 1.0) -> None:
    learned = {
        name: tensor.detach().half().cpu().contiguous()
        for name, tensor in model.state_dict().items()
        if "lora_" in name or not name.startswith("encoder.")
    }
    folder.mkdir(parents=True, exist_ok=True)
    (folder / WEIGHTS).write_bytes(safetensors.torch.save(learned))
    Manifest(format=1, model=model.settings, temperature=temperature).save(folder)


def load(folder: Path) -> tuple[SpanModel, Cutter, Manifest]:
    """A stored model in fp32, its adapters merged into the encoder; and its settings."""
    manifest, stored = read_model(folder, Manifest)
    model, cutter = build(manifest.model)
    state, learned = model.state_dict(), {name: tensor.float() for name, tensor in stored.items()}
    for name in [name for name in learned if ".lora_A." in name]:
        down, up = learned.pop(name), learned.pop(name.replace(".lora_A.", ".lora_B."))
        state[name.split(".lora_A.")[0] + ".weight"] += ADAPTER_SCALE * up @ down
    model.load_state_dict({k: v for k, v in state.items() if k.startswith("encoder.")} | learned)
    return model.eval(), cutter, manifest

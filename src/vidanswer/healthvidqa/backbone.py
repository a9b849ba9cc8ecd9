"""A pretrained model of any architecture, and storing only what training changed in it."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, Generic, Literal, Self, TypeVar

import safetensors.torch
import torch
from peft import LoraConfig, inject_adapter_in_model
from peft.tuners.lora import LoraLayer
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer

from vidanswer.arrays import MANIFEST, WEIGHTS, read_model
from vidanswer.errors import InputError
from vidanswer.healthvidqa.settings import Backbone
from vidanswer.pretrained import best_device, pretrained
from vidanswer.schema import Section
from vidanswer.training import has_fast_bf16

ADAPTER_RANK = 16
BATCH_TOKENS = 2048

S = TypeVar("S", bound=Section)
M = TypeVar("M", bound=nn.Module)


class Pretrained(nn.Module):
    """A network with its tokenizer. `adapt` may alter the network before it is frozen.

    It computes in bf16 where the hardware has it, so `net` is only ever called under `autocast`.
    """

    def __init__(
        self, settings: Backbone, kind: Any = AutoModel, adapt: Callable | None = None
    ) -> None:
        super().__init__()
        self.learn, self.bf16 = settings.learn, has_fast_bf16()
        options: dict[str, Any] = {"num_hidden_layers": settings.layers} if settings.layers else {}
        if self.bf16 and best_device() == "cpu":
            options["attn_implementation"] = "eager"  # the fused backward pass is five times slower
        with pretrained(settings.name, settings.revision) as source:
            self.tokenizer = AutoTokenizer.from_pretrained(**source, add_prefix_space=True)
            self.net = kind.from_pretrained(**source, dtype=torch.float32, **options)
        self.bf16 &= self.net.config.model_type != "big_bird"  # its sparse attention mixes dtypes
        if adapt:
            adapt(self.net, self.tokenizer)
        self.net.requires_grad_(self.learn == "everything")
        if self.learn == "adapters":
            frozen = "|".join(map(str, range(settings.frozen_layers)))
            adapters = LoraConfig(
                r=ADAPTER_RANK,
                lora_alpha=2 * ADAPTER_RANK,
                target_modules="all-linear",
                # A layer's number is the first in a module's name.
                exclude_modules=rf"(?!.*decoder)\D*\.({frozen})\..*" if frozen else None,
            )
            inject_adapter_in_model(adapters, self.net)
        for layer in self.net.modules() if self.bf16 else ():
            if isinstance(layer, nn.Linear) and not layer.weight.requires_grad:
                layer.bfloat16()  # once, where autocast would do it at every call
        self.register_state_dict_post_hook(_untie)

    def autocast(self) -> torch.autocast:
        return torch.autocast(self.net.device.type, torch.bfloat16, enabled=self.bf16)

    def train(self, mode: bool = True) -> Self:
        """Dropout is much of a step's time on a CPU, and frozen weights cannot overfit."""
        return super().train(mode and self.learn == "everything")

    def padded(self, rows: Sequence[Sequence[int]]) -> dict[str, Tensor]:
        """On the side that the architecture expects: XLNet pads on the left."""
        batch = self.tokenizer.pad(
            {"input_ids": list(map(list, rows))}, return_tensors="pt", verbose=False
        )
        return dict(batch.to(self.net.device))

    def forward(self, rows: Sequence[Sequence[int]]) -> list[Tensor]:
        """Each row's (tokens, width) output, without its padding."""
        outputs: dict[int, Tensor] = {}
        for batch in _by_length(rows):
            inputs = self.padded([rows[i] for i in batch])
            with self.autocast():
                states = self.net(**inputs)[0].float()
            for i, row, real in zip(batch, states, inputs["attention_mask"].bool(), strict=True):
                outputs[i] = row[real]
        return [outputs[i] for i in range(len(rows))]


class Manifest(Section, Generic[S]):
    format: Literal[1]
    model: S


def save(model: nn.Module, folder: Path) -> None:
    """The trained parameters in fp16, and the `settings` that build the network again."""
    folder.mkdir(parents=True, exist_ok=True)
    learned = {n: p.detach().half().cpu() for n, p in model.named_parameters() if p.requires_grad}
    (folder / WEIGHTS).write_bytes(safetensors.torch.save(learned))
    manifest = Manifest[Any](format=1, model=model.settings)
    (folder / MANIFEST).write_text(manifest.model_dump_json(indent=2) + "\n")


def load(kind: Callable[[S], M], settings: type[S], folder: Path) -> M:
    """Ready for inference, with any adapters merged."""
    manifest, learned = read_model(folder, Manifest[settings])  # type: ignore[valid-type]
    model = kind(manifest.model)
    if learned.keys() != {name for name, p in model.named_parameters() if p.requires_grad}:
        raise InputError(f"{folder}: {WEIGHTS} does not fit the network that {MANIFEST} describes")
    model.load_state_dict(learned, strict=False)
    for module in model.modules():
        if isinstance(module, LoraLayer):
            module.merge()
    return model.to(best_device()).eval()


def _by_length(rows: Sequence[Sequence[int]]) -> Iterator[list[int]]:
    """Batches of rows that are about as long as each other, so that little is padding."""
    batch: list[int] = []
    for i in sorted(range(len(rows)), key=lambda i: -len(rows[i])):
        longest = len(rows[batch[0]]) if batch else 0
        if longest * (len(batch) + 1) > BATCH_TOKENS or len(rows[i]) < 0.6 * longest:
            yield batch
            batch = []
        batch.append(i)
    if batch:
        yield batch


def _untie(_: nn.Module, state: dict[str, Tensor], *__: Any) -> None:
    """A checkpoint's format cannot hold one tensor under two names."""
    seen = set()
    for name, tensor in state.items():
        state[name] = tensor.clone() if tensor.data_ptr() in seen else tensor
        seen.add(tensor.data_ptr())

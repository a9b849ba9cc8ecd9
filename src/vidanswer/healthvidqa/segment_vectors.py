"""A vector for each segment (Eq. 1), and storing those of a frozen encoder."""

from collections.abc import Callable, Sequence
from pathlib import Path

import safetensors.torch
import torch
from torch import Tensor

from vidanswer.healthvidqa.backbone import Pretrained
from vidanswer.healthvidqa.segments import Tagged

POOLINGS = ("last", "mean")
SEGMENTS_AT_ONCE = 32


def shortest_first(read: Callable[[list[str]], Tensor], texts: Sequence[str]) -> Tensor:
    """`read(texts)`, a few at a time. Those are about as long, so that little is padding."""
    order = torch.tensor([text.count(" ") for text in texts]).argsort(stable=True)
    parts = [read([texts[i] for i in part.tolist()]) for part in order.split(SEGMENTS_AT_ONCE)]
    return torch.cat(parts)[order.argsort()]


def encode(encoder: Pretrained, texts: Sequence[str], most_tokens: int) -> Tensor:
    """(segments, POOLINGS, width). The last token is XLNet's summary, and BERT's separator."""

    def read(some: list[str]) -> Tensor:
        rows = encoder.tokenizer(some, truncation=True, max_length=most_tokens)["input_ids"]
        return torch.stack([torch.stack([each[-1], each.mean(0)]) for each in encoder(rows)])

    return shortest_first(read, texts)


def distinct_texts(videos: dict[str, list[Tagged]]) -> list[str]:
    return sorted({s.text for split in videos.values() for video in split for s in video.segments})


def save_vectors(vectors: Tensor, path: Path) -> None:
    partial = path.with_suffix(".partial")
    safetensors.torch.save_file({"vectors": vectors.half().cpu()}, partial)
    partial.replace(path)


def load_vectors(path: Path, videos: dict[str, list[Tagged]]) -> dict[str, Tensor]:
    """By text; they were stored in the order of `distinct_texts`."""
    stored = safetensors.torch.load_file(path)["vectors"]
    return dict(zip(distinct_texts(videos), stored, strict=True))

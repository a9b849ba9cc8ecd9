"""Short texts packed end to end, so that no layer computes on padding.

A *passage* is encoded on its own: a subtitle, a frame's objects, a question, an option. A *group*
is the passages that are attended to as one: a frame's two subtitles, or a question and an option.
Groups share passages, and whatever depends on a passage alone is computed once.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional


@dataclass(frozen=True)
class Layout:
    """Indices into the packed words. A short row repeats its last entry, which no maximum sees."""

    passage: Tensor  # (words,) the passage of each word
    position: Tensor  # (words,) for the positional encoding
    passage_words: Tensor  # (passages, longest passage)
    members: Tensor  # (groups, most passages in a group)
    group_words: Tensor  # (groups, longest group)
    repeated: Tensor  # (groups, longest group) true where `group_words` is only repeating

    @classmethod
    def of(
        cls,
        lengths: Sequence[int],
        groups: Sequence[Sequence[int]] | None = None,
        first_positions: Sequence[int] | int = 0,
    ) -> "Layout":
        """Without `groups`, each passage is one."""
        groups = groups or [[passage] for passage in range(len(lengths))]
        starts = np.cumsum(lengths) - lengths
        passage = np.repeat(np.arange(len(lengths)), lengths)
        position = np.arange(len(passage)) - (starts - first_positions)[passage]
        words = [range(start, start + n) for start, n in zip(starts, lengths, strict=True)]
        grouped = [[word for member in group for word in words[member]] for group in groups]
        sizes = np.array([len(group) for group in grouped])
        repeated = np.arange(sizes.max()) >= sizes[:, None]
        indices = (passage, position, _rows(words), _rows(groups), _rows(grouped), repeated)
        return cls(*map(torch.from_numpy, indices))

    def to(self, device: torch.device) -> "Layout":
        return replace(self, **{f.name: getattr(self, f.name).to(device) for f in fields(self)})

    def by_group(self, values: Tensor) -> Tensor:
        """(words, ...) -> (groups, longest group, ...)"""
        return pick(values, 0, self.group_words)

    def max_pool(self, values: Tensor) -> Tensor:
        """(batch, words, width) -> (batch, groups, width): the maximum over each group's words."""
        batch, words, width = values.shape
        passages, longest = self.passage_words.shape
        # Finding the winners apart from the gradient keeps nothing of `values` for the backward
        # pass, and `max_pool2d` is the one vectorised way to find them.
        with torch.no_grad():
            image = pick(values, 1, self.passage_words).view(-1, 1, longest, width)
            _, winner = functional.max_pool2d(
                image.permute(0, 3, 1, 2), (1, longest), return_indices=True
            )
            word = winner.view(batch, passages, width) + self.passage_words[:, :1]
            row = word + words * torch.arange(batch, device=word.device)[:, None, None]
            flat = row * width + torch.arange(width, device=word.device)
        best = pick(values.flatten(), 0, flat)  # (batch, passages, width)
        return pick(best, 1, self.members).amax(2)


@dataclass(frozen=True)
class Passages:
    vectors: Tensor  # (words, width)
    layout: Layout


def pick(values: Tensor, dim: int, indices: Tensor) -> Tensor:
    """Indexing along one dimension, in the form whose backward pass is quick and deterministic."""
    return values.index_select(dim, indices.flatten()).unflatten(dim, indices.shape)


def _rows(ragged: Sequence[Sequence[int]]) -> NDArray:
    longest = max(map(len, ragged))
    return np.array([[*row, *[row[-1]] * (longest - len(row))] for row in ragged], np.int64)

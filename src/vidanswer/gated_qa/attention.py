"""Dual-level attention (Eq. 2 to 14), and the integration of two streams (Eq. 15 to 17)."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from vidanswer.gated_qa.passages import Passages

SHARPNESS = 10  # as in the authors' code, a similarity is this times a cosine
HEADS = 4


def similarity(a: Tensor, b: Tensor) -> Tensor:
    """(..., m, width), (..., n, width) -> (..., m, n). Eq. 2 and 9."""
    return SHARPNESS * functional.normalize(a, dim=-1) @ functional.normalize(b, dim=-1).mT


class Fusion(nn.Linear):
    """f2 and f3: ReLU(W [a; b; a * b; a + b]), with the last block folded into the first two."""

    def __init__(self, width: int) -> None:
        super().__init__(4 * width, width)

    def forward(self, a: Tensor, b: Tensor) -> Tensor:  # type: ignore[override]
        of_a, of_b, of_product, of_sum = self.weight.chunk(4, 1)
        folded = torch.cat([of_a + of_sum, of_b + of_sum, of_product], 1)
        return functional.linear(torch.cat([a, b, a * b], -1), folded, self.bias).relu()


class WordAttention(nn.Module):
    """Between the words of every hypothesis and the words, or objects, of every frame."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.f1, self.f2 = nn.Linear(3 * width, width), Fusion(width)

    def forward(self, qa: Passages, stream: Passages) -> Tensor:
        """-> (hypotheses, the stream's groups, width)"""
        scores = similarity(stream.vectors, qa.vectors)  # Eq. 2
        # ReLU keeps order, so it can wait until after the maximum.
        qa_side = qa.layout.max_pool(self.attend(qa, stream, scores)).relu()  # Eq. 3, 4
        stream_side = stream.layout.max_pool(self.attend(stream, qa, scores.T)).relu()  # Eq. 5, 6
        return self.f2(qa_side.transpose(0, 1), stream_side)  # Eq. 7, 8

    def attend(self, asking: Passages, read: Passages, scores: Tensor) -> Tensor:
        """f1([x; attended; x * attended]) before its ReLU: (groups read, words asking, width).

        f1 is linear there, so two of its three blocks are applied to each word once, rather than
        to each pair of a word and a group, and nothing is concatenated.
        """
        of_word, of_attended, of_product = self.f1.weight.chunk(3, 1)
        weights = word_weights(read, scores).mT  # (groups, words asking, words read)
        attended = weights @ read.layout.by_group(read.vectors)
        fused = (attended * asking.vectors) @ of_product.T
        fused.baddbmm_(weights.to(fused), read.layout.by_group(read.vectors @ of_attended.T))
        return fused.add_(functional.linear(asking.vectors, of_word, self.f1.bias))


def word_weights(read: Passages, scores: Tensor) -> Tensor:
    """(words read, words asking) -> (groups, longest group, words asking): a softmax in each."""
    grouped = read.layout.by_group(scores.contiguous())
    return grouped.masked_fill(read.layout.repeated[..., None], -torch.inf).softmax(1)


class FrameAttention(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.f3 = Fusion(width)

    def forward(self, s: Tensor, v: Tensor) -> Tensor:
        """Two streams, each (hypotheses, frames, width) -> one."""
        scores = similarity(s, v)  # Eq. 9: (hypotheses, frames of s, frames of v)
        s_attended = scores.softmax(1).mT @ s + s  # Eq. 10
        v_attended = scores.softmax(2) @ v + v  # Eq. 12
        return self.f3(s, v_attended) + self.f3(v, s_attended)  # Eq. 13 + Eq. 11 = Eq. 14


class Integration(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.attention = nn.MultiheadAttention(width, HEADS, batch_first=True)

    def forward(self, video: Tensor, captions: Tensor) -> Tensor:
        """Each (hypotheses, frames, width) -> one. Like the authors' code, it has a residual."""
        both = torch.cat([video, captions], 1)
        both = both + self.attention(both, both, both, need_weights=False)[0]  # Eq. 15, 16
        return both.unflatten(1, (2, -1)).sum(1)  # Eq. 17

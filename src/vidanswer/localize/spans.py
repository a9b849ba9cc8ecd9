"""Scoring every run of units, learning from a gold span, and choosing what to answer."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from vidanswer.transcript import Span

# Expected IoU is summed over the likeliest spans, for the likeliest of those.
SUPPORT_SPANS = 4096
CANDIDATE_SPANS = 768


class SpanScores(NamedTuple):
    """The network's reading of one question in one transcript."""

    seconds: Tensor  # (spans, 2)
    logits: Tensor  # (spans,)
    unit_seconds: Tensor  # (units, 2)
    inside: Tensor  # (units,): the logit that a unit is part of the answer


def all_spans(units: int, longest: int) -> tuple[Tensor, Tensor]:
    """The first and the last unit of every run of at most `longest` units."""
    first = torch.arange(units)[:, None]
    last = first + torch.arange(longest)
    return first.expand_as(last)[last < units], last[last < units]


def score_spans(
    unit_logits: Tensor, length_logits: Tensor, unit_seconds: Tensor, inside_weight: float
) -> SpanScores:
    """start + end + `inside_weight` x the sum of "inside" + a term for the length."""
    start, end, inside = unit_logits.unbind(1)  # each (units,)
    first, last = (x.to(start.device) for x in all_spans(len(start), len(length_logits)))
    so_far = inside.cumsum(0)
    summed = so_far[last] - so_far[first] + inside[first]
    logits = start[first] + end[last] + inside_weight * summed + length_logits[last - first]
    seconds = torch.stack([unit_seconds[first, 0], unit_seconds[last, 1]], dim=1)
    return SpanScores(seconds, logits, unit_seconds, inside)


def iou(a: Tensor, b: Tensor) -> Tensor:
    """`Span.iou` for tensors of shape (..., 2) that broadcast."""
    shared = (torch.minimum(a[..., 1], b[..., 1]) - torch.maximum(a[..., 0], b[..., 0])).clamp(0)
    union = (a[..., 1] - a[..., 0]) + (b[..., 1] - b[..., 0]) - shared
    return shared / union.clamp(min=1e-9)


def span_loss(scores: SpanScores, gold: Span, temperature: float) -> Tensor:
    """Cross-entropy to the softmax of IoU / `temperature`, plus a binary loss on "inside"."""
    target = (iou(scores.seconds, scores.seconds.new_tensor(gold)) / temperature).softmax(0)
    middles = scores.unit_seconds.mean(1)
    inside = (gold.start <= middles) & (middles <= gold.end)
    return cross_entropy(scores.logits, target.float()) + binary_cross_entropy_with_logits(
        scores.inside, inside.float()
    )


def decode(scores: SpanScores, top: int = 1, temperature: float = 1.0) -> list[tuple[Span, float]]:
    """Up to `top` spans that do not overlap, each with its expected IoU, best first.

    The likeliest span is a poor bet when the model is unsure where an answer ends. The span with
    the highest expected IoU under the model's own distribution is the best bet for mIoU.
    """
    seconds, probability = scores.seconds, (scores.logits / temperature).softmax(0)
    chosen: list[tuple[Span, float]] = []
    ceiling = 1.0
    while len(chosen) < top and len(seconds):
        weights, likely = probability.topk(min(SUPPORT_SPANS, len(seconds)))
        support = seconds[likely].float()
        expected = iou(support[:CANDIDATE_SPANS, None], support) @ weights  # (candidates,)
        best = Span(*seconds[likely[expected.argmax()]].tolist())
        ceiling = min(ceiling, float(expected.max()))
        chosen.append((best, ceiling))
        before = (seconds[:, 1] <= best.start) & (seconds[:, 0] < best.start)
        after = (seconds[:, 0] >= best.end) & (seconds[:, 1] > best.end)
        seconds, probability = seconds[before | after], probability[before | after]
    return chosen

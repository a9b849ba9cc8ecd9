"""Supervising the local gate (Eq. 26 to 28).

Each takes the gate's `logits` and the `inside` labels, both (questions, frames), and gives
(questions,). A mean over no frames is 0, so a span with none inside or none outside is finite.
"""

import torch
from torch import Tensor
from torch.nn import functional


def bce(logits: Tensor, inside: Tensor) -> Tensor:
    return _cross_entropy(logits, inside).sum(1)  # Eq. 26


def mean_bce(logits: Tensor, inside: Tensor) -> Tensor:
    """Eq. 26 averaged. Summed, it outweighs the answer's loss by the number of frames."""
    return _cross_entropy(logits, inside).mean(1)


def iofsm(logits: Tensor, inside: Tensor) -> Tensor:
    """The in-and-out frame score margin."""
    return 1 + _mean(logits.sigmoid(), ~inside) - _mean(logits.sigmoid(), inside)  # Eq. 27


def bbce(logits: Tensor, inside: Tensor) -> Tensor:
    """Balanced binary cross-entropy."""
    each = _cross_entropy(logits, inside)
    return _mean(each, inside) + _mean(each, ~inside)  # Eq. 28


def span_loss(logits: Tensor, inside: Tensor) -> Tensor:
    """Frame-Span's: half the cross-entropy of the first and last frames inside.

    Its `logits` are (questions, frames, 2).
    """
    first = inside.int().argmax(1)
    last = inside.shape[1] - 1 - inside.flip(1).int().argmax(1)
    each = functional.cross_entropy(logits, torch.stack([first, last], 1), reduction="none")
    return 0.5 * each.mean(1) * inside.any(1)


FRAME_LOSSES = {"bce": bce, "mean_bce": mean_bce, "bbce": bbce, "iofsm": iofsm}


def _cross_entropy(logits: Tensor, inside: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(logits, inside.to(logits), reduction="none")


def _mean(values: Tensor, chosen: Tensor) -> Tensor:
    return (values * chosen).sum(1) / chosen.sum(1).clamp(min=1)

"""Counts for each video or question, and the corpus scores that their sums give."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

from vidanswer.healthvidqa.segments import Run

WINDOWS = (1, 2, 3)
ORDERS = (1, 2, 3, 4)
BLEU_COUNTS = [
    "length",
    "reference",
    *(f"{kind}_{n}" for kind in ("hits", "grams") for n in ORDERS),
]


def matched(predicted: Sequence[Run], gold: Sequence[Run], window: int, ends: bool = True) -> int:
    """The most one-to-one pairs whose first segments, and last ones, are at most `window` apart."""
    offsets = np.abs(np.reshape(predicted, (-1, 1, 2)) - np.reshape(gold, (1, -1, 2)))
    near = (offsets[..., : 2 if ends else 1] <= window).all(2)
    return int(near[linear_sum_assignment(near, maximize=True)].sum())


def window_counts(predicted: Sequence[Run], gold: Sequence[Run]) -> dict[str, int]:
    counts = {"predicted": len(predicted), "gold": len(gold)}
    counts |= {f"w{window}": matched(predicted, gold, window) for window in WINDOWS}
    return counts | {"starts_w3": matched(predicted, gold, 3, ends=False)}


def f1(counts: NDArray) -> NDArray:
    """(..., 3): the matches, the predictions and the gold ones. In percent."""
    return 200 * counts[..., 0] / np.maximum(counts[..., 1] + counts[..., 2], 1)


def class_counts(predicted: Sequence[int], gold: Sequence[int], classes: int) -> NDArray:
    """(items, classes x 3): for each class, what `f1` takes."""
    ours, theirs = np.eye(classes)[list(predicted)], np.eye(classes)[list(gold)]
    return np.stack([ours * theirs, ours, theirs], 2).reshape(len(ours), -1)


def macro_f1(counts: NDArray) -> NDArray:
    return f1(counts.reshape(*counts.shape[:-1], -1, 3)).mean(-1)


def bleu_counts(question: str, reference: str) -> dict[str, int]:
    """sacreBLEU's own statistics, lower-cased."""
    from sacrebleu import BLEU

    score = BLEU(lowercase=True, effective_order=True).sentence_score(question, [reference])
    values = [score.sys_len, score.ref_len, *score.counts, *score.totals]
    return dict(zip(BLEU_COUNTS, values, strict=True))


def bleu(counts: NDArray, order: int) -> NDArray:
    """Corpus BLEU, unsmoothed, from (..., BLEU_COUNTS): sacreBLEU's formula for many resamples."""
    length, reference, hits, grams = np.split(counts, [1, 2, 2 + len(ORDERS)], -1)
    precisions = (hits / np.maximum(grams, 1))[..., :order]
    brevity = np.exp(np.minimum(0, 1 - reference / np.maximum(length, 1)))[..., 0]
    return 100 * brevity * precisions.prod(-1) ** (1 / order)

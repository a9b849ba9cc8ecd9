"""Uncertainty for a score that is no mean, but a function of summed counts: F1, BLEU."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from vidanswer.metrics import BLOCK, RESAMPLES, ROUNDING, Comparison, Estimate

# From (..., counts) to (...).
Score = Callable[[NDArray], NDArray]


def bootstrap_counts(score: Score, counts: ArrayLike, videos: ArrayLike) -> Estimate:
    """`counts` has a row for each item. As in `metrics.bootstrap`, videos are resampled."""
    sums, rng = _by_video(counts, videos), np.random.default_rng(0)
    even = np.full(len(sums), 1 / len(sums))
    draws = (rng.multinomial(len(sums), even, BLOCK) for _ in range(RESAMPLES // BLOCK))
    low, high = np.percentile(np.concatenate([score(draw @ sums) for draw in draws]), [2.5, 97.5])
    return Estimate(float(score(sums.sum(0))), float(low), float(high), len(np.asarray(videos)))


def paired_counts(
    score: Score, ours: ArrayLike, theirs: ArrayLike, videos: ArrayLike
) -> Comparison:
    """`p` is the share of random swaps, of whole videos between the systems, with as wide a gap."""
    a, b = _by_video(ours, videos), _by_video(theirs, videos)

    def gap(both: NDArray) -> NDArray:
        return score(both[..., : a.shape[1]]) - score(both[..., a.shape[1] :])

    difference = bootstrap_counts(gap, np.hstack([np.asarray(ours), np.asarray(theirs)]), videos)
    rng, as_wide = np.random.default_rng(0), 0
    for _ in range(RESAMPLES // BLOCK):
        moved = rng.integers(2, size=(BLOCK, len(a))) @ (b - a)
        gaps = score(a.sum(0) + moved) - score(b.sum(0) - moved)
        as_wide += int((np.abs(gaps) >= abs(difference.value) - ROUNDING).sum())
    return Comparison(difference, (as_wide + 1) / (RESAMPLES + 1))


def _by_video(counts: ArrayLike, videos: ArrayLike) -> NDArray:
    names, video = np.unique(np.asarray(videos), return_inverse=True)
    sums = np.zeros((len(names), np.shape(counts)[1]))
    np.add.at(sums, video, np.asarray(counts, dtype=float))
    return sums

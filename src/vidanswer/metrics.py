"""Scores with their uncertainty. Questions about one video are alike, so videos are resampled."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

RESAMPLES = 10_000
BLOCK = 500  # resamples drawn at a time, to bound memory
THRESHOLDS = (0.3, 0.5, 0.7)
# Far under a millisecond of any answer: an IoU of exactly 0.5 must not miss by a rounding error.
ROUNDING = 1e-9


class Estimate(NamedTuple):
    """A mean over `n` questions, and its 95% interval."""

    value: float
    low: float
    high: float
    n: int

    def __str__(self) -> str:
        return f"{self.value:.1f} [{self.low:.1f}, {self.high:.1f}]"


class Comparison(NamedTuple):
    difference: Estimate
    p: float  # two-sided


def verdict(gap: Comparison) -> str:
    """For a claim that the gap is positive."""
    if gap.p >= 0.05:
        return "inside the noise"
    return "holds" if gap.difference.value > 0 else "reversed"


def bootstrap(values: ArrayLike, videos: ArrayLike) -> Estimate:
    """The mean of one value a question, with a percentile bootstrap interval over videos."""
    sums, counts = _by_video(values, videos)
    rng = np.random.default_rng(0)
    draws = (rng.integers(len(sums), size=(BLOCK, len(sums))) for _ in range(RESAMPLES // BLOCK))
    means = np.concatenate([sums[draw].sum(1) / counts[draw].sum(1) for draw in draws])
    low, high = np.percentile(means, [2.5, 97.5])
    return Estimate(float(sums.sum() / counts.sum()), float(low), float(high), int(counts.sum()))


def paired_test(ours: ArrayLike, theirs: ArrayLike, videos: ArrayLike) -> Comparison:
    """Whether two systems differ on the same questions, given in the same order.

    If they do not, each video's difference is as likely to have had the other sign; `p` is the
    share of random sign flips that give a total at least as far from 0.
    """
    differences = np.asarray(ours, dtype=float) - np.asarray(theirs, dtype=float)
    sums, _ = _by_video(differences, videos)
    rng = np.random.default_rng(0)
    flips = (rng.choice([-1, 1], size=(BLOCK, len(sums))) for _ in range(RESAMPLES // BLOCK))
    as_far = sum(int((np.abs(flip @ sums) >= abs(sums.sum()) - ROUNDING).sum()) for flip in flips)
    return Comparison(bootstrap(differences, videos), (as_far + 1) / (RESAMPLES + 1))


def localization_scores(ious: ArrayLike, videos: ArrayLike) -> dict[str, Estimate]:
    """R@1 at each IoU threshold (`>=`) and the mean IoU, in percent."""
    iou = np.asarray(ious, dtype=float)
    per_question = {f"R@1 IoU={t}": iou >= t - ROUNDING for t in THRESHOLDS} | {"mIoU": iou}
    return {name: bootstrap(100 * values, videos) for name, values in per_question.items()}


def _by_video(values: ArrayLike, videos: ArrayLike) -> tuple[NDArray, NDArray]:
    _, video = np.unique(np.asarray(videos), return_inverse=True)
    if not len(video):
        raise ValueError("there are no questions to score")
    return np.bincount(video, np.asarray(values, dtype=float)), np.bincount(video)

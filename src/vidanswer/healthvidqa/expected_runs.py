"""Choosing the runs that are likeliest to be *nearly* right, in place of the likeliest tagging.

A tagger that is unsure where an answer ends spreads its belief over neighbouring runs, and then
no one of them is in the likeliest tagging.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import convolve1d

from vidanswer.healthvidqa.segments import BEGIN, INSIDE, OUTSIDE

# How much a run counts towards one whose end is 3, 2, 1 or 0 segments from its own.
NEARNESS = np.array([1, 2, 3, 3.3, 3, 2, 1]) / 3.3


def run_probabilities(marginals: NDArray) -> NDArray:
    """(segments, 3) tag probabilities -> (first, last): that exactly those segments are a run.

    It takes an answer to be as likely to go on after a B-Seg as after an I-Seg.
    """
    in_answer = np.maximum(marginals[:-1, BEGIN] + marginals[:-1, INSIDE], 1e-9)
    goes_on = np.clip(marginals[1:, INSIDE] / in_answer, 1e-9, 1)  # from each segment to the next
    so_far = np.concatenate([[0], np.log(goes_on).cumsum()])
    lasts = np.triu(np.exp(np.minimum(so_far - so_far[:, None], 0)))
    return marginals[:, BEGIN, None] * lasts * np.append(1 - goes_on, 1)


def expected_tags(marginals: NDArray, threshold: float) -> list[int]:
    """The runs that do not overlap and whose expected matches most exceed `threshold` in all."""
    near = run_probabilities(marginals)
    for axis in (0, 1):
        near = convolve1d(near, NEARNESS, axis, mode="constant")
    count = len(near)
    best, firsts = np.zeros(count + 1), {}  # best[n] is for the first n segments
    for last in range(count):
        totals = best[: last + 1] + near[: last + 1, last] - threshold
        best[last + 1] = max(best[last], totals.max())
        if totals.max() > best[last]:
            firsts[last] = int(totals.argmax())
    tags, last = [OUTSIDE] * count, count - 1
    while last >= 0:
        if last in firsts:
            tags[firsts[last] : last + 1] = [BEGIN] + [INSIDE] * (last - firsts[last])
        last = firsts.get(last, last) - 1
    return tags

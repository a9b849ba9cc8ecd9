"""Choosing the runs that are likeliest to be *nearly* right, in place of the likeliest tagging.

A tagger that is unsure where an answer ends spreads its belief over neighbouring runs, and then
no one of them is in the likeliest tagging.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import convolve1d

from vidanswer.healthvidqa.segments import BEGIN, INSIDE, OUTSIDE

# How much a run counts towards one whose end is 3, 2, 1 or 0 segments from its own.
NEARNESS = np.array([0.8, 0.95, 0.99, 1, 0.99, 0.95, 0.8])
REACH = len(NEARNESS) // 2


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
    """Take the run with the most belief near it, and spend that belief, while it is `threshold`."""
    belief = run_probabilities(marginals)
    free, tags = np.triu(np.ones_like(belief)), [OUTSIDE] * len(belief)
    while True:
        near = convolve1d(belief, NEARNESS, 0, mode="constant")
        near = convolve1d(near, NEARNESS, 1, mode="constant") * free
        first, last = divmod(int(near.argmax()), len(near))
        if near[first, last] < threshold:
            return tags
        tags[first : last + 1] = [BEGIN] + [INSIDE] * (last - first)
        free[: last + 1, first:] = 0  # the runs that overlap it
        belief[tuple(slice(max(end - REACH, 0), end + REACH + 1) for end in (first, last))] = 0

"""Ways to answer that need no model. The first of several equal options wins."""

import re
from collections.abc import Sequence

import numpy as np
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from vidanswer.gated_qa.clips import Choice, Clip
from vidanswer.transcript import Span

PRIOR_STEPS = 20


def longest_option(asked: Choice) -> int:
    return int(np.argmax([len(option) for option in asked.options]))


def word_overlap(clip: Clip, asked: Choice) -> int:
    """The option with the most content words, new to the question, in any of the streams."""
    seen = (text for frame in clip.frames for text in (*frame.objects, *frame.captions))
    known = _words(" ".join([*(line.text for line in clip.lines), *seen])) - _words(asked.text)
    return int(np.argmax([len(_words(option) & known) for option in asked.options]))


def position_prior(training: Sequence[tuple[Clip, Choice]]) -> Span:
    """The stretch, in shares of a clip, with the best mean IoU over the training answers."""
    parts = np.array([np.divide(part, clip.seconds) for clip, q in training for part in q.spans])
    edges = np.linspace(0, 1, PRIOR_STEPS + 1)

    def mean_iou(span: Span) -> float:
        shared = np.minimum(parts[:, 1], span.end) - np.maximum(parts[:, 0], span.start)
        union = np.maximum(parts[:, 1], span.end) - np.minimum(parts[:, 0], span.start)
        return float(np.mean(shared.clip(0) / union))

    return max((Span(float(a), float(b)) for a in edges for b in edges if a < b), key=mean_iou)


def _words(text: str) -> set[str]:
    return set(re.findall(r"[a-z0-9]+", text.lower())) - ENGLISH_STOP_WORDS

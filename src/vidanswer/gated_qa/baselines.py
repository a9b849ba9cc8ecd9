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


def ceiling(clip: Clip, asked: Choice) -> Span:
    """The run of frames nearest to a part of the gold span: the best that a gate could give."""
    edges = np.array([0, *(clip.span_of(0, last).end for last in range(len(clip.frames)))])
    tried = [
        (part.iou(Span(start, end)), Span(start, end))
        for part in asked.spans
        for start in edges[np.argsort(abs(edges - part.start))[:2]].tolist()
        for end in edges[np.argsort(abs(edges - part.end))[:2]].tolist()
        if start < end
    ]
    return max(tried, default=(0, Span(0, clip.seconds)))[1]


def _words(text: str) -> set[str]:
    return set(re.findall(r"[a-z0-9]+", text.lower())) - ENGLISH_STOP_WORDS

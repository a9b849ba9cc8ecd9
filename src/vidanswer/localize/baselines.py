"""What can be had without a model, and the most that a model of units could have."""

import numpy as np
import torch
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from vidanswer.localize.spans import all_spans, iou
from vidanswer.localize.units import plain, spoken
from vidanswer.sources.tables import Question
from vidanswer.transcript import Span, Transcript


def prior(train: list[Question], video_seconds: float, neighbours: int = 300) -> Span:
    """The stretch that best overlaps the training answers in videos of about this length."""
    alike = sorted(train, key=lambda q: abs(np.log(q.video_seconds / video_seconds)))[:neighbours]
    shares = torch.tensor([[second / q.video_seconds for second in q.answer] for q in alike])
    best = shares[iou(shares[:, None], shares).mean(1).argmax()]
    return Span(*(round(share * video_seconds, 3) for share in best.tolist()))


def word_overlap(video: Transcript, question: str, seconds: float) -> Span:
    """The window that says the question's content words most often, starting on one of them."""
    asked = set(plain(question).split()) - ENGLISH_STOP_WORDS
    hits = [word.start for word in spoken(video.words) if asked & set(word.text.split())]
    starts = np.array(hits or [0.0])
    counts = np.searchsorted(starts, starts + seconds) - np.arange(len(starts))
    start = float(starts[counts.argmax()])
    return Span(start, start + seconds)


def ceiling(video: Transcript, gold: Span, unit_words: int, max_span_units: int) -> Span:
    """The best span that the localizer could choose, if it knew the answer."""
    words = spoken(video.words)
    units = [words[first : first + unit_words] for first in range(0, len(words), unit_words)]
    edges = torch.tensor([(unit[0].start, unit[-1].end) for unit in units], dtype=torch.float64)
    first, last = all_spans(len(units), max_span_units)
    spans = torch.stack([edges[first, 0], edges[last, 1]], dim=1)
    return Span(*spans[iou(spans, edges.new_tensor(gold)).argmax()].tolist())

"""Whole training videos, rebuilt from the words inside their answers.

Given alone, an answer's words are the label. So a video's answers are laid on its timeline, and
the gaps are filled with speech from a similar instructional video.
"""

from collections import defaultdict

import numpy as np
from numpy.random import Generator
from sklearn.feature_extraction.text import TfidfVectorizer

from vidanswer.localize.settings import RebuildSettings
from vidanswer.localize.units import plain
from vidanswer.sources.tables import Question
from vidanswer.transcript import Span, Transcript, Word, spread


def lay_answers(questions: list[Question]) -> tuple[list[Word], list[Span]]:
    """One video's known words, and the gaps between them. Longer answers are laid first."""
    words: list[Word] = []
    known: list[Span] = []
    for question in sorted(questions, key=lambda q: -q.answer.seconds):
        words += [
            word
            for word in spread(plain(question.answer_text).split(), question.answer)
            if not any(span.start <= (word.start + word.end) / 2 < span.end for span in known)
        ]
        known.append(question.answer)
    gaps, covered = [], 0.0
    video_end = Span(questions[0].video_seconds, questions[0].video_seconds)
    for span in [*sorted(known), video_end]:
        if span.start > covered:
            gaps.append(Span(covered, span.start))
        covered = max(covered, span.end)
    return sorted(words, key=lambda word: word.start), gaps


class Rebuilder:
    """Draws a fresh transcript for any video that has answer texts."""

    def __init__(
        self, questions: list[Question], filler: list[str], settings: RebuildSettings
    ) -> None:
        videos: dict[str, list[Question]] = defaultdict(list)
        for question in questions:
            videos[question.video_id].append(question)
        self.settings = settings
        self.laid = {video: lay_answers(answers) for video, answers in videos.items()}
        self.seconds = {video: answers[0].video_seconds for video, answers in videos.items()}
        self.filler = [plain(text).split() for text in filler]
        self.nearest: dict[str, np.ndarray] = {}
        if videos:
            tfidf = TfidfVectorizer(sublinear_tf=True, stop_words="english")
            theirs = tfidf.fit_transform(" ".join(words) for words in self.filler)
            ours = tfidf.transform(" ".join(w.text for w in laid) for laid, _ in self.laid.values())
            order = np.argsort(-(ours @ theirs.T).toarray(), kind="stable")
            self.nearest = dict(zip(videos, order[:, : settings.neighbours], strict=True))

    def draw(self, video: str, rng: Generator) -> Transcript:
        words, gaps = self.laid[video]
        if rng.random() < self.settings.filler_probability:
            filler = self.filler[rng.choice(self.nearest[video])]
            words = words + [
                word
                for gap in gaps
                for word in spread(self._fill(gap, self.seconds[video], filler, rng), gap)
            ]
        return Transcript(video, tuple(sorted(words, key=lambda word: word.start)))

    def _fill(
        self, gap: Span, video_seconds: float, filler: list[str], rng: Generator
    ) -> list[str]:
        """An opening for the intro, an ending for the outro, and a middle for some inner gaps."""
        count = min(round(gap.seconds * self.settings.words_a_second), len(filler))
        if gap.start == 0:
            return filler[:count]
        if gap.end >= video_seconds:
            return filler[len(filler) - count :]
        short = gap.seconds <= self.settings.min_gap_seconds
        if short or rng.random() >= self.settings.inner_gap_probability:
            return []
        spare = len(filler) - count
        first = rng.integers(spare // 10, spare - spare // 10 + 1)
        return filler[first : first + count]

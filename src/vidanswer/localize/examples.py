"""The localizer's training examples, drawn afresh each epoch, and the questions that judge it."""

from itertools import compress

import numpy as np
import torch
from numpy.random import Generator

from vidanswer.localize.matches import inverse_document_frequency
from vidanswer.localize.model import Example
from vidanswer.localize.rebuild import Rebuilder
from vidanswer.localize.settings import ExampleSettings
from vidanswer.localize.units import Cutter, plain, spoken
from vidanswer.sources.tables import Question, Tables
from vidanswer.transcript import Span, Transcript, Word

# A crop leaves at least this many words outside the answer, where the video has them.
CROP_MARGIN_WORDS = 200
CUT_WORDS = (2, 12)  # the fewest that a cut removes, and one more than the most


def with_cuts(words: list[Word], probability: float, rng: Generator) -> list[Word]:
    """Remove a few words here and there; `probability` is that of a cut at each word.

    A rebuilt video breaks off in mid-sentence wherever an answer begins or ends, and a real one
    does not. With breaks everywhere, a network cannot find answers by them.
    """
    kept = np.ones(len(words), bool)
    for first in np.flatnonzero(rng.random(len(words)) < probability):
        kept[first : first + rng.integers(*CUT_WORDS)] = False
    return list(compress(words, kept)) or words


def crop_around(words: list[Word], answer: Span, size: int, rng: Generator) -> slice:
    """A random stretch of about `size` words that holds the whole answer.

    It may hang over either end and slide back, so that intros and outros are often in it.
    """
    first = sum(word.end <= answer.start for word in words)
    stop = max(first, sum(word.start < answer.end for word in words))
    size = min(max(size, stop - first + CROP_MARGIN_WORDS), len(words))
    start = int(np.clip(rng.integers(stop - size, first + 1), 0, len(words) - size))
    return slice(start, start + size)


def varied(
    video: Transcript, answer: Span, settings: ExampleSettings, rng: Generator
) -> tuple[Transcript, slice]:
    """A training video with cuts, and the stretch of its words to read."""
    words = with_cuts(spoken(video.words), settings.cut_probability, rng)
    return Transcript(video.video, tuple(words)), crop_around(
        words, answer, settings.crop_words, rng
    )


class TrainingSet(torch.utils.data.Dataset):
    """A video's complete transcript where there is one, and a rebuilt one where there is not.

    An example depends only on the seed, the epoch and its index, so a resumed run sees the same.
    """

    def __init__(self, tables: Tables, cutter: Cutter, settings: ExampleSettings, seed: int):
        self.cutter, self.settings, self.seed, self.epoch = cutter, settings, seed, 0
        self.complete = tables.transcripts
        usable = [
            q for q in tables.split("train") if q.video_id in self.complete or plain(q.answer_text)
        ]
        partial = [q for q in usable if q.video_id not in self.complete]
        self.rebuilder = Rebuilder(partial, tables.localizer_filler(), settings)
        # The held-out videos and their filler are the same for every seed, so that runs compare.
        rng = np.random.default_rng(0)
        videos = rng.permutation(sorted({q.video_id for q in usable})).tolist()
        held = {video: self._draw(video, rng) for video in videos[: settings.held_out_videos]}
        self.questions = [q for q in usable if q.video_id not in held]
        self.held_out: list[tuple[Question, Transcript]] = [
            (q, held[q.video_id]) for q in usable if q.video_id in held
        ]

    def __len__(self) -> int:
        return len(self.questions)

    def __getitem__(self, index: int) -> Example:
        question, rng = self.questions[index], np.random.default_rng([self.seed, self.epoch, index])
        video, keep = varied(
            self._draw(question.video_id, rng), question.answer, self.settings, rng
        )
        units = self.cutter.units(video, keep, int(rng.integers(self.cutter.unit_words)))
        return Example(self.cutter.prompt(question.text), units, question.answer)

    def idf(self, vocabulary: int) -> torch.Tensor:
        """Token weights, where a document is a training question with its answer."""
        texts = [
            plain(f"{q.text} {q.answer_text or self.complete[q.video_id].text(q.answer)}")
            for q in self.questions
        ]
        encoded = self.cutter.tokenizer(texts, add_special_tokens=False, verbose=False)
        return inverse_document_frequency(list(map(torch.tensor, encoded["input_ids"])), vocabulary)

    def _draw(self, video: str, rng: Generator) -> Transcript:
        return self.complete.get(video) or self.rebuilder.draw(video, rng)

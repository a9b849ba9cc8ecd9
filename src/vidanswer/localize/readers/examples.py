"""What a reader trains on and is scored on: real questions, generated ones, and frames."""

import math
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch

from vidanswer.localize.examples import TrainingSet, varied
from vidanswer.localize.readers.rc import Asking, Reader
from vidanswer.localize.readers.settings import ReaderSettings
from vidanswer.localize.results import result
from vidanswer.media.feature_files import FeatureFolder
from vidanswer.sources.tables import Question, Tables
from vidanswer.transcript import Span, Transcript

Case = tuple[Question, Transcript]


def generated_cases(triplets: Iterable[Any], speech: dict[str, Transcript]) -> list[Case]:
    """From the rows of notebook 5's `triplets.csv`."""
    return [
        (Question(n, t.split, t.video_id, video.end, t.question, t.start, t.end, ""), video)
        for n, t in enumerate(triplets, 1)
        for video in [speech[t.video_id]]
    ]


def fraction(generated: list[Case], percent: int) -> list[Case]:
    """Whole videos of the training split. A smaller fraction is part of every larger one."""
    training = [case for case in generated if case[0].split == "train"]
    videos = sorted({q.video_id for q, _ in training}, key=lambda v: (zlib.crc32(v.encode()), v))
    kept = set(videos[: math.ceil(len(videos) * percent / 100)])
    return [case for case in training if case[0].video_id in kept]


@dataclass(frozen=True)
class Corpus:
    tables: Tables
    generated: list[Case]
    features: FeatureFolder

    def has_frames(self, cases: list[Case]) -> bool:
        return all((self.features.folder / f"{q.video_id}.npy").exists() for q, _ in cases)

    def can_train(self, settings: ReaderSettings) -> bool:
        """Fusion needs real frames, of the generated videos too."""
        added = fraction(self.generated, settings.generated_percent)
        return settings.model.fusion == "none" or (bool(self.features) and self.has_frames(added))

    def real(self, split: str) -> list[Case]:
        return [(q, self.tables.transcripts[q.video_id]) for q in self.tables.captioned(split)]

    def frames(self, question: Question) -> np.ndarray:
        return self.features.during(question.video_id, Span(0, question.video_seconds))

    def asking(self, reader: Reader, case: Case, keep: slice = slice(None)) -> Asking:
        question, video = case
        frames = self.frames(question) if reader.fusion else None
        return reader.asking(video, question.text, frames, keep, question.answer)

    @torch.no_grad()
    def results(self, reader: Reader, cases: list[Case], split: str) -> list[dict[str, Any]]:
        """A row for each question and each way of decoding."""
        return [
            result(case[0], span, decoding=decoding, split=split)
            for case in cases
            for asking in [self.asking(reader, case)]
            for decoding, span in reader.decoded(asking, reader.read(asking)).items()
        ]


class ReaderSet(torch.utils.data.Dataset):
    """Our localizer's training videos and a fraction of the generated ones, in one shuffle.

    With `examples_an_epoch`, runs are equally long however much data they have.
    """

    def __init__(self, corpus: Corpus, reader: Reader, settings: ReaderSettings) -> None:
        self.corpus, self.reader, self.settings, self.epoch = corpus, reader, settings, 0
        self.real = TrainingSet(corpus.tables, reader.cutter, settings.examples, seed=0)
        self.generated = fraction(corpus.generated, settings.generated_percent)
        self.cases: list[tuple[Question, Transcript | None]] = [
            *((q, self.real.complete.get(q.video_id)) for q in self.real.questions),
            *self.generated,
        ]

    def __len__(self) -> int:
        return self.settings.examples_an_epoch or len(self.cases)

    def __getitem__(self, index: int) -> Asking:
        seed, count = self.settings.training.seed, len(self.cases)
        lap, at = divmod(self.epoch * len(self) + index, count)
        question, video = self.cases[np.random.default_rng([seed, lap]).permutation(count)[at]]
        rng = np.random.default_rng([seed, lap, at])
        video = video or self.real.rebuilder.draw(question.video_id, rng)
        video, keep = varied(video, question.answer, self.settings.examples, rng)
        return self.corpus.asking(self.reader, (question, video), keep)

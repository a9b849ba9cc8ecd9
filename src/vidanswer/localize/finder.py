"""A trained localizer, ready to be asked."""

import math
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import torch

from vidanswer.errors import InputError
from vidanswer.localize import weights
from vidanswer.localize.spans import SpanScores, decode
from vidanswer.localize.units import Prompt, Units
from vidanswer.transcript import Span, Transcript

SHIPPED = Path(__file__).parents[1] / "shipped"
# 24 hours at 280 words a minute. Time and memory grow in step with the words.
MAX_WORDS = 400_000


class Reading(NamedTuple):
    """Where units begin is arbitrary, so a transcript is scored at several offsets."""

    prompt: Prompt
    units: Units  # at the first offset
    by_offset: list[SpanScores]

    def moments(self, top: int, temperature: float) -> list[tuple[Span, float]]:
        """`decode`, over an equal mixture of the offsets' span distributions."""
        mixture = self.by_offset[0]._replace(
            seconds=torch.cat([scores.seconds for scores in self.by_offset]),
            logits=torch.cat([scores.logits.log_softmax(0) for scores in self.by_offset]),
        )
        return decode(mixture, top, temperature)


class SpanFinder:
    """Finds the best span, whether or not it is a good one. This is what the study measures.

    It computes in fp32 on every machine, so that a score can be checked on any other.
    """

    def __init__(self, folder: str | PathLike[str] | None = None) -> None:
        self.folder = SHIPPED if folder is None else Path(folder)
        self.model, self.cutter, self.manifest = weights.load(self.folder)
        self.model.to("cuda" if torch.cuda.is_available() else "cpu")

    def locate(self, video: Transcript, question: str, video_seconds: float = math.inf) -> Span:
        ((span, _),) = self.read(video, question).moments(1, self.manifest.temperature)
        return span.within(video_seconds)

    @torch.inference_mode()
    def read(self, video: Transcript, question: str) -> Reading:
        if len(video.words) > MAX_WORDS:
            raise InputError(
                f"{video.video}: {len(video.words):,} words is more than the limit of "
                f"{MAX_WORDS:,} (over a day of speech); split it into parts"
            )
        prompt, words = self.cutter.prompt(question), self.cutter.words(video)
        size, offsets = self.cutter.unit_words, self.manifest.offsets
        cuts = [words.grouped(size, size * i // offsets) for i in range(offsets)]
        encoded = self.model.encode(prompt, words)
        return Reading(prompt, cuts[0], [self.model.score(prompt, cut, encoded) for cut in cuts])

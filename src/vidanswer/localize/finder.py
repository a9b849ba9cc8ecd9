"""A trained localizer, ready to be asked."""

import math
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import torch

from vidanswer.localize import ensemble
from vidanswer.localize.model import SpanModel
from vidanswer.localize.spans import SpanScores, decode
from vidanswer.localize.units import Cutter, Prompt, Units
from vidanswer.pretrained import best_device
from vidanswer.transcript import Span, Transcript

SHIPPED = Path(__file__).parents[1] / "shipped"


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


def together(readings: Sequence[Reading]) -> Reading:
    """Several networks' readings as one: their logits are averaged, span by span."""
    by_offset = [
        each[0]._replace(
            logits=torch.stack([scores.logits for scores in each]).mean(0),
            inside=torch.stack([scores.inside for scores in each]).mean(0),
        )
        for each in zip(*(reading.by_offset for reading in readings), strict=True)
    ]
    return readings[0]._replace(by_offset=by_offset)


class SpanFinder:
    """Finds the best span, whether or not it is a good one. This is what the study measures.

    It computes in fp32 on every machine, so that a score can be checked on any other.
    """

    def __init__(self, folder: str | PathLike[str] | None = None) -> None:
        self.folder = SHIPPED if folder is None else Path(folder)
        self.networks, self.manifest = ensemble.load(self.folder)
        for network in self.networks:
            network.model.to(best_device())
        self.model, self.cutter = self.networks[0]  # whose tokens a `Reading` holds

    def locate(self, video: Transcript, question: str, video_seconds: float = math.inf) -> Span:
        ((span, _),) = self.read(video, question).moments(1, self.manifest.temperature)
        return span.within(video_seconds)

    def read(self, video: Transcript, question: str) -> Reading:
        video.check_length()
        return together([self._read(*network, video, question) for network in self.networks])

    @torch.inference_mode()
    def _read(self, model: SpanModel, cutter: Cutter, video: Transcript, question: str) -> Reading:
        prompt, words = cutter.prompt(question), cutter.words(video)
        size, offsets = cutter.unit_words, self.manifest.offsets
        cuts = [words.grouped(size, size * i // offsets) for i in range(offsets)]
        encoded = model.encode(prompt, words)
        return Reading(prompt, cuts[0], [model.score(prompt, cut, encoded) for cut in cuts])

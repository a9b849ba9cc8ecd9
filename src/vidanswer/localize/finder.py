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
    prompt: Prompt
    units: Units
    scores: SpanScores


class SpanFinder:
    """Finds the best span, whether or not it is a good one. This is what the study measures.

    It computes in fp32 on every machine, so that a score can be checked on any other.
    """

    def __init__(self, folder: str | PathLike[str] | None = None) -> None:
        self.folder = SHIPPED if folder is None else Path(folder)
        self.model, self.cutter, self.temperature = weights.load(self.folder)
        self.model.to("cuda" if torch.cuda.is_available() else "cpu")

    def locate(self, video: Transcript, question: str, video_seconds: float = math.inf) -> Span:
        ((span, _),) = decode(self.read(video, question).scores, 1, self.temperature)
        return span.within(video_seconds)

    @torch.inference_mode()
    def read(self, video: Transcript, question: str) -> Reading:
        if len(video.words) > MAX_WORDS:
            raise InputError(
                f"{video.video}: {len(video.words):,} words is more than the limit of "
                f"{MAX_WORDS:,} (over a day of speech); split it into parts"
            )
        prompt, units = self.cutter.prompt(question), self.cutter.units(video)
        return Reading(prompt, units, self.model.score(prompt, units))

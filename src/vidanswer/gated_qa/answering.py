"""Answering: which option, and where in the clip."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor

from vidanswer.gated_qa.clips import Choice, Clip
from vidanswer.gated_qa.examples import by_clip
from vidanswer.gated_qa.inputs import Inputs
from vidanswer.gated_qa.model import GatedQA
from vidanswer.gated_qa.results import result
from vidanswer.gated_qa.selection import gated_span, likeliest_span
from vidanswer.transcript import Span

QUESTIONS_TOGETHER = 8
GATE_BINS = 20


@dataclass(frozen=True)
class Answered:
    clip: Clip
    asked: Choice
    logits: Tensor  # (options,)
    frames: Tensor  # (options, frames, 1 or 2): the local gate's logits, or a span's
    inside: Tensor  # (frames,)

    @property
    def option(self) -> int:
        return int(self.logits.argmax())

    @property
    def gated(self) -> bool:
        return self.frames.shape[2] == 1

    def gate(self, option: int) -> Tensor:
        return self.frames[option, :, 0].sigmoid()

    def span(self, cut: float) -> Span:
        """Where the model looked for the option that it chose. The right one is not its to know."""
        if self.gated:
            first, last = gated_span(self.gate(self.option)[None], cut)
        else:
            first, last = likeliest_span(self.frames[self.option][None])
        return self.clip.span_of(int(first), int(last))

    def row(self, cut: float) -> dict[str, Any]:
        """With, for table 4 alone, the mean of the right answer's gate inside and outside."""
        row = result(self.clip, self.asked, self.option, self.span(cut))
        if self.gated and self.asked.answer is not None and self.asked.spans:
            right = self.gate(self.asked.answer)
            row["gate_inside"] = round(float(right[self.inside].mean()), 3)
            row["gate_outside"] = round(float(right[~self.inside].mean()), 3)
        return row


@torch.no_grad()
def answer(
    model: GatedQA, inputs: Inputs, clips: dict[str, Clip], questions: Iterable[Choice]
) -> Iterator[Answered]:
    for bundle in by_clip(questions, QUESTIONS_TOGETHER):
        clip = clips[bundle[0].clip_id]
        example = inputs.example(clip, bundle)
        logits, frames = (values.float().cpu() for values in model.read(example))
        for each in zip(bundle, logits, frames, example.inside, strict=True):
            yield Answered(clip, *each)


def gate_counts(answers: Iterable[Answered]) -> list[dict[str, Any]]:
    """A histogram of the right answers' gates, for the frames inside and outside the gold spans."""
    counts = torch.zeros(2, GATE_BINS)
    for each in answers:
        if each.gated and each.asked.answer is not None and each.asked.spans:
            gate = each.gate(each.asked.answer)
            for side, frames in enumerate((each.inside, ~each.inside)):
                counts[side] += gate[frames].histc(GATE_BINS, 0, 1)
    return [
        {"gate": (i + 0.5) / GATE_BINS, "inside": int(inside), "outside": int(outside)}
        for i, (inside, outside) in enumerate(counts.T)
    ]


def best_cut(answers: list[Answered], cuts: list[float]) -> tuple[float, float]:
    """The cut with the best mean IoU over these answers, and that mean in percent."""
    rows = [[result(a.clip, a.asked, a.option, a.span(cut)) for a in answers] for cut in cuts]
    means = [100 * float(np.nanmean([row["iou"] for row in of_cut])) for of_cut in rows]
    return cuts[int(np.argmax(means))], max(means)

"""Cycle consistency (section 4.1): the right span should lead back to the question."""

import math
from collections.abc import Sequence

import torch
from peft.tuners.lora import LoraLayer
from torch import Tensor, nn

from vidanswer.healthvidqa.generator import Pair, QuestionGenerator
from vidanswer.localize.readers.rc import Asking, Reader, Reading, likeliest
from vidanswer.localize.readers.settings import CycleSettings, ReaderModel
from vidanswer.localize.spans import SpanScores, iou
from vidanswer.transcript import Span

# Spans that overlap more than this say nearly the same, so only the likelier is worth asking about.
SAME_SPAN_IOU = 0.5


class Ccal(Reader):
    """A reader f, trained beside a question model q. It is stored, and asked, as a plain reader."""

    def __init__(self, model: ReaderModel, asker: QuestionGenerator, cycle: CycleSettings) -> None:
        super().__init__(model)
        self.asker, self.cycle = asker, cycle
        if cycle.learns:
            for module in asker.modules():
                if isinstance(module, LoraLayer):
                    module.unmerge()
        else:
            asker.requires_grad_(False)

    def question_loss(self, asking: Asking, reading: Reading) -> Tensor:
        """L_q of Eq. 7.

        As `written` it is taken at the likeliest span. That is an argmax, so no gradient passes
        back to the reader. The `expected` one is averaged over the top spans by their probability.
        """
        if self.cycle.loss == "written":
            return question_losses(self.asker, asking, [likeliest(asking, reading)])[0]
        scores = self.spans(asking, reading)
        top = distinct_spans(scores, self.cycle.spans)
        spans = [Span(*seconds) for seconds in scores.seconds[top].tolist()]
        return scores.logits[top].softmax(0) @ question_losses(self.asker, asking, spans).float()

    def loss(self, asking: Asking, reading: Reading) -> Tensor:
        self.asker.train(self.training and self.cycle.learns)
        l_f, l_q = super().loss(asking, reading), self.question_loss(asking, reading)
        return l_f + self.cycle.weight * l_q  # Eq. 7

    def gradients(self, asking: Asking) -> dict[str, float]:
        """The size of L_f's gradient in the reader, and of L_q's in the reader and in q."""
        learned = {name: p for name, p in self.named_parameters() if p.requires_grad}
        reading, sizes = self.read(asking), {}
        losses = {"L_f": super().loss(asking, reading), "L_q": self.question_loss(asking, reading)}
        for name, loss in losses.items():
            each = torch.autograd.grad(
                loss, list(learned.values()), retain_graph=True, materialize_grads=True
            )
            found = dict(zip(learned, each, strict=True))
            for part in ("f", "q"):
                own = [g for key, g in found.items() if key.startswith("asker.") == (part == "q")]
                sizes[f"{name} in {part}"] = float(nn.utils.get_total_norm(own))
        return sizes


def question_losses(asker: QuestionGenerator, asking: Asking, spans: Sequence[Span]) -> Tensor:
    """(spans,): how unlikely the question is, given only the words of each span."""
    return asker.losses([Pair(asking.text(span), asking.question) for span in spans])


def distinct_spans(scores: SpanScores, count: int) -> list[int]:
    """The likeliest spans that are not nearly the same as a likelier one."""
    left, chosen = scores.logits.detach().clone(), list[int]()
    while len(chosen) < count and left.max() > -torch.inf:
        chosen.append(best := int(left.argmax()))
        left[iou(scores.seconds, scores.seconds[best]) > SAME_SPAN_IOU] = left[best] = -torch.inf
    return chosen


def reranked(moments: Sequence[tuple[Span, float]], losses: Sequence[float], weight: float) -> Span:
    """The moment with the best log(score) - `weight` x its question loss."""
    ranks = [
        math.log(max(score, 1e-9)) - weight * loss
        for (_, score), loss in zip(moments, losses, strict=True)
    ]
    return moments[ranks.index(max(ranks))][0]

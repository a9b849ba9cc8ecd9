"""Whether a video answers a question at all.

The localizer is trained only on videos that do, so it points somewhere in any video. A logistic
regression over a few signs of a real answer gives the missing probability.
"""

import math

import torch

from vidanswer.localize.finder import Reading
from vidanswer.localize.matches import nearness
from vidanswer.localize.model import SpanModel
from vidanswer.schema import Section
from vidanswer.transcript import Span

CALIBRATION = "calibration.json"
# Evidence comes from around the span only: a long enough video says every word somewhere.
NEARBY_SECONDS = 180


class Calibration(Section):
    """Fitted on validation by the `calibrate` step, and stored beside the weights."""

    weights: dict[str, float]  # of each kind of `evidence`
    bias: float
    threshold: float  # a lower probability is "no good answer"

    def probability(self, signs: dict[str, float]) -> float:
        logit = self.bias + sum(weight * signs[name] for name, weight in self.weights.items())
        return (1 + math.tanh(logit / 2)) / 2


@torch.inference_mode()
def evidence(model: SpanModel, reading: Reading, span: Span) -> dict[str, float]:
    """How sure the network is inside `span`, and how much of the question is said around it."""
    device, scores = model.idf.device, reading.by_offset[0]
    question, tokens = reading.prompt.question.to(device), reading.units.tokens.to(device)
    vectors = model.encoder.get_input_embeddings().get_parameter("weight")
    idf = model.idf[question]

    def units_within(margin: float) -> torch.Tensor:
        start, end = scores.unit_seconds.unbind(1)
        return (end >= span.start - margin) & (start <= span.end + margin)

    def said(margin: float) -> torch.Tensor:
        heard = tokens[units_within(margin)[reading.units.unit_of_token.to(device)]].unique()
        return nearness(question, heard, vectors).amax(1)  # (question,)

    inside, nearby = scores.inside[units_within(0)], said(NEARBY_SECONDS)
    signs = {
        "inside_mean": inside.mean(),
        "inside_peak": inside.max(),
        "said_inside": idf @ said(0) / idf.sum(),
        "said_nearby": idf @ nearby / idf.sum(),
        "rarest_unsaid": (idf * (1 - nearby)).max(),
    }
    return {name: float(value) for name, value in signs.items()}

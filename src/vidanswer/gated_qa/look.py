"""What the model attended to for one hypothesis: plain numbers, which figures are drawn from."""

from pydantic import BaseModel

from vidanswer.gated_qa.clips import Box, Stream
from vidanswer.schema import Section
from vidanswer.transcript import Span

Matrix = list[list[float]]


class Attended(BaseModel):
    """One stream, at one frame."""

    frame: int
    words: list[str]  # or objects
    weights: Matrix  # (the hypothesis's words, these); each row sums to 1
    boxes: list[Box]


class Look(BaseModel):
    question: str
    option: str
    words: list[str]  # of the hypothesis
    frame_seconds: list[float]
    gate: list[float]
    span: Span
    gold: list[Span]
    streams: dict[Stream, Attended]
    # For each stream after the first: (the first's frames, its frames); each row sums to 1.
    frame_weights: dict[Stream, Matrix]


class WorkedExample(Section):
    model: str  # <experiment>/<variant>
    question: str  # its id in the sample

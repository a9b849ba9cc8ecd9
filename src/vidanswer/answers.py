"""What `ask` returns."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

from vidanswer.player import fragment, page
from vidanswer.transcript import Span, Transcript


@dataclass(frozen=True)
class Answer:
    """One moment. `score`, from 0 to 1, is the model's expected overlap with a true answer."""

    video: str
    start: float
    end: float
    score: float
    text: str
    transcript: Transcript = field(repr=False, compare=False)
    # For each stretch of the video, the probability that it is part of the answer.
    timeline: list[tuple[Span, float]] = field(repr=False, compare=False)

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)

    def to_json(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("video", "start", "end", "score", "text")}


class Answers(list[Answer]):
    """The moments that answer `question`, best first. In a notebook, it shows as a player."""

    def __init__(self, question: str, answers: Iterable[Answer]) -> None:
        super().__init__(answers)
        self.question = question

    def to_json(self) -> dict[str, Any]:
        return {"answers": [answer.to_json() for answer in self]}

    def save_html(self, path: str | PathLike[str]) -> None:
        """Write the player as one page."""
        Path(path).write_text(page(self, Path(path).parent), "utf-8")

    def _repr_html_(self) -> str:
        return fragment(self, Path.cwd())

"""The vocabulary that everything else speaks. All times are seconds from the start of the video."""

from dataclasses import dataclass, field
from typing import NamedTuple

from vidanswer.errors import InputError

# 24 hours at 280 words a minute. A model's time and memory grow in step with the words.
MAX_WORDS = 400_000


class Word(NamedTuple):
    """One spoken word, as it was written."""

    text: str
    start: float
    end: float


class Span(NamedTuple):
    """A stretch of a video."""

    start: float
    end: float

    @property
    def seconds(self) -> float:
        return self.end - self.start

    def overlap(self, other: "Span") -> float:
        """The seconds that both spans cover."""
        return max(0.0, min(self.end, other.end) - max(self.start, other.start))

    def iou(self, other: "Span") -> float:
        """Intersection over union; 0 for two empty spans."""
        shared = self.overlap(other)
        return shared / (self.seconds + other.seconds - shared) if shared else 0.0

    def within(self, video_seconds: float) -> "Span":
        """The part of this span that lies inside a video of that length."""
        return Span(*(min(max(second, 0.0), video_seconds) for second in self))


@dataclass(frozen=True)
class Transcript:
    """What is said in one video, in order of time."""

    video: str
    words: tuple[Word, ...] = field(repr=False)

    @property
    def end(self) -> float:
        """When the speech ends; 0 if there is none."""
        return self.words[-1].end if self.words else 0.0

    def text(self, span: Span | None = None) -> str:
        """The words whose middle lies in `span`, or all of them."""
        start, end = span or (0.0, self.end)
        return " ".join(w.text for w in self.words if start <= (w.start + w.end) / 2 <= end)

    def check_length(self) -> None:
        if len(self.words) > MAX_WORDS:
            raise InputError(
                f"{self.video}: {len(self.words):,} words is more than the limit of "
                f"{MAX_WORDS:,} (over a day of speech); split it into parts"
            )


def spread(texts: list[str], span: Span) -> list[Word]:
    """Time words that were said somewhere in `span`, by giving each an equal share of it."""
    edges = [round(span.start + span.seconds * i / len(texts), 3) for i in range(len(texts))]
    edges.append(round(span.end, 3))
    return [Word(text, edges[i], edges[i + 1]) for i, text in enumerate(texts)]

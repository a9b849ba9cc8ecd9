"""Segments of speech, their B-Seg / I-Seg / O tags, and the runs of them that are answers."""

from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise
from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter

from vidanswer.transcript import Span, Word

BEGIN, INSIDE, OUTSIDE = range(3)


class Segment(NamedTuple):
    """About a sentence."""

    text: str
    start: float
    end: float


class Run(NamedTuple):
    """Some consecutive segments."""

    first: int
    last: int

    def span(self, segments: Sequence[Segment]) -> Span:
        return Span(segments[self.first].start, segments[self.last].end)

    def text(self, segments: Sequence[Segment]) -> str:
        return " ".join(segment.text for segment in segments[self.first : self.last + 1])


class Tagged(NamedTuple):
    video_id: str
    segments: list[Segment]
    tags: list[int]


BY_SPLIT = TypeAdapter(dict[str, list[Tagged]])


def read_tagged(path: Path) -> dict[str, list[Tagged]]:
    return BY_SPLIT.validate_json(path.read_bytes())


def cut(words: Sequence[Word], starts: Iterable[int]) -> list[Segment]:
    """A segment from each of these words until the next, timed by its own words."""
    edges = sorted({0, *starts, len(words)})
    return [
        Segment(" ".join(word.text for word in words[a:b]), words[a].start, words[b - 1].end)
        for a, b in pairwise(edges)
    ]


def to_tags(segments: Sequence[Segment], answers: Iterable[Span]) -> list[int]:
    """An answer has the segments whose middles are in it, or else the one that it most overlaps.

    Tags cannot nest, so longer answers are laid first. A later one keeps its longest run of free
    segments if that is over half of it, and is otherwise dropped. Answers that touch stay apart.
    """
    tags = [OUTSIDE] * len(segments)
    for answer in sorted(set(answers), key=lambda span: (-span.seconds, span)):
        shared = [answer.overlap(Span(s.start, s.end)) for s in segments]
        own = [
            i for i, s in enumerate(segments) if answer.start <= (s.start + s.end) / 2 < answer.end
        ]
        if not own and any(shared):
            own = [shared.index(max(shared))]
        runs = [list(run) for free, run in groupby(own, lambda i: tags[i] == OUTSIDE) if free]
        kept = max(runs, key=len, default=[])
        if 2 * len(kept) > len(own):
            tags[kept[0] : kept[-1] + 1] = [BEGIN] + [INSIDE] * (len(kept) - 1)
    return tags


def to_runs(tags: Sequence[int]) -> list[Run]:
    """Any tags give valid runs: an I-Seg that follows no answer begins one."""
    runs: list[Run] = []
    for i, tag in enumerate(tags):
        if tag == INSIDE and runs and runs[-1].last == i - 1:
            runs[-1] = Run(runs[-1].first, i)
        elif tag != OUTSIDE:
            runs.append(Run(i, i))
    return runs


def even_tags(segments: int, length: int) -> list[int]:
    """The trivial baseline: a new answer every `length` segments."""
    return [INSIDE if i % length else BEGIN for i in range(segments)]

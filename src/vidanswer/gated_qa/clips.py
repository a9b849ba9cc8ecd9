"""The vocabulary of multiple-choice video QA, and its two tables."""

import math
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import TypeAdapter

from vidanswer.transcript import Span

FRAME_SECONDS = 2.0  # 0.5 frames a second
LINES_A_FRAME = 2
MAX_OBJECTS = 20
# A question with no public answer is in no fold.
UNSCORED = -1

Stream = Literal["subtitles", "objects", "captions"]
# Left, top, right and bottom, as shares of the frame.
Box = tuple[float, float, float, float]


@dataclass(frozen=True)
class Line:
    """A subtitle, with its speaker's name where that is known."""

    start: float
    end: float
    text: str


@dataclass(frozen=True)
class Frame:
    """What is seen at one moment."""

    second: float
    objects: tuple[str, ...] = ()  # phrases
    captions: tuple[str, ...] = ()  # one for each salient region
    boxes: tuple[Box, ...] = ()  # one for each object, or none


@dataclass(frozen=True)
class Clip:
    clip_id: str
    group: str  # the episode or video: what folds never share, and intervals resample
    seconds: float
    frames: tuple[Frame, ...]
    lines: tuple[Line, ...]

    def nearest_lines(self, second: float) -> list[Line]:
        """The subtitles that a frame is paired with, in the order they are said."""
        by_distance = sorted(self.lines, key=lambda x: max(x.start - second, second - x.end, 0))
        return sorted(by_distance[:LINES_A_FRAME], key=lambda line: line.start)

    def span_of(self, first: int, last: int) -> Span:
        """The time that a run of frames stands for: each owns what is nearer to it."""
        seconds = [frame.second for frame in self.frames]
        start = (seconds[first - 1] + seconds[first]) / 2 if first else 0.0
        is_last = last == len(seconds) - 1
        return Span(start, self.seconds if is_last else (seconds[last] + seconds[last + 1]) / 2)


@dataclass(frozen=True)
class Choice:
    """A question about a clip, with its options."""

    question_id: str
    clip_id: str
    text: str
    options: tuple[str, ...]
    answer: int | None = None
    times: tuple[tuple[float, float], ...] = ()  # where the answer is; several parts, or NaN
    kind: str = ""  # the type of question
    show: str = ""  # or the season, where there is one show
    fold: int = UNSCORED

    @property
    def spans(self) -> list[Span]:
        """The parts whose times are known."""
        return [Span(*sorted(part)) for part in self.times if all(map(math.isfinite, part))]


class ClipSet(NamedTuple):
    """Clips by id, and the questions about them."""

    clips: dict[str, Clip]
    questions: list[Choice]

    def save(self, folder: Path) -> None:
        """Write one Parquet file a table, which `datasets.load_dataset` also opens."""
        import pyarrow.parquet  # `vidanswer choose` has no tables, and is installed without it

        folder.mkdir(parents=True, exist_ok=True)
        for name, rows in {"clips": self.clips.values(), "questions": self.questions}.items():
            table = pyarrow.Table.from_pylist([asdict(row) for row in rows])  # type: ignore[call-overload]
            pyarrow.parquet.write_table(table, folder / f"{name}.parquet")

    @classmethod
    def load(cls, folder: Path) -> "ClipSet":
        import pyarrow.parquet

        clips, questions = (
            pyarrow.parquet.read_table(folder / f"{name}.parquet").to_pylist()
            for name in ("clips", "questions")
        )
        return cls(
            {clip.clip_id: clip for clip in TypeAdapter(list[Clip]).validate_python(clips)},
            TypeAdapter(list[Choice]).validate_python(questions),
        )


def frame_seconds(clip_seconds: float) -> list[float]:
    """When a clip's frames are taken. The shortest clip has one."""
    return [FRAME_SECONDS * i for i in range(max(1, math.ceil(clip_seconds / FRAME_SECONDS)))]

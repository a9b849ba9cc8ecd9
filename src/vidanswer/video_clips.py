"""From a video file to a clip with paper B's three streams."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path

from numpy.typing import NDArray

from vidanswer.errors import InputError, NoSpeechError
from vidanswer.gated_qa.clips import Clip, Line
from vidanswer.transcript import Word
from vidanswer.videos import read_transcript, require_media

# The model learned from clips of a minute or so, and frame attention is quadratic in time.
MAX_MINUTES = 10
LINE_WORDS, PAUSE_SECONDS = 12, 1.0


@dataclass(frozen=True)
class VideoClip(Clip):
    """A clip that knows its file, and its objects' features: (frames, 20, 2048)."""

    media: Path
    object_features: NDArray = field(compare=False, repr=False)


def read_clip(path: str | PathLike[str]) -> VideoClip:
    """Detect and caption a frame every 2 s, and read the speech as `read_transcript` does.

    With no speech, each frame's first caption takes the subtitles' place, as in NExT-GQA.
    """
    path = Path(path)
    if not path.is_file():
        raise InputError(f"{path}: No such file")
    require_media(f"{path}: reading its frames")
    from vidanswer.media import container, scenes

    seconds = container.picture_seconds(path)
    if seconds > 60 * MAX_MINUTES:
        raise InputError(
            f"{path}: longer than {MAX_MINUTES} minutes; cut out the part to ask about"
        )
    try:
        lines = tuple(to_lines(read_transcript(path).words))
    except NoSpeechError:
        lines = ()
    frames, features = scenes.describe(path, seconds)
    narration = tuple(Line(f.second, f.second, f.captions[0]) for f in frames if f.captions)
    return VideoClip(path.stem, path.stem, seconds, frames, lines or narration, path, features)


def to_lines(words: Iterable[Word]) -> Iterator[Line]:
    """Words as subtitles: a line ends with a sentence, at a pause, or when it is full."""
    lines: list[list[Word]] = []
    for word in words:
        last = lines[-1][-1] if lines else None
        goes_on = last and last.text[-1] not in ".?!" and word.start - last.end < PAUSE_SECONDS
        if not goes_on or len(lines[-1]) == LINE_WORDS:
            lines.append([])
        lines[-1].append(word)
    return (Line(line[0].start, line[-1].end, " ".join(w.text for w in line)) for line in lines)

"""Caption files on disk: which video each belongs to, and what it says."""

import re
from collections import defaultdict
from collections.abc import Iterator
from os import PathLike
from pathlib import Path

from vidanswer.captions.cues import to_transcript
from vidanswer.captions.formats import parse_cues
from vidanswer.errors import InputError
from vidanswer.text import read_text
from vidanswer.transcript import Transcript

# In order of preference, where one video has several files.
SUFFIXES = (
    *(".vtt", ".srt", ".json3", ".srv3", ".json", ".sbv", ".ass", ".ssa"),
    *(".ttml", ".dfxp", ".srv2", ".srv1", ".xml"),
)
# yt-dlp's `<id>.en.vtt`, `<id>.pt-BR.vtt` and `<id>.en-orig.vtt`.
LANGUAGE = re.compile(r"(?<=.)\.([a-z]{2}|eng)([-_][\w-]+)?$")
# yt-dlp's default name, `<title> [<id>]`.
BRACKETED_ID = re.compile(r"\[([\w-]+)\]$")


def read_transcript(path: str | PathLike[str]) -> Transcript:
    """Read any caption file. The format is told from the content, not from the name."""
    path = Path(path)
    text = read_text(path)
    try:
        transcript = to_transcript(video_name(path), parse_cues(text))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    if not transcript.words:
        raise InputError(f"{path}: no speech in it (it is empty, or has only sounds like [Music])")
    return transcript


def video_name(path: Path) -> str:
    """The file's stem, without a language tag."""
    return LANGUAGE.sub("", path.stem)


class CaptionFolder:
    """The caption files directly inside a folder: one for each video, in English if possible."""

    def __init__(self, folder: str | PathLike[str]) -> None:
        self.folder = Path(folder)
        try:
            paths = sorted(filter(_is_caption_file, self.folder.iterdir()), key=_preference)
        except OSError as error:
            raise InputError(f"{folder}: {error.strerror}") from None
        self._files: dict[str, list[Path]] = defaultdict(list)
        for path in paths:
            self._files[video_name(path)].append(path)
        self._aliases = {path.stem: [path] for path in reversed(paths)} | {
            match[1]: files
            for name, files in self._files.items()
            if (match := BRACKETED_ID.search(name))
        }

    def __iter__(self) -> Iterator[str]:
        return iter(sorted(self._files))

    def __contains__(self, video: str) -> bool:
        return video in self._files or video in self._aliases

    def path(self, video: str) -> Path:
        if video not in self:
            raise InputError(f"{self.folder}: no caption file for the video {video!r}")
        return (self._files.get(video) or self._aliases[video])[0]

    def read(self, video: str) -> Transcript:
        return Transcript(video, read_transcript(self.path(video)).words)


def _is_caption_file(path: Path) -> bool:
    name = path.name.lower()
    sidecar = name.startswith(".") or name.endswith((".info.json", ".live_chat.json"))
    return name.endswith(SUFFIXES) and not sidecar and not path.is_dir()


def _preference(path: Path) -> tuple[bool, int, int, str]:
    language = LANGUAGE.search(path.stem)
    foreign = language is not None and not language[1].startswith("en")
    return foreign, SUFFIXES.index(path.suffix.lower()), len(path.name), path.name

"""From any file that a user names to what is said in it."""

import importlib.util
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path

from vidanswer import captions
from vidanswer.captions.cues import to_transcript
from vidanswer.errors import InputError, NoSpeechError
from vidanswer.transcript import Transcript

MEDIA_SUFFIXES = (
    *(".mp4", ".m4v", ".mkv", ".webm", ".mov", ".avi", ".mpg", ".mpeg", ".wmv", ".flv", ".ogv"),
    *(".mp3", ".m4a", ".aac", ".wav", ".flac", ".ogg", ".opus", ".wma"),
)


@dataclass(frozen=True)
class Video(Transcript):
    """A transcript that knows which file can play it, if there is one."""

    media: Path | None = field(default=None, compare=False)


def is_media(path: Path) -> bool:
    return path.suffix.lower() in MEDIA_SUFFIXES


def read_transcript(path: str | PathLike[str]) -> Video:
    """Read a caption file, or a video or audio file.

    For media, that is the captions beside it, or else those inside it, or else its speech.
    """
    path = Path(path)
    if not is_media(path):
        transcript = captions.read_transcript(path)
        beside = (path.with_name(transcript.video + suffix) for suffix in MEDIA_SUFFIXES)
        return Video(transcript.video, transcript.words, next(filter(Path.is_file, beside), None))
    if not path.is_file():
        raise InputError(f"{path}: No such file")
    folder = captions.CaptionFolder(path.parent)
    if path.stem in folder:
        return Video(path.stem, folder.read(path.stem).words, path)
    return Video(path.stem, _listen(path).words, path)


def require_media(purpose: str) -> None:
    if not all(map(importlib.util.find_spec, ("av", "PIL", "silero_vad"))):
        raise InputError(
            f'{purpose} needs the media extra: run pip install ".[media]" in a clone of vidanswer'
        )


def _listen(path: Path) -> Transcript:
    require_media(f"{path}: there are no captions beside it, and reading the file itself")
    from vidanswer.media import container, speech

    transcript = to_transcript(path.stem, container.subtitle_cues(path))
    if not transcript.words:
        transcript = to_transcript(path.stem, speech.transcribe(path))
    if not transcript.words:
        raise NoSpeechError(f"{path}: no speech was heard in it")
    return transcript

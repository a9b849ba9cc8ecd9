"""Answers as HTML: the video cued to the moment, a timeline of scores, and the transcript."""

import base64
import mimetypes
import os
import re
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

import jinja2

from vidanswer.captions.cues import minutes
from vidanswer.captions.files import BRACKETED_ID
from vidanswer.transcript import Word
from vidanswer.videos import Video

if TYPE_CHECKING:
    from vidanswer.answers import Answer, Answers

# A larger file is linked, not copied into the page.
EMBED_BYTES = 20 * 2**20
# Eleven characters, of which the last holds only four bits.
YOUTUBE_ID = re.compile(r"[\w-]{10}[AEIMQUYcgkosw048]", re.ASCII)


def youtube_id(name: str) -> str | None:
    """The id that a video's name is, or ends with in brackets. Plain words are not ids."""
    if bracketed := BRACKETED_ID.search(name):
        return bracketed[1] if YOUTUBE_ID.fullmatch(bracketed[1]) else None
    wordlike = re.fullmatch(r"([A-Z]?[a-z]{2,}[-_]?)+\d*", name)
    return name if YOUTUBE_ID.fullmatch(name) and not wordlike else None


def fragment(answers: "Answers", base: Path) -> str:
    """HTML for a notebook. Links to large media are relative to `base`."""
    return _render("answers.html", answers, base)


def page(answers: "Answers", base: Path) -> str:
    return _render("page.html", answers, base)


def _render(template: str, answers: "Answers", base: Path) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["minutes"] = minutes
    by_video: dict[int, list[Answer]] = {}
    for answer in answers:
        by_video.setdefault(id(answer.transcript), []).append(answer)
    videos = [_video(moments, base) for moments in by_video.values()]
    return environment.get_template(template).render(question=answers.question, videos=videos)


def _video(moments: list["Answer"], base: Path) -> dict[str, Any]:
    transcript = moments[0].transcript
    media = transcript.media if isinstance(transcript, Video) else None

    def in_a_moment(word: Word) -> bool:
        return any(moment.start <= (word.start + word.end) / 2 <= moment.end for moment in moments)

    return {
        "name": transcript.video,
        "seconds": transcript.end,
        "moments": moments,
        "timeline": moments[0].timeline,
        "source": _source(media, base) if media else None,
        "youtube": None if media else youtube_id(transcript.video),
        "passages": [
            (marked, " ".join(word.text for word in words))
            for marked, words in groupby(transcript.words, in_a_moment)
        ],
    }


def _source(media: Path, base: Path) -> str:
    if media.stat().st_size > EMBED_BYTES:
        return quote(Path(os.path.relpath(media, base)).as_posix())
    kind = mimetypes.guess_type(media.name)[0] or "video/mp4"
    return f"data:{kind};base64,{base64.b64encode(media.read_bytes()).decode()}"

"""Telling a caption format from its content, and reading the XML and ASS ones."""

import re
from xml.etree import ElementTree

import pysubs2

from vidanswer.captions.cues import Cue, timed_text
from vidanswer.captions.json_formats import json_cues
from vidanswer.captions.timed_lines import timed_line_cues
from vidanswer.errors import InputError
from vidanswer.text import parse_json

JSON_START = re.compile(r'\{\s*["}]|\[\s*[\[{\]]')
ASS_START = re.compile(r"^\[(Script Info|Events)\]", re.IGNORECASE | re.MULTILINE)


def parse_cues(text: str) -> list[Cue]:
    """The cues of a file in any format that we read, as they stand there."""
    content = text.strip()
    if not content:
        return []
    try:
        if JSON_START.match(content):
            return json_cues(parse_json(text))
        if content.startswith("<"):
            return _xml_cues(content)
        if ASS_START.search(content):
            return _library_cues(content, "ass")
    except InputError:
        raise
    except (pysubs2.Pysubs2Error, NotImplementedError, KeyError, TypeError, ValueError) as error:
        raise InputError(f"a cue has a missing or malformed field: {error}") from None
    return timed_line_cues(text)


def _xml_cues(text: str) -> list[Cue]:
    try:
        root = ElementTree.fromstring(text)
    except ElementTree.ParseError as error:
        raise InputError(f"not a caption file: it is not valid XML ({error})") from None
    match root.tag.rpartition("}")[2]:
        case "tt":
            return _library_cues(text, "ttml")
        case "transcript":  # YouTube's srv1
            return [_youtube_cue(cue, "start", "dur", 1) for cue in root.iter("text")]
        case "timedtext":  # srv2 and srv3
            return [_youtube_cue(e, "t", "d", 1000) for e in root.iter() if e.tag in ("p", "text")]
        case tag:
            raise InputError(f"not a caption file: it is XML or HTML, with the root <{tag}>")


def _youtube_cue(element: ElementTree.Element, begin: str, length: str, ticks: int) -> Cue:
    start = float(element.attrib[begin]) / ticks
    end = start + float(element.attrib[length]) / ticks if length in element.attrib else None
    pieces: list[tuple[float | None, str]] = [(None, element.text or "")]
    for child in element:
        offset = child.get("t")
        said = "\n" if child.tag == "br" else "".join(child.itertext())
        pieces.append(
            (start + float(offset) / ticks if offset else None, said + (child.tail or ""))
        )
    return Cue(start, end, timed_text(pieces))


def _library_cues(text: str, kind: str) -> list[Cue]:
    return [
        Cue(event.start / 1000, event.end / 1000, event.plaintext)
        for event in pysubs2.SSAFile.from_string(text, format_=kind)
        if not (event.is_comment or event.is_drawing)
    ]

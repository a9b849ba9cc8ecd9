"""Telling a caption format from its content."""

import re

import pysubs2

from vidanswer.captions.cues import Cue
from vidanswer.captions.json_formats import json_cues
from vidanswer.captions.timed_lines import timed_line_cues
from vidanswer.captions.xml_formats import xml_cues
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
            return xml_cues(content)
        if ASS_START.search(content):
            return _ass_cues(content)
    except InputError:
        raise
    except (
        pysubs2.Pysubs2Error,
        ArithmeticError,
        AttributeError,
        LookupError,
        TypeError,
        ValueError,
    ) as error:
        raise InputError(f"a cue has a missing or malformed field: {error}") from None
    return timed_line_cues(text)


def _ass_cues(text: str) -> list[Cue]:
    return [
        Cue(event.start / 1000, event.end / 1000, event.plaintext)
        for event in pysubs2.SSAFile.from_string(text, format_="ass")
        if not (event.is_comment or event.is_drawing)
    ]

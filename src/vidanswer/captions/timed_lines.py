"""SRT, WebVTT and SBV, which are all a line of times with text below it.

The libraries for these formats drop cues without a word (one with `-->` in its text, or with
YouTube's first line of one space), or let notes and ids into the speech. Losing speech gives a
wrong answer, so this grammar is our own, and a cue that it cannot time is an error.
"""

import re

from vidanswer.captions.cues import Cue
from vidanswer.errors import InputError

CLOCK = r"(?:\d+:)?[0-5]?\d:[0-5]?\d(?:[.,]\d+)?"
ARROW_TIMES = re.compile(rf"\s*({CLOCK})\s*-{{1,2}}>\s*({CLOCK})(?:\s+\S+:\S*)*\s*")
SBV_TIMES = re.compile(r"\s*(\d+:[0-5]\d:[0-5]\d\.\d+),(\d+:[0-5]\d:[0-5]\d\.\d+)\s*")
BROKEN_TIMES = re.compile(r"\s*-?\d+:\w+[:.,]\S*\s*(-->|,\d+:)|.*-->\s*\d+:\w+[:.,]\d")
ASIDE = re.compile(r"(WEBVTT|NOTE|STYLE|REGION)(\s|$)")


def timed_line_cues(text: str) -> list[Cue]:
    lines = text.replace("\ufeff", "").split("\n")  # files that were joined keep their marks
    times = [ARROW_TIMES.fullmatch(line) or SBV_TIMES.fullmatch(line) for line in lines]
    webvtt = text.lstrip().startswith("WEBVTT")
    if not (webvtt or any(times) or any(map(BROKEN_TIMES.match, lines))):
        raise InputError("not a caption file: it has no cue times")
    cues: list[tuple[float, float, list[str]]] = []
    aside = False
    for i, line in enumerate(lines):
        opens_block = i == 0 or not lines[i - 1].strip()
        times_next = i + 1 < len(lines) and times[i + 1] is not None
        if match := times[i]:
            cues.append((_seconds(match[1]), _seconds(match[2]), []))
            aside = False
        elif not line.strip():
            aside = False
        elif aside or (webvtt and opens_block and ASIDE.match(line)):
            aside = True
        elif BROKEN_TIMES.match(line):
            raise InputError(f"line {i + 1}: cannot read the times {line.strip()[:60]!r}")
        elif times_next and (line.strip().isdecimal() or (webvtt and opens_block)):
            continue  # a cue's number or id
        elif opens_block and line.strip().isdecimal() and _untimed(lines, i):
            raise InputError(f"line {i + 1}: cue {line.strip()} has no times")
        elif cues:
            cues[-1][2].append(line)
    return [Cue(start, end, "\n".join(said)) for start, end, said in cues]


def _untimed(lines: list[str], number_at: int) -> bool:
    """Whether text comes straight after a cue's number."""
    after = number_at + 1
    return (
        after < len(lines) and bool(lines[after].strip()) and not BROKEN_TIMES.match(lines[after])
    )


def _seconds(clock: str) -> float:
    parts = clock.replace(",", ".").split(":")
    return sum(float(part) * 60**power for power, part in enumerate(reversed(parts)))

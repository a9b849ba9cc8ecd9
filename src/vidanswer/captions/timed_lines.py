"""SRT, WebVTT and SBV, which are all a line of times with text below it.

The libraries for these formats drop cues without a word (one with `-->` in its text, or with
YouTube's first line of one space), or let notes and ids into the speech. Losing speech gives a
wrong answer, so this grammar is our own, and a cue that it cannot time is an error.
"""

import re
from typing import NamedTuple

from vidanswer.captions.cues import Cue
from vidanswer.errors import InputError

CLOCK = r"(?:\d+:)?[0-5]?\d:[0-5]?\d(?:[.,]\d+)?"
ARROW = re.compile(rf"({CLOCK})\s*-{{1,2}}>\s*({CLOCK})(?:\s.*)?")
SBV = re.compile(r"(\d+:[0-5]\d:[0-5]\d\.\d+),(\d+:[0-5]\d:[0-5]\d\.\d+)")
BROKEN_TIMES = re.compile(r"-?\d+:\w+[:.,]\S*\s*(-->|,\d+:)|.*-->\s*\d+:\w+[:.,]\d")
ASIDE = re.compile(r"(WEBVTT|NOTE|STYLE|REGION)(\s|$)")


class Line(NamedTuple):
    number: int
    text: str
    after_blank: bool
    times: re.Match[str] | None


def timed_line_cues(text: str) -> list[Cue]:
    raw = [line.strip() for line in text.replace("\ufeff", "").split("\n")]  # marks of joined files
    lines = [
        Line(i + 1, line, not (i and raw[i - 1]), ARROW.fullmatch(line) or SBV.fullmatch(line))
        for i, line in enumerate(raw)
        if line
    ]
    webvtt = text.lstrip().startswith("WEBVTT")
    if not (webvtt or any(line.times or BROKEN_TIMES.match(line.text) for line in lines)):
        raise InputError("not a caption file: it has no cue times")
    cues: list[tuple[float, float, list[str]]] = []
    in_aside, edge = False, Line(0, "", True, None)
    for before, line, after in zip([edge, *lines], lines, [*lines[1:], edge], strict=False):
        if line.after_blank:
            in_aside = webvtt and bool(ASIDE.match(line.text))
        if line.times:
            cues.append((_seconds(line.times[1]), _seconds(line.times[2]), []))
            in_aside = False
        elif in_aside:
            continue
        elif BROKEN_TIMES.match(line.text):
            raise InputError(f"line {line.number}: cannot read the times {line.text[:60]!r}")
        elif not _labels_a_cue(before, line, after, webvtt) and cues:
            cues[-1][2].append(line.text)
    return [Cue(start, end, "\n".join(said)) for start, end, said in cues]


def _labels_a_cue(before: Line, line: Line, after: Line, webvtt: bool) -> bool:
    """Whether a line is a cue's number or id, rather than speech such as a countdown."""
    number, on_its_own = line.text.isdecimal(), line.after_blank and not before.times
    if after.times and not after.after_blank:
        return number or (webvtt and line.after_blank)
    if number and on_its_own and not (after.after_blank or BROKEN_TIMES.match(after.text)):
        raise InputError(f"line {line.number}: cue {line.text} has no times")
    return number and on_its_own and bool(after.times)


def _seconds(clock: str) -> float:
    parts = clock.replace(",", ".").split(":")
    return sum(float(part) * 60**power for power, part in enumerate(reversed(parts)))

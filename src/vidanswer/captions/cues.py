"""From the cues of any format to words: markup out, repeats out, one time for each word."""

import html
import math
import re
from collections.abc import Iterable
from itertools import chain, groupby, pairwise
from typing import NamedTuple

from vidanswer.errors import InputError
from vidanswer.transcript import Span, Transcript, Word, spread

# How long a last cue lasts when its file does not say.
WORDS_A_SECOND = 2.4
# A cue this short is never read.
INSTANT_SECONDS = 0.05
# Fewer words than this, shown twice, are likelier to have been said twice.
ROLLING_EVIDENCE_WORDS = 3

WORD_TIME = re.compile(r"<(?:(\d+):)?(\d\d):(\d\d\.\d+)>")
MARKUP = re.compile(r"<rt>.*?</rt>|</?[A-Za-z][^<>]*>|\{\\[^{}]*\}")
SOUNDS = (
    "music|applause|laugh|chuckl|silence|inaudible|noise|cheer|sigh|cough|clears throat|beep|"
    "no audio|no speech"
)
NOT_SPEECH = re.compile(
    r"\[[^\[\]]*\]"  # [Music]
    r"|^[ -]*\([^()]*\) *$"  # (door closes), on a line of its own
    rf"|[(*](?:[\w-]+ ){{0,3}}(?:{SOUNDS})\w*(?: [\w-]+){{0,3}}[)*]"  # (laughs), anywhere
    r"|[♪♫♬]|-->|>>+",
    re.IGNORECASE | re.MULTILINE,
)
INVISIBLE = re.compile("[\u200b\u200e\u200f\u202a-\u202e\ufeff\x00-\x08\x0e-\x1f\x7f-\x9f]")


class Cue(NamedTuple):
    """Text that is shown from `start`; `end` is None where the file does not say."""

    start: float
    end: float | None
    text: str


def clock(seconds: float) -> str:
    """WebVTT's way to write a time: 61.5 is `00:01:01.500`."""
    minutes, milliseconds = divmod(round(seconds * 1000), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"


def minutes(seconds: float) -> str:
    """As a player shows a time: 1:05, or 1:01:05."""
    total, second = divmod(int(seconds), 60)
    return f"{total // 60}:{total % 60:02}:{second:02}" if total >= 60 else f"{total}:{second:02}"


def timed_text(pieces: Iterable[tuple[float | None, str]]) -> str:
    """A cue's text from pieces of it, with WebVTT's word times for the pieces that have a start."""
    return "".join(text if start is None else f"<{clock(start)}>{text}" for start, text in pieces)


def to_transcript(video: str, cues: Iterable[Cue]) -> Transcript:
    """Each spoken word once, in order, with times that never overlap."""
    ordered = _unroll(sorted(map(_checked, cues), key=lambda cue: cue.start))
    shown = [cue for cue in ordered if cue.text.strip()]
    together = [list(group) for _, group in groupby(shown, key=lambda cue: cue.start)]
    words: list[Word] = []
    for index, group in enumerate(together):
        start, text = group[0].start, "\n".join(cue.text for cue in group)
        end = max((cue.end for cue in group if cue.end is not None), default=None)
        if index + 1 < len(together):
            following = together[index + 1][0].start
            end = following if end is None else min(end, following)
        elif end is None:
            end = start + len(_spoken(text)) / WORDS_A_SECOND
        words += _timed(text, Span(start, end))
    return Transcript(video, tuple(words))


def _checked(cue: Cue) -> Cue:
    start, end = cue.start, cue.start if cue.end is None else cue.end
    if not (0 <= start < math.inf and math.isfinite(end)):
        raise InputError(f"a cue has the impossible times {start} to {end}")
    return cue._replace(end=None) if end < start else cue  # a slip in the end; the start will do


def _spoken(text: str) -> list[str]:
    plain = html.unescape(MARKUP.sub("", WORD_TIME.sub("", text)))
    plain = NOT_SPEECH.sub(" ", INVISIBLE.sub("", plain))
    return [word for word in plain.split() if word == "&" or any(map(str.isalnum, word))]


def _timed(text: str, span: Span) -> list[Word]:
    """The words of one cue, at the `<00:00:01.280>` times inside it where it has any."""
    parts = WORD_TIME.split(text)  # text, hours, minutes, seconds, text, ...
    edges = [span.start]
    for hours, minutes, seconds in zip(parts[1::4], parts[2::4], parts[3::4], strict=True):
        second = int(hours or 0) * 3600 + int(minutes) * 60 + float(seconds)
        edges.append(min(max(second, edges[-1]), span.end))
    said = _spoken(text)
    pieces = list(map(_spoken, parts[::4])) if len(parts) > 1 else [said]
    if list(chain(*pieces)) != said:  # a time stands inside a word or a [sound]
        return spread(said, span)
    timed = zip(pieces, pairwise([*edges, span.end]), strict=True)
    return [word for piece, times in timed for word in spread(piece, Span(*times))]


def _unroll(cues: list[Cue]) -> list[Cue]:
    """Drop the lines that rolling captions show again at the top of the next cue.

    A speaker may repeat a line too. So lines go only from a file that rolls as a habit, and only
    from a cue that adds a line below them or is too short to be read.
    """
    lines = [[line for line in cue.text.splitlines() if line.strip()] for cue in cues]
    said = [[_spoken(line) for line in cue_lines] for cue_lines in lines]
    repeats = [0] * len(cues)
    could_roll = rolled = evidence = 0
    for i, (start, end, text) in enumerate(cues[1:], 1):
        instant = end is not None and 0 < end - start <= INSTANT_SECONDS
        most = min(len(said[i - 1]), len(said[i]) - (not instant))
        repeats[i] = next((n for n in range(most, 0, -1) if said[i][:n] == said[i - 1][-n:]), 0)
        could_roll += most > 0
        if repeats[i]:
            rolled += 1
            certain = instant or WORD_TIME.search(text)
            evidence += ROLLING_EVIDENCE_WORDS if certain else len(said[i][0])
    if 2 * rolled <= could_roll or evidence < ROLLING_EVIDENCE_WORDS:
        return cues
    kept: list[Cue] = []
    for cue, cue_lines, n in zip(cues, lines, repeats, strict=True):
        new = "\n".join(cue_lines[n:])
        if not n or MARKUP.sub("", new).strip():
            kept.append(cue._replace(text=new))
        elif kept[-1].end == cue.start:  # it only shows the last cue for an instant longer
            kept[-1] = kept[-1]._replace(end=cue.end)
    return kept

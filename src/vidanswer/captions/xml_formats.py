"""Captions in XML: TTML, and YouTube's srv1, srv2 and srv3."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError, fromstring

from vidanswer.captions.cues import Cue, timed_text
from vidanswer.errors import InputError

OFFSET_TIME = re.compile(r"([\d.]+)(h|ms|m|s|f|t)?")


def xml_cues(text: str) -> list[Cue]:
    try:
        root = fromstring(text)
    except ParseError as error:
        raise InputError(f"not a caption file: it is not valid XML ({error})") from None
    match _local(root.tag):
        case "tt":
            rates = {_local(name): value for name, value in root.attrib.items()}
            frame, tick = 1 / float(rates.get("frameRate", 30)), 1 / float(rates.get("tickRate", 1))
            units = {"h": 3600, "m": 60, "s": 1, "ms": 0.001, "f": frame, "t": tick}
            return list(_ttml_cues(root, 0.0, units))
        case "transcript":  # srv1
            return [_youtube_cue(cue, "start", "dur", 1) for cue in root.iter("text")]
        case "timedtext":  # srv2 and srv3
            return [_youtube_cue(e, "t", "d", 1000) for e in root.iter() if e.tag in ("p", "text")]
        case tag:
            raise InputError(f"not a caption file: it is XML or HTML, with the root <{tag}>")


def _youtube_cue(element: Element, begin: str, length: str, ticks: int) -> Cue:
    start = float(element.attrib[begin]) / ticks
    end = start + float(element.attrib[length]) / ticks if length in element.attrib else None
    pieces: list[tuple[float | None, str]] = [(None, element.text or "")]
    for child in element:
        offset = child.get("t")
        word_start = start + float(offset) / ticks if offset else None
        pieces.append((word_start, _said(child) + (child.tail or "")))
    return Cue(start, end, timed_text(pieces))


def _ttml_cues(element: Element, origin: float, units: dict[str, float]) -> Iterator[Cue]:
    """Times count from the parent's start. pysubs2 reads neither that, nor `dur`, nor ticks."""
    times = {k: _seconds(v, units) for k, v in element.items() if k in ("begin", "end", "dur")}
    start = origin + times.get("begin", 0)
    timed_inside = any("begin" in inner.attrib for inner in element.iter())
    if _local(element.tag) in ("p", "span") and times:
        end = start + times["dur"] if "dur" in times else None
        yield Cue(start, origin + times["end"] if "end" in times else end, _said(element))
    elif _local(element.tag) == "p" and not timed_inside:
        raise InputError("not a caption file: a paragraph has no times")
    elif _local(element.tag) != "head":
        for child in element:
            yield from _ttml_cues(child, start, units)


def _seconds(time: str, units: dict[str, float]) -> float:
    if offset := OFFSET_TIME.fullmatch(time):
        return float(offset[1]) * units[offset[2] or "s"]
    hours, minutes, seconds, *frames = map(float, time.split(":"))
    return 3600 * hours + 60 * minutes + seconds + sum(frames) * units["f"]


def _said(element: Element) -> str:
    if _local(element.tag) == "br":
        return "\n"
    return (element.text or "") + "".join(_said(child) + (child.tail or "") for child in element)


def _local(name: str) -> str:
    return name.rpartition("}")[2]

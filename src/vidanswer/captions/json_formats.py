"""Captions in JSON: youtube-transcript-api, YouTube's json3, Whisper and WhisperX, and ours."""

from typing import Any

from vidanswer.captions.cues import Cue, timed_text
from vidanswer.errors import InputError

LISTS = ("segments", "chunks", "snippets", "transcript", "words")


def json_cues(data: Any) -> list[Cue]:
    match data:
        case {"events": list(events)}:
            return [_json3_cue(event) for event in events if "segs" in event]
        case dict() if key := next((k for k in LISTS if isinstance(data.get(k), list)), None):
            return json_cues(data[key])
        case [list(only_video)]:  # youtube-transcript-api's command writes a list of videos
            return json_cues(only_video)
        case list() if all(isinstance(i, dict) and ("text" in i or "word" in i) for i in data):
            return _segment_cues(data)
    raise InputError("not a caption file: the JSON has no list of text with times")


def _json3_cue(event: dict[str, Any]) -> Cue:
    start = event.get("tStartMs", 0) / 1000
    end = start + event["dDurationMs"] / 1000 if "dDurationMs" in event else None
    pieces = [
        (start + piece["tOffsetMs"] / 1000 if "tOffsetMs" in piece else None, piece.get("utf8", ""))
        for piece in event["segs"]
    ]
    return Cue(start, end, timed_text(pieces))


def _segment_cues(segments: list[dict[str, Any]]) -> list[Cue]:
    """A cue for each word where words have times, and else for each segment."""
    items: list[tuple[float | None, float | None, str]] = []
    for segment in segments:
        start, end = _times(segment)
        words = [(*_times(word), _text(word)) for word in segment.get("words") or []]
        if any(word[0] is not None for word in words):
            words[0] = (start if words[0][0] is None else words[0][0], *words[0][1:])
            words[-1] = (words[-1][0], end if words[-1][1] is None else words[-1][1], words[-1][2])
            items += words
        else:
            items.append((start, end, _text(segment)))
    if items and all(start is None for start, _, _ in items):
        raise InputError("not a caption file: the text has no times")
    # What has no start begins where the last thing ended, and shares the time up to the next.
    cues, clock = [], 0.0
    for start, end, text in items:
        cues.append(Cue(clock if start is None else start, end, text))
        clock = cues[-1].start if end is None else end
    return cues


def _times(item: dict[str, Any]) -> tuple[float | None, float | None]:
    times = item.get("time_interval", item)
    pair = item.get("timestamp") or (times.get("start"), times.get("end"))
    start, end = (None if second is None else float(second) for second in pair)
    if end is None and start is not None and item.get("duration") is not None:
        end = start + float(item["duration"])
    return start, end


def _text(item: dict[str, Any]) -> str:
    return str(item.get("text", item.get("word")) or "")

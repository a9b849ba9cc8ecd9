"""Each command from a cold start, on small and large inputs, and a long transcript when warm.

Long transcripts are the test captions end to end. Name a recording to time its transcription too.
"""

import os
import sys
import tempfile
from itertools import cycle
from pathlib import Path

from common import EXPORT, command, record, seconds

import vidanswer
from vidanswer import Transcript, Word, sample
from vidanswer.captions.write import to_vtt

QUESTION = "How to wrap a sprained ankle with a bandage?"


def end_to_end(hours: float) -> Transcript:
    words: list[Word] = []
    videos = cycle(map(vidanswer.read_transcript, sorted((EXPORT / "captions").iterdir())))
    while (now := words[-1].end if words else 0.0) < hours * 3600:
        words += [Word(w.text, now + w.start, now + w.end) for w in next(videos).words]
    return Transcript("long", tuple(word for word in words if word.end <= hours * 3600))


def main(folder: Path, recordings: list[str]) -> None:
    os.environ["VIDANSWER_CACHE"] = str(folder)
    short, long, video = sample.CAPTIONS / "ankle-sprain.vtt", folder / "long.vtt", end_to_end(3)
    long.write_text(to_vtt(video), "utf-8")
    results = {
        "words in 3 hours": len(video.words),
        "--help": command("--help"),
        "transcript, 2 minutes": command("transcript", short),
        "transcript, 3 hours": command("transcript", long),
        "score, 145 questions": command("score", EXPORT / "test.json", EXPORT / "test.json"),
        "ask, 2 minutes": command("ask", short, QUESTION),
        "ask, 3 hours": command("ask", long, QUESTION),
    }
    for recording in recordings:
        first, again = command("transcript", recording), command("transcript", recording)
        speech = round(vidanswer.read_transcript(recording).end)
        results |= {f"transcript, {speech} s of sound": first, "the same again": again}
    localizer = vidanswer.Localizer.load()
    localizer.ask(short, QUESTION)
    for name, path in {"2 minutes": short, "3 hours": long}.items():
        results[f"warm ask, {name}"] = {"seconds": round(seconds(localizer.ask, path, QUESTION), 2)}
    record("commands", results)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), sys.argv[1:])

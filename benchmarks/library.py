"""Indexing 1,000 and 10,000 transcripts, and a warm question over each.

The transcripts are the pool's, repeated as often as needed and saved as WebVTT with word times.
"""

import json
import os
import statistics
import tempfile
from itertools import cycle, islice
from pathlib import Path

from common import EXPORT, ROOT, command, record, seconds

import vidanswer

SIZES = (1_000, 10_000)
# In a process of its own, so that this one stays small.
WRITE_POOL = """
import sys
from pathlib import Path
from vidanswer.captions.cues import Cue, to_transcript
from vidanswer.captions.write import to_vtt
from vidanswer.sources.tables import Tables

for video in Tables.load(Path(sys.argv[1])).pool:
    if (transcript := to_transcript("", [Cue(0, None, video.text)])).words:
        Path(sys.argv[2], f"{video.video_id}.vtt").write_text(to_vtt(transcript), "utf-8")
"""
INDEX = "import sys, vidanswer; vidanswer.Library(sys.argv[1])"


def main(scratch: Path) -> None:
    os.environ["VIDANSWER_CACHE"] = str(scratch / "cache")
    command("-c", WRITE_POOL, ROOT / "data" / "tables", scratch, program="python")
    pool, results = sorted(scratch.glob("*.vtt")), {}
    for size in SIZES:
        (folder := scratch / str(size)).mkdir()
        for number, path in enumerate(islice(cycle(pool), size)):
            (folder / f"{number}.vtt").write_bytes(path.read_bytes())
        results[size] = {
            kind: command("-c", INDEX, folder, program="python") for kind in ("index", "reopen")
        }
    localizer = vidanswer.Localizer.load()
    questions = [row["question"] for row in json.loads((EXPORT / "test.json").read_text())][::15]
    for size in SIZES:
        library = vidanswer.Library(scratch / str(size))
        for kind, times in {
            "search": [seconds(library.search, question, 3) for question in questions],
            "warm ask": [seconds(library.ask, localizer, question) for question in questions],
        }.items():
            results[size][kind] = {"median_seconds": round(statistics.median(times), 3)}
    record("library", {f"{size} transcripts": timed for size, timed in results.items()})


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))

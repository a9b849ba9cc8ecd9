"""Indexing 1,000 and 10,000 transcripts, and a warm question over each.

The transcripts are the pool's, repeated as often as needed and saved as WebVTT with word times.
Test questions are asked before their own videos join the library, and again after.
"""

import json
import os
import shutil
import statistics
import tempfile
from pathlib import Path

from common import EXPORT, command, copies_of_the_pool, record, seconds

import vidanswer

SIZES = (1_000, 10_000)
INDEX = "import sys, vidanswer; vidanswer.Library(sys.argv[1])"


def main(scratch: Path) -> None:
    os.environ["VIDANSWER_CACHE"] = str(scratch / "cache")
    results = {}
    for size, folder in copies_of_the_pool(scratch, SIZES).items():
        results[size] = {
            kind: command("-c", INDEX, folder, program="python") for kind in ("index", "reopen")
        }
    localizer = vidanswer.Localizer.load()
    questions = [row["question"] for row in json.loads((EXPORT / "test.json").read_text())][::5]
    for size in SIZES:
        library = vidanswer.Library(scratch / str(size))
        no_answer = [seconds(library.ask, localizer, question) for question in questions[::3]]
        shutil.copytree(EXPORT / "captions", library.folder, dirs_exist_ok=True)
        library.refresh()
        for kind, times in {
            "search": [seconds(library.search, question, 3) for question in questions],
            "warm ask": [seconds(library.ask, localizer, question) for question in questions],
            "warm ask, with no answer there": no_answer,
        }.items():
            results[size][kind] = {"median_seconds": round(statistics.median(times), 3)}
    record("library", {f"{size} transcripts": timed for size, timed in results.items()})


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))

"""`choose` and `features` on a video that you name: the first time, again, and warm."""

import os
import sys
import tempfile

from common import command, record, seconds

import vidanswer

QUESTION, OPTIONS = "What is on the table?", ["a cup", "a cat", "a hat", "a cake", "a map"]


def main(video: str, scratch: str) -> None:
    os.environ["VIDANSWER_CACHE"] = scratch
    choose = ["choose", video, QUESTION, *(f"--option={option}" for option in OPTIONS)]
    results = {
        f"{arguments[0]}, {time}": command(*arguments)
        for arguments in (choose, ["features", video, "--out", scratch])
        for time in ("first", "again")
    }
    chooser, clip = vidanswer.Chooser(), vidanswer.read_clip(video)
    chooser.choose(clip, "Who is there?", OPTIONS)
    results["warm choose"] = {"seconds": round(seconds(chooser.choose, clip, QUESTION, OPTIONS), 3)}
    record("clips", {"video_seconds": round(clip.seconds, 1), **results})


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(sys.argv[1], folder)

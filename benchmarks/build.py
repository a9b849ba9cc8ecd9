"""Videos a minute for `vidanswer build`, at 100 and at 1,000 videos, from a cold start.

The videos are the pool's transcripts, a third of them instructional. It uses one thread, as
each worker of a cluster does.
"""

import os
import tempfile
from pathlib import Path

from common import command, copies_of_the_pool, record

SIZES = (100, 1_000)


def main(scratch: Path) -> None:
    os.environ["OMP_NUM_THREADS"] = "1"
    results = {"threads": 1}
    for size, folder in copies_of_the_pool(scratch, SIZES).items():
        timed = command("build", folder, "--out", scratch / f"out-{size}")
        results[f"{size} videos"] = timed | {"videos_a_minute": round(60 * size / timed["seconds"])}
    record("build", results)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))

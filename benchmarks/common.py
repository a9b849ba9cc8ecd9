"""Timing a call or a command, and recording the result with the machine that gave it."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[1]
EXPORT = ROOT / "data" / "export"  # made by `dvc repro data`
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


def seconds(call: Callable[..., Any], *arguments: Any) -> float:
    start = time.perf_counter()
    call(*arguments)
    return time.perf_counter() - start


def command(*arguments: Any, program: str = "vidanswer") -> dict[str, float]:
    """Wall seconds and peak memory of one new process.

    A child's peak starts from its parent's, so call this before loading anything large.
    """
    executable, start = Path(sys.executable).with_name(program), time.perf_counter()
    with subprocess.Popen([executable, *map(str, arguments)], stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{program} {arguments} failed")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return {"seconds": round(time.perf_counter() - start, 2), "peak_mb": round(megabytes)}


def copies_of_the_pool(scratch: Path, sizes: tuple[int, ...]) -> dict[int, Path]:
    """A folder of that many WebVTT files with word times, for each size."""
    command("-c", WRITE_POOL, ROOT / "data" / "tables", scratch, program="python")
    pool = sorted(scratch.glob("*.vtt"))
    for size in sizes:
        (scratch / str(size)).mkdir()
        for number, path in enumerate(islice(cycle(pool), size)):
            (scratch / str(size) / f"{number}.vtt").write_bytes(path.read_bytes())
    return {size: scratch / str(size) for size in sizes}


def record(name: str, results: dict[str, Any]) -> None:
    from vidanswer.study.runs import device_name

    text = json.dumps({"device": device_name(), **results}, indent=2) + "\n"
    (Path(__file__).parent / "results" / f"{name}.json").write_text(text)
    print(text)

"""Timing a call or a command, and recording the result with the machine that gave it."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[1]
EXPORT = ROOT / "data" / "export"  # made by `dvc repro data`


def seconds(call: Callable[..., Any], *arguments: Any) -> float:
    start = time.perf_counter()
    call(*arguments)
    return time.perf_counter() - start


def command(*arguments: Any) -> dict[str, float]:
    """Wall seconds and peak memory of one new process.

    A child's peak starts from its parent's, so call this before loading anything large.
    """
    executable, start = Path(sys.executable).with_name("vidanswer"), time.perf_counter()
    with subprocess.Popen([executable, *map(str, arguments)], stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"vidanswer {arguments} failed")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return {"seconds": round(time.perf_counter() - start, 2), "peak_mb": round(megabytes)}


def record(name: str, results: dict[str, Any]) -> None:
    from vidanswer.study.runs import device_name

    text = json.dumps({"device": device_name(), **results}, indent=2) + "\n"
    (Path(__file__).parent / "results" / f"{name}.json").write_text(text)
    print(text)

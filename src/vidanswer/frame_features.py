"""`vidanswer features`: a row of frame features for each second of each video."""

import filecmp
import functools
import math
import shutil
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from tqdm import tqdm

from vidanswer.cache import made_once
from vidanswer.errors import InputError
from vidanswer.schema import Checkpoint
from vidanswer.videos import is_media, require_media

FORMAT = 1
ENCODER = Checkpoint(
    name="facebook/dinov2-small", revision="ed25f3a31f01632728cabb09d1542f84ab7b0056"
)


class Extracted(NamedTuple):
    written: list[Path]
    problems: list[str]  # a line for each video that has no file, with the cause


def extract_features(videos: str | PathLike[str], out: str | PathLike[str]) -> Extracted:
    """Write `out/<stem>.npy` for a video, or for each one directly inside a folder."""
    videos, out = Path(videos), Path(out)
    if not videos.exists():
        raise InputError(f"{videos}: No such file or folder")
    inside = (p for p in videos.glob("*") if is_media(p) and p.is_file() and p.name[0] != ".")
    paths = sorted(inside) if videos.is_dir() else [videos]
    if not paths:
        raise InputError(f"{videos}: there are no video files in it")
    require_media(f"{videos}: reading frames")
    out.mkdir(parents=True, exist_ok=True)
    done = Extracted([], [])
    for path in paths:
        target = out / f"{path.stem}.npy"
        try:
            stored = _stored(path)
            if target.exists() and not filecmp.cmp(stored, target, shallow=False):
                raise InputError(
                    f"{path}: {target} holds other features; move it, or name another folder"
                )
        except InputError as error:
            done.problems.append(str(error))
            continue
        shutil.copyfile(stored, target.with_suffix(".partial")).replace(target)
        done.written.append(target)
    return done


def _stored(path: Path) -> Path:
    """Made once, and found again by the file's content."""
    from vidanswer.media.container import picture_seconds, pictures

    def write(target: Path) -> None:
        seconds = math.ceil(picture_seconds(path))
        shown = tqdm(pictures(path, 1), f"Watching {path.name}", seconds, unit="s", delay=1)
        np.save(target, np.concatenate(list(_encoder()(picture for _, picture in shown))))

    return made_once(f"frames-{FORMAT}", path, f"{ENCODER.revision[:8]}.npy", write)


@functools.cache
def _encoder() -> Any:
    from vidanswer.media.vision import VisionEncoder  # slow, and stored features need none of it

    return VisionEncoder(ENCODER)

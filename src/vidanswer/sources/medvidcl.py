"""MedVidCL (Gupta, Attal and Demner-Fushman, 2023): labelled videos, and our pool of speech."""

import hashlib
import json
from pathlib import Path

from vidanswer.sources.download import Downloads
from vidanswer.sources.tables import PoolVideo

FILES = {
    "train": "*/MedVidQACL/*/MedVidCL/train.json",  # titles only
    "val": "*/data/text/val.json",
    "test": "*/data/text2/val.json",
}
FIFTHS = ("healthvidqa_test", "tagger_filler", *["healthvidqa_train"] * 3)


def load(downloads: Downloads) -> list[PoolVideo]:
    return [
        video for split, name in FILES.items() for video in read_videos(downloads.one(name), split)
    ]


def read_videos(path: Path, split: str) -> list[PoolVideo]:
    """One split, in the official format."""
    return [
        PoolVideo(
            row["video_id"],
            split,
            row["video_title"],
            (row.get("video_sub_title") or "").strip(),
            row["label"],
            part_of(row["video_id"]),
        )
        for row in json.loads(path.read_bytes())
    ]


def part_of(video_id: str) -> str:
    """What a video may be used for. It depends on the id alone, so no later choice can move it."""
    return FIFTHS[int(hashlib.sha256(video_id.encode()).hexdigest(), 16) % len(FIFTHS)]

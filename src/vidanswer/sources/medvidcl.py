"""MedVidCL (Gupta, Attal and Demner-Fushman, 2023): labelled videos, and our pool of speech."""

import json
from pathlib import Path

from vidanswer.sources.download import Downloads
from vidanswer.sources.parts import part_of
from vidanswer.sources.tables import PoolVideo

FILES = {
    "train": "*/MedVidQACL/*/MedVidCL/train.json",  # titles only
    "val": "*/data/text/val.json",
    "test": "*/data/text2/val.json",
}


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

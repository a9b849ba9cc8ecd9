"""What an unlabelled video may be used for. Its id alone decides, so no choice can move it."""

import hashlib

FIFTHS = ("healthvidqa_test", "tagger_filler", *["healthvidqa_train"] * 3)

SPLITS = ("train", "val", "test")


def part_of(video_id: str) -> str:
    return FIFTHS[int(hashlib.sha256(video_id.encode()).hexdigest(), 16) % len(FIFTHS)]

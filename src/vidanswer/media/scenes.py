"""Paper B's visual streams for a video file: made once, and found again by the file's content."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from PIL.Image import Image
from pydantic import TypeAdapter
from tqdm import tqdm

from vidanswer.cache import made_once
from vidanswer.gated_qa.clips import FRAME_SECONDS, Frame
from vidanswer.media.container import pictures
from vidanswer.schema import Checkpoint

if TYPE_CHECKING:
    from vidanswer.media.detector import Detection

FORMAT = 1
DETECTOR = Checkpoint(
    name="facebook/detr-resnet-50", revision="1d5f47bd3bdd2c4bbfa585418ffe6da5028b4c0b"
)
CAPTIONER = Checkpoint(
    name="HuggingFaceTB/SmolVLM-256M-Instruct", revision="d039ab0d4b9311b617e8ffec1d06c8464364aeb3"
)
# Every one of the top 20 has a feature, but naming an unsure one would say that it is there.
NAMED_SCORE = 0.5
REGIONS = 2  # captioned beside the whole frame
REGION_AREAS = (0.02, 0.7)  # a smaller box is a blur, and a larger one is the frame again
# Frames whose thumbnails differ by no more than this, of 255, in any pixel are described once.
SAME_PICTURE = 6
FRAMES = TypeAdapter(tuple[Frame, ...])


def describe(path: Path, seconds: float) -> tuple[tuple[Frame, ...], NDArray]:
    """The frames, and their objects' features as (frames, 20, 2048)."""

    def write(target: Path) -> None:
        count = int(np.ceil(seconds / FRAME_SECONDS))
        watched = tqdm(_watch(path), f"Watching {path.name}", count, unit="frame", delay=1)
        frames, features = zip(*watched, strict=True)
        np.savez(
            target,
            frames=FRAMES.dump_json(frames).decode(),
            features=np.array(features, np.float16),
        )

    models = f"{DETECTOR.revision[:8]}-{CAPTIONER.revision[:8]}"
    stored = made_once(f"scenes-{FORMAT}", path, f"{models}.npz", write)
    with np.load(stored) as arrays:
        return FRAMES.validate_python(json.loads(str(arrays["frames"]))), arrays["features"]


def salient(found: list["Detection"]) -> list["Detection"]:
    """The largest sure objects, one of each kind."""

    def area(each: "Detection") -> float:
        return (each.box[2] - each.box[0]) * (each.box[3] - each.box[1])

    least, most = REGION_AREAS
    sure = [each for each in found if each.score >= NAMED_SCORE and least <= area(each) <= most]
    largest = {each.phrase: each for each in sorted(sure, key=area)}
    return sorted(largest.values(), key=area, reverse=True)[:REGIONS]


def _watch(path: Path) -> Iterator[tuple[Frame, NDArray]]:
    from vidanswer.media.captioner import Captioner  # slow, and a stored clip needs neither
    from vidanswer.media.detector import Detector

    detect, caption = Detector(DETECTOR), Captioner(CAPTIONER)
    described = None
    for second, image in pictures(path, FRAME_SECONDS):
        thumbnail = np.asarray(image.resize((32, 32)), np.int16)
        if described is None or np.abs(thumbnail - described).max() > SAME_PICTURE:
            described, found = thumbnail, detect(image)
            captions = caption([image, *(_crop(image, each) for each in salient(found))])
        named = [each for each in found if each.score >= NAMED_SCORE]
        phrases, boxes = tuple(e.phrase for e in named), tuple(e.box for e in named)
        frame = Frame(second, phrases, tuple(dict.fromkeys(filter(None, captions))), boxes)
        yield frame, np.stack([each.feature for each in found])


def _crop(image: Image, found: "Detection") -> Image:
    return image.crop(tuple(np.multiply(found.box, image.size * 2)))

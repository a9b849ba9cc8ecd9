"""Small random inputs for paper B's model."""

import zlib

import numpy as np
import torch

from vidanswer.gated_qa.clips import Choice, Clip, Frame, Line, frame_seconds
from vidanswer.gated_qa.inputs import Inputs
from vidanswer.gated_qa.model import GatedQA
from vidanswer.gated_qa.settings import ModelSettings

WIDTH = 12
PAPER = {
    "vectors": "random",
    "streams": ["subtitles", "objects", "captions"],
    "objects": "phrases",
    "hypotheses": "joined",
    "attention": "dual",
    "selection": "gates",
    "frame_losses": ["bbce", "iofsm"],
    "matches": False,
    "width": 8,
    "dropout": 0.0,
}


class RandomVectors:
    """A fixed random vector for each word."""

    def __init__(self, width=WIDTH):
        self.width = width

    def __getitem__(self, text):
        rows = [
            np.random.default_rng(zlib.crc32(word.encode())).normal(size=self.width)
            for word in text.split()
        ]
        return np.array(rows, np.float16).reshape(-1, self.width)


def random_objects(clip):
    rng = np.random.default_rng(len(clip.frames))
    return [rng.normal(size=(rng.integers(0, 4), 300)).astype(np.float32) for _ in clip.frames]


def build(**changes):
    settings = ModelSettings(**PAPER | changes)
    torch.manual_seed(0)
    model = GatedQA(settings, WIDTH)
    model.standardise([torch.randn(50, WIDTH) * 2 + 1])
    return model, Inputs(settings, RandomVectors(), random_objects)


def random_clip(seed, seconds=15, lines=4, questions=2):
    rng = np.random.default_rng(seed)

    def text(most):
        return " ".join(f"w{word}" for word in rng.choice(500, rng.integers(1, most + 1), False))

    frames = tuple(
        Frame(second, tuple(text(2) for _ in range(rng.integers(0, 4))), (text(6), text(3)))
        for second in frame_seconds(seconds)
    )
    said = tuple(Line(t, t + 1, text(9)) for t in np.sort(rng.uniform(0, seconds, lines)))
    asked = [
        Choice(
            f"{seed}-{i}", f"c{seed}", text(8), tuple(text(5) for _ in range(5)), i % 5, ((2, 7),)
        )
        for i in range(questions)
    ]
    return Clip(f"c{seed}", f"c{seed}", seconds, frames, said), asked

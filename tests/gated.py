"""Small inputs for paper B's model and its readers."""

import json
import zlib

import numpy as np
import torch

from vidanswer.gated_qa.clips import Choice, Clip, Frame, Line, frame_seconds
from vidanswer.gated_qa.inputs import Inputs
from vidanswer.gated_qa.model import GatedQA
from vidanswer.gated_qa.settings import ModelSettings

WIDTH = 12
PAPER = {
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
    return model.eval(), Inputs(settings, RandomVectors(), random_objects)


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


def write_tvqa(folder):
    """A few clips in the formats of the official TVQA release, and of paper B's inputs."""
    (folder / "objects").mkdir(parents=True)
    rng, subtitles, captions, qid = np.random.default_rng(0), [], {}, 0
    sizes = {("train", "train"): 20, ("val", "valid"): 2, ("test_public", "test"): 1}
    for (split, their_name), count in sizes.items():
        rows, indices = [], {}
        for i in range(count):
            qid += 1
            name = f"castle_s01e{qid:02}_seg02_clip_00"
            row = {"qid": qid, "q": "What is held? ", "vid_name": name, "show_name": "Castle"}
            row |= {
                f"a{k}": thing for k, thing in enumerate(["a pad", "ice", "tape", "a cup", "gauze"])
            }
            row["ts"] = "NaN-NaN" if i == 1 else "1.5-4.2"
            rows.append(row if split == "test_public" else row | {"answer_idx": qid % 5})
            indices[name] = {"indices": [1, 7, 13]}
            captions[name] = [
                {"frame_num": n, "captions": [f"frame {n}", "a hand"]} for n in (1, 7, 13)
            ]
            subtitles.append(
                {"vid_name": name, "sub": [{"start": 1, "end": 3, "text": "Hold the ice."}]}
            )
            np.save(folder / "objects" / f"{name}.npy", rng.random((3, 4, 300), np.float32))
        (folder / f"tvqa_{split}.jsonl").write_text("\n".join(map(json.dumps, rows)))
        (folder / f"indicesDict{their_name}.json").write_text(json.dumps(indices))
    (folder / "densecap_dict_new.json").write_text(json.dumps(captions))
    (folder / "tvqa_preprocessed_subtitles.jsonl").write_text("\n".join(map(json.dumps, subtitles)))
    return folder

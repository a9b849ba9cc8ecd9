"""Model-written clips of no real video, with all three streams, told scene by scene."""

import json

from vidanswer.gated_qa.clips import Choice, Clip, ClipSet, Frame, Line, frame_seconds
from vidanswer.sample import FOLDER


def load() -> ClipSet:
    clips, questions = {}, []
    for name, told in json.loads((FOLDER / "clips.json").read_bytes()).items():
        seconds = told["scenes"][-1]["until"]
        frames = []
        for second in frame_seconds(seconds):
            scene = next(scene for scene in told["scenes"] if second < scene["until"])
            phrases, boxes = tuple(scene["objects"]), tuple(map(tuple, scene["objects"].values()))
            frames.append(Frame(second, phrases, tuple(scene["captions"]), boxes))
        lines = tuple(Line(*line) for line in told["lines"])
        clips[name] = Clip(name, name, seconds, tuple(frames), lines)
        for number, asked in enumerate(told["questions"]):
            text, kind = asked["question"], asked["question"].split()[0].lower()
            about = (asked["answer"], (tuple(asked["span"]),), kind, told["show"])
            questions.append(
                Choice(f"{name}_{number}", name, text, tuple(asked["options"]), *about)
            )
    return ClipSet(clips, questions)

"""NExT-GQA validation (Xiao et al., 2024), with its frames as two captioners described them."""

import csv
import json
import tarfile

from vidanswer.gated_qa.clips import Choice, Clip, ClipSet, Frame, Line, frame_seconds
from vidanswer.sources.download import Downloads

NARRATIONS = "final_results_mop_vqa_nextqa/mop_nextqa.json"
KINDS = {"CW": "why", "CH": "how", "TN": "before or after", "TP": "before or after", "TC": "when"}


def load(downloads: Downloads) -> ClipSet:
    """There is no speech, so the second captioner's narration stands in the subtitles' place."""
    with downloads.one("*/nextgqa/val.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    gold, captions, objects = (
        json.loads(downloads.one(pattern).read_bytes())
        for pattern in ("*/gsub_val.json", "*/action_captions_*", "*/object_detections_*")
    )
    with tarfile.open(downloads.one("*/final_results_mop_vqa_nextqa.tar.gz")) as archive:
        member = archive.extractfile(NARRATIONS)
        assert member is not None
        # Its records also hold the answers.
        narrations = {key: row["narration"] for key, row in json.load(member)["data"].items()}

    clips, questions = {}, []
    for row in rows:
        video, key = row["video_id"], f"{row['video_id']}_{row['qid']}"
        if video not in clips:
            seconds = gold[video]["duration"]
            frames = tuple(
                Frame(t, tuple(objects[video][int(t)]), (captions[video][int(t)],))
                for t in frame_seconds(seconds)
            )
            clips[video] = Clip(video, video, seconds, frames, read_narration(narrations[key]))
        options = tuple(row[f"a{i}"] for i in range(5))
        times = tuple(map(tuple, gold[video]["location"][row["qid"]]))
        answer = options.index(row["answer"])
        questions.append(
            Choice(key, video, row["question"], options, answer, times, KINDS[row["type"]])
        )
    return ClipSet(clips, questions)


def read_narration(narration: str) -> tuple[Line, ...]:
    """Lines of `<second>: <text>`, most of them with two full stops."""
    parts = (line.partition(": ") for line in narration.splitlines())
    return tuple(Line(float(t), float(t), f"{text.rstrip('. ')}.") for t, _, text in parts)

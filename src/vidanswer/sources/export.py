"""A split as ordinary files, for `vidanswer predict` and `score`, or for any other system."""

import json
from pathlib import Path

from vidanswer.captions.write import to_vtt
from vidanswer.sources.tables import Tables


def export(tables: Tables, split: str, folder: Path) -> None:
    """Write `captions/`, the captioned questions as `<split>.json`, and `<split>_all.json`."""
    (folder / "captions").mkdir(parents=True, exist_ok=True)
    for video in {question.video_id for question in tables.captioned(split)}:
        text = to_vtt(tables.transcripts[video])
        (folder / "captions" / f"{video}.vtt").write_text(text, "utf-8", newline="\n")
    for name, questions in {
        split: tables.captioned(split),
        f"{split}_all": tables.split(split),
    }.items():
        rows = [
            {
                "sample_id": question.sample_id,
                "question": question.text,
                "answer_start_second": question.start,
                "answer_end_second": question.end,
                "video_length": question.video_seconds,
                "video_id": question.video_id,
            }
            for question in questions
        ]
        (folder / f"{name}.json").write_text(json.dumps(rows, indent=1) + "\n", newline="\n")

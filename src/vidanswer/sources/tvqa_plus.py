"""TVQA+ validation (Lei et al., 2020), with subtitles cut from StoryVideoQA's whole episodes."""

import json
import re
from collections import defaultdict
from pathlib import Path

import openpyxl

from vidanswer.gated_qa.clips import Choice, Clip, ClipSet, Frame, Line, frame_seconds
from vidanswer.sources.download import Downloads
from vidanswer.sources.tvqa import episode_of, question_word

# No clip holds the title music, which plays between an episode's two segments. Fitted by matching
# the questions' words to their gold spans, without the answers.
TITLE_SECONDS = 17


def load(downloads: Downloads) -> ClipSet:
    """The questions whose episode has a workbook. `bbox` gives answers away, and is never read."""
    rows = json.loads(downloads.one("*/tvqa_plus_val.json").read_bytes())
    splits = json.loads(downloads.one("*/tvr_video2dur_idx.json").read_bytes()).values()
    seconds = {name: entry[0] for split in splits for name, entry in split.items()}
    workbooks = {path.stem.split("-")[1].lower(): path for path in downloads.all("*.xlsx")}
    rows = [row for row in rows if episode_of(row["vid_name"]) in workbooks]
    names = sorted({row["vid_name"] for row in rows})
    scripts = {episode: read_script(workbooks[episode]) for episode in set(map(episode_of, names))}
    starts = clip_starts(seconds)
    clips = {n: cut(n, scripts[episode_of(n)], starts[n], seconds[n]) for n in names}
    questions = [
        Choice(
            str(row["qid"]),
            row["vid_name"],
            row["q"].strip(),
            tuple(row[f"a{i}"].strip() for i in range(5)),
            int(row["answer_idx"]),
            (tuple(row["ts"]),),
            question_word(row["q"]),
            f"season {int(row['vid_name'][1:3])}",
        )
        for row in rows
    ]
    return ClipSet(clips, questions)


def clip_starts(seconds: dict[str, float]) -> dict[str, float]:
    """When each clip starts in its episode: after the earlier ones, and the title music."""
    elapsed: dict[str, float] = defaultdict(float)
    starts = {}
    for name in sorted(seconds):
        starts[name] = elapsed[episode_of(name)] + TITLE_SECONDS * ("_seg02" in name)
        elapsed[episode_of(name)] += seconds[name]
    return starts


def read_script(path: Path) -> list[Line]:
    """An episode's subtitles. A repeated row counts once, with the last speaker given for it."""
    workbook = openpyxl.load_workbook(path, read_only=True)
    header, *values = workbook["results_human"].values
    workbook.close()
    speakers = {}
    for row in (dict(zip(header, cells, strict=False)) for cells in values):
        if row.get("start_time") and row.get("end_time") and row.get("dialog"):
            said = (_seconds(row["start_time"]), _seconds(row["end_time"]), str(row["dialog"]))
            speakers[said] = re.sub(r"\(.*", "", str(row.get("characters") or "")).strip(" :")
    return [
        Line(start, end, " ".join(f"{name}: {text}".removeprefix(": ").split()))
        for (start, end, text), name in sorted(speakers.items())
    ]


def cut(name: str, script: list[Line], start: float, seconds: float) -> Clip:
    lines = tuple(
        Line(round(line.start - start, 3), round(line.end - start, 3), line.text)
        for line in script
        if line.end > start and line.start < start + seconds
    )
    return Clip(name, episode_of(name), seconds, tuple(map(Frame, frame_seconds(seconds))), lines)


def _seconds(clock: object) -> float:
    hours, minutes, seconds = map(float, str(clock).replace(",", ".").split(":"))
    return 3600 * hours + 60 * minutes + seconds

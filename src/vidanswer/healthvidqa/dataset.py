"""A generated data set: its splits in MedVidQA's format, its statistics and its card."""

import json
import zlib
from collections import Counter
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Literal, NamedTuple

from vidanswer.sources.parts import SPLITS, part_of

Tagger = Literal["crf", "prompt"]
NAMES = {"crf": "HealthVidQA-CRF", "prompt": "HealthVidQA-Prompt"}
CARD = """# {name}

Questions about videos, each with the span that answers it. **Models wrote every question and chose
every span, and no person has checked them.** They are training data, and not medical advice.

| | |
|---|---|
{statistics}

## Format

`train.json`, `val.json` and `test.json` are in MedVidQA's format. A hash of the id puts a video in
one split: 70%, 10% and 20% of them. `video_length` is when the speech ends.

## How it was made

`vidanswer` follows section 3 of Gupta, Attal and Demner-Fushman, "Towards Answering Health-related
Questions from Medical Videos". A classifier keeps the medical instructional videos, a splitter cuts
their speech into sentences, a tagger ({tagger}) marks the runs that are answers, and a generator
writes a question for each. They learned from MedVidQA and MedVidCL (the same authors, 2023), and
MedVidQA's validation and test videos are left out. Only speech is read, in English: a step that is
shown in silence is missed. The videos and their speech remain their makers'.

{source}
"""


class Triplet(NamedTuple):
    question: str
    start: float
    end: float


class Found(NamedTuple):
    """What the pipeline made of one video."""

    video_id: str
    seconds: float
    selected: bool
    triplets: list[Triplet]

    @classmethod
    def from_lists(cls, stored: list) -> "Found":
        """As JSON gives it back."""
        video_id, seconds, selected, triplets = stored
        return cls(video_id, seconds, selected, [Triplet(*each) for each in triplets])


def split_of(video_id: str) -> str:
    if part_of(video_id) == "healthvidqa_test":
        return "test"
    return "train" if zlib.crc32(video_id.encode()) % 8 else "val"


def write_dataset(
    videos: Iterable[Found], folder: Path, tagger: Tagger, source: str
) -> dict[str, Any]:
    """One video at a time; each file appears whole or not at all. Returns the statistics."""
    folder.mkdir(parents=True, exist_ok=True)
    count: Counter[str] = Counter()
    question_words: Counter[int] = Counter()
    seconds = 0.0
    with ExitStack() as stack:
        files = {s: stack.enter_context((folder / f"{s}.partial").open("w")) for s in SPLITS}
        for video in videos:
            split = split_of(video.video_id)
            count.update(read=1, selected=video.selected, used=bool(video.triplets))
            for triplet in video.triplets:
                row = _row(count["triplets"] + 1, video, triplet)
                files[split].write((",\n" if count[split] else "[\n") + json.dumps(row))
                count.update([split, "triplets"])
                question_words[len(triplet.question.split())] += 1
                seconds += triplet.end - triplet.start
        for split, file in files.items():
            file.write("\n]\n" if count[split] else "[]\n")
    for split in SPLITS:
        (folder / f"{split}.partial").replace(folder / f"{split}.json")

    triplets = max(count["triplets"], 1)
    statistics = {
        "Videos read": count["read"],
        "Videos selected": count["selected"],
        "Videos with triplets": count["used"],
        "Triplets": count["triplets"],
        **{f"Triplets, {split}": count[split] for split in SPLITS},
        "Answers a video": round(count["triplets"] / max(count["used"], 1), 2),
        "Seconds an answer": round(seconds / triplets, 2),
        "Words a question": round(sum(n * k for n, k in question_words.items()) / triplets, 2),
        "Words, shortest question": min(question_words, default=0),
        "Words, longest question": max(question_words, default=0),
    }
    rows = "\n".join(f"| {name} | {value:,} |" for name, value in statistics.items())
    card = CARD.format(name=NAMES[tagger], statistics=rows, tagger=tagger, source=source)
    (folder / "README.md").write_text(card, "utf-8")
    return statistics


def _row(sample_id: int, video: Found, triplet: Triplet) -> dict[str, Any]:
    return {
        "sample_id": sample_id,
        "question": triplet.question,
        "answer_start_second": round(triplet.start, 2),
        "answer_end_second": round(triplet.end, 2),
        "video_length": round(video.seconds, 2),
        "video_id": video.video_id,
    }

"""MedVidQA (Gupta, Attal and Demner-Fushman, 2023), with the transcripts that are public.

The official release has no transcripts. Other projects have published complete captions for the
test split, Whisper text for most of validation, and only the words inside each answer for train.
"""

import csv
import io
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from vidanswer.captions.cues import Cue, to_transcript
from vidanswer.sources.download import Downloads
from vidanswer.sources.parts import SPLITS
from vidanswer.sources.tables import Question
from vidanswer.transcript import Transcript, Word

MIN_WHISPER_COVERAGE = 0.9
# A spreadsheet took this id for a formula.
MANGLED_IDS = {"#NAME?": "-Zx3pWhMBjw"}
# `'(3.33, 8.98)': 'text`. The closing quote is unreliable, so a cue runs up to the next key.
CUE_KEY = re.compile(r"'\(([\d.]+), ([\d.]+)\)':\s*['\"]")


def load_questions(downloads: Downloads, with_answer_texts: bool) -> list[Question]:
    texts = read_answer_texts(downloads.one("*/results/train_set.csv")) if with_answer_texts else {}
    return [
        question
        for split in SPLITS
        for question in read_questions(downloads.one(f"*/MedVidQA/{split}.json"), split, texts)
    ]


def load_transcripts(downloads: Downloads, questions: list[Question]) -> dict[str, Transcript]:
    """A transcript for each validation or test video that has a complete public one."""
    val_videos = {q.video_id for q in questions if q.split == "val"}
    whisper = read_whisper_logs(downloads.all("*/vqa-videorag/*/results/*"))
    test_cues = read_test_cues(downloads.one("*/test_merged_clean.csv"))
    return {
        **{video: transcript for video, transcript in whisper.items() if video in val_videos},
        **{video: to_transcript(video, cues) for video, cues in test_cues.items()},
    }


def read_questions(path: Path, split: str, answer_texts: dict[int, str]) -> list[Question]:
    """One split's annotations, in the official format."""
    return [
        Question(
            row["sample_id"],
            split,
            row["video_id"],
            float(row["video_length"]),
            row["question"].strip(),
            float(row["answer_start_second"]),
            float(row["answer_end_second"]),
            answer_texts.get(row["sample_id"], ""),
        )
        for row in json.loads(path.read_bytes())
    ]


def read_answer_texts(path: Path) -> dict[int, str]:
    """The words inside each training answer, where there are at least three."""
    texts = {int(row["sample_id"]): row["transcript"].split() for row in _rows(path)}
    return {key: " ".join(words) for key, words in texts.items() if len(words) >= 3}


def read_test_cues(path: Path) -> dict[str, list[Cue]]:
    """Each test video's YouTube captions, without the cues that strayed in from other videos."""
    videos = {MANGLED_IDS.get(row["video_id"], row["video_id"]): row for row in _rows(path)}
    return {
        video: cues_that_spell(row["subtitles"], _parse_cues(row["subtitle_timestamps"]))
        for video, row in videos.items()
    }


def cues_that_spell(text: str, cues: list[Cue]) -> list[Cue]:
    """The chain of cues, in order of time, that spells the most of `text`."""
    target = _letters(text)
    places = sorted(
        (match.start(), match.start() + len(letters), cue)
        for cue in cues
        if (letters := _letters(cue.text))
        for match in re.finditer(f"(?={letters})", target)
    )
    stops = np.array([stop for _, stop, _ in places])
    starts = np.array([cue.start for _, _, cue in places])
    ends = np.array([cue.end for _, _, cue in places])
    spelled, before = np.zeros(len(places)), np.full(len(places), -1)
    for i, (first, stop, cue) in enumerate(places):
        spelled[i] = stop - first
        fits = np.flatnonzero((stops[:i] <= first) & (starts[:i] < cue.start))
        if len(fits):
            # Of two cues with the same words, the true one meets its neighbours in time.
            totals = spelled[fits] + 0.01 / (1 + np.abs(cue.start - ends[fits]))
            before[i] = fits[totals.argmax()]
            spelled[i] += totals.max()
    chain, i = [], int(spelled.argmax()) if places else -1
    while i >= 0:
        chain.append(places[i][2])
        i = before[i]
    return chain[::-1]


def read_whisper_logs(paths: list[Path]) -> dict[str, Transcript]:
    """Transcripts pieced together from the windows that a retrieval system logged."""
    found: dict[str, dict[int, Word]] = defaultdict(dict)
    totals: dict[str, int] = {}
    for path in paths:
        for video, window in _windows(json.loads(path.read_bytes())):
            texts, info = window["text"].split(), window.get("window_info")
            intervals = window.get("all_timestamps")
            if info and intervals and len(texts) == info["end_token"] - info["start_token"]:
                totals[video] = info["total_tokens"]
                for position, word in enumerate(_over(texts, intervals), info["start_token"]):
                    found[video].setdefault(position, word)
    return {
        video: Transcript(video, _in_order([words[position] for position in sorted(words)]))
        for video, words in found.items()
        if len(words) >= MIN_WHISPER_COVERAGE * totals[video]
    }


def _rows(path: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(io.StringIO(path.read_text("utf-8", errors="ignore"))))


def _parse_cues(listing: str) -> list[Cue]:
    parts = CUE_KEY.split(listing)[1:]
    return [
        Cue(float(start), float(end), text.rstrip(" ,}").rstrip("'\"").replace("\\'", "'").strip())
        for start, end, text in zip(parts[::3], parts[1::3], parts[2::3], strict=True)
    ]


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))


def _windows(node: Any) -> Iterator[tuple[str, dict[str, Any]]]:
    if isinstance(node, dict):
        if node.get("video_id") and node.get("text_evidence"):
            yield node["video_id"], node["text_evidence"]
        node = list(node.values())
    if isinstance(node, list):
        for child in node:
            yield from _windows(child)


def _over(texts: list[str], intervals: list[list[float]]) -> list[Word]:
    """Spread words evenly over intervals of speech, skipping the silences between them."""
    edges = np.array(sorted(intervals))  # (intervals, 2)
    speech = np.cumsum(edges[:, 1] - edges[:, 0])
    heard = np.stack([np.r_[0, speech[:-1]], speech], axis=1)  # the seconds of speech at each edge
    seconds = np.interp(np.linspace(0, speech[-1], len(texts) + 1), heard.ravel(), edges.ravel())
    return [Word(text, seconds[i], seconds[i + 1]) for i, text in enumerate(texts)]


def _in_order(words: list[Word]) -> tuple[Word, ...]:
    """Windows that overlap disagree a little about time. Keep the words' order; sort the times."""
    edges = np.sort([word.start for word in words] + [words[-1].end]).round(3).tolist()
    return tuple(Word(word.text, edges[i], edges[i + 1]) for i, word in enumerate(words))

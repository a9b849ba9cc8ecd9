"""What each model of the pipeline learns from and is judged on, taken from the tables."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from vidanswer.captions import CaptionFolder
from vidanswer.captions.cues import Cue, to_transcript
from vidanswer.errors import InputError
from vidanswer.healthvidqa.generator import Pair
from vidanswer.healthvidqa.splitter import Sentences, sentences_of
from vidanswer.localize.rebuild import Rebuilder
from vidanswer.localize.settings import RebuildSettings
from vidanswer.localize.units import plain
from vidanswer.media.feature_files import FeatureFolder
from vidanswer.records import Answered, read_records
from vidanswer.sources.parts import SPLITS
from vidanswer.sources.tables import INSTRUCTIONAL, PoolVideo, Question, Tables
from vidanswer.transcript import Span, Transcript


def pool_speech(tables: Tables, captions: Path) -> list[tuple[PoolVideo, Transcript]]:
    """The pool's videos whose speech is known: from the user's captions, or timed by a rate.

    MedVidCL's training split has only titles. In its other splits, an empty transcript counts.
    """
    folder = CaptionFolder(captions)
    return [
        (video, folder.read(video.video_id) if video.video_id in folder else _timed(video))
        for video in tables.pool
        if video.split != "train" or video.text or video.video_id in folder
    ]


def never_tagged(tables: Tables) -> set[str]:
    """MedVidQA's validation and test videos, and the taggers' own filler."""
    held_out = {question.video_id for question in tables.questions if question.split != "train"}
    return held_out | {v.video_id for v in tables.pool if v.text and v.part == "tagger_filler"}


def punctuated(tables: Tables) -> dict[str, dict[str, Sentences]]:
    """By split and video. The pool joins training, but HealthVidQA's test videos join test."""
    split_of = {question.video_id: question.split for question in tables.questions}
    videos = [(split_of[video], transcript) for video, transcript in tables.transcripts.items()]
    videos += [
        ("test" if v.part == "healthvidqa_test" else "train", _timed(v)) for v in tables.pool
    ]
    found: dict[str, dict[str, Sentences]] = {split: {} for split in SPLITS}
    for split, transcript in videos:
        if sentences := sentences_of(transcript):
            found[split][transcript.video] = sentences
    return found


def answered_videos(
    tables: Tables, split: str, settings: RebuildSettings
) -> Iterator[tuple[Transcript, list[Span]]]:
    """Each video with all its answers. A training video with no transcript is rebuilt, once."""
    asked = defaultdict(list)
    for question in tables.split(split):
        if question.video_id in tables.transcripts or (
            split == "train" and plain(question.answer_text)
        ):
            asked[question.video_id].append(question)
    partial = [q for video in asked if video not in tables.transcripts for q in asked[video]]
    filler = [
        v.text
        for v in tables.pool
        if v.text and (v.label, v.part) == (INSTRUCTIONAL, "tagger_filler")
    ]
    rebuilder, rng = Rebuilder(partial, filler, settings), np.random.default_rng(0)
    for video, questions in sorted(asked.items()):
        transcript = tables.transcripts.get(video) or rebuilder.draw(video, rng)
        yield transcript, [question.answer for question in questions]


def own_videos(questions: Path, captions: Path) -> Iterator[tuple[Transcript, list[Span]]]:
    """The same for a folder of files in MedVidQA's format, with captions of the user's."""
    answers, folder = defaultdict(list), CaptionFolder(captions)
    for path in sorted(questions.glob("*.json")):
        for record in read_records(path, Answered, "answers"):
            if not record.video_id:
                raise InputError(f"{path}: sample_id {record.key} has no video_id")
            answers[record.video_id].append(record.span)
    return ((folder.read(video), spans) for video, spans in answers.items())


def question_pairs(
    tables: Tables, split: str, features: FeatureFolder | None = None
) -> list[tuple[Question, Pair]]:
    """Each question whose answer's words are known; with `features`, its frames too."""
    pairs = []
    for question in tables.split(split) if split == "train" else tables.captioned(split):
        transcript = tables.transcripts.get(question.video_id)
        text = plain(transcript.text(question.answer) if transcript else question.answer_text)
        if text or split != "train":
            frames = (
                None if features is None else features.during(question.video_id, question.answer)
            )
            pairs.append((question, Pair(text, question.text, frames)))
    return pairs


def _timed(video: PoolVideo) -> Transcript:
    return to_transcript(video.video_id, [Cue(0, None, video.text)])

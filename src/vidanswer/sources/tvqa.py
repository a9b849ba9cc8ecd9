"""The official TVQA release (Lei et al., 2018) and paper B's inputs, from the user's folder."""

import json
import math
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, Field, TypeAdapter, ValidationError

from vidanswer.captions.cues import MARKUP
from vidanswer.captions.formats import parse_cues
from vidanswer.errors import InputError
from vidanswer.gated_qa.clips import FRAME_SECONDS, UNSCORED, Choice, Clip, ClipSet, Frame, Line
from vidanswer.schema import first_problem
from vidanswer.text import read_text

SUBTITLES = "tvqa_preprocessed_subtitles.jsonl"
RELEASED_FRAMES_A_SECOND = 3
# The official validation set is scored, and a twentieth of the training episodes stops training.
SCORED, STOPPING, TRAINING = 0, 1, 2
# A clip may have no dialogue. More such clips than this mean that the subtitles are broken.
MAX_SILENT_SHARE = 0.05

T = TypeVar("T")


def _times(value: Any) -> Any:
    if isinstance(value, str) and "-" in value:
        return value.split("-")
    return value if isinstance(value, list) else (math.nan, math.nan)


class _Row(BaseModel):
    qid: int
    q: str
    a0: str
    a1: str
    a2: str
    a3: str
    a4: str
    answer_idx: Annotated[int, Field(ge=0, le=4)] | None = None
    ts: Annotated[tuple[float, float], BeforeValidator(_times)]
    vid_name: str
    show_name: str


class _Subtitles(BaseModel):
    vid_name: str
    sub: tuple[Line, ...]


class _Sampled(BaseModel):
    indices: Annotated[list[int], Field(min_length=1)]  # of frames, from 1


class _Described(BaseModel):
    frame_num: int
    captions: tuple[str, ...]


def load(folder: Path) -> ClipSet:
    """Every split. Object features stay in `objects/`, and are mapped when they are read."""
    questions = [
        question
        for split in ("train", "val", "test_public")
        for question in read_questions(folder / f"tvqa_{split}.jsonl", split)
    ]
    names = sorted({question.clip_id for question in questions})
    subtitles = _subtitles(folder, names)
    sampled: dict[str, _Sampled] = {}
    for split in ("train", "valid", "test"):
        sampled |= _json(folder / f"indicesDict{split}.json", dict[str, _Sampled])
    dense = _json(folder / "densecap_dict_new.json", dict[str, list[_Described]])
    clips = {}
    for name in names:
        if name not in sampled:
            raise InputError(f"{folder}: no indicesDict file lists the frames of {name}")
        if not dense.get(name):
            raise InputError(f"{folder / 'densecap_dict_new.json'}: no captions for {name}")
        frames = tuple(_frame(index, dense[name]) for index in sampled[name].indices)
        seconds = frames[-1].second + FRAME_SECONDS
        clips[name] = Clip(name, episode_of(name), seconds, frames, subtitles[name])
    return ClipSet(clips, questions)


def read_questions(path: Path, split: str) -> list[Choice]:
    questions = []
    for row in _json_lines(path, _Row):
        if row.answer_idx is None and split != "test_public":
            raise InputError(f"{path}: question {row.qid} has no answer_idx")
        stops = zlib.crc32(episode_of(row.vid_name).encode()) % 20 == 0
        fold = {"train": STOPPING if stops else TRAINING, "val": SCORED}.get(split, UNSCORED)
        options = tuple(option.strip() for option in (row.a0, row.a1, row.a2, row.a3, row.a4))
        about = (row.answer_idx, (row.ts,), question_word(row.q), row.show_name, fold)
        questions.append(Choice(str(row.qid), row.vid_name, row.q.strip(), options, *about))
    if not questions:
        raise InputError(f"{path}: there are no questions in it")
    return questions


def episode_of(clip_id: str) -> str:
    return clip_id.partition("_seg")[0]


def question_word(question: str) -> str:
    found = re.search(r"\b(what|who|where|why|how)\b", question.lower())
    return found[1] if found else "other"


def _frame(index: int, described: list[_Described]) -> Frame:
    nearest = min(described, key=lambda entry: abs(entry.frame_num - index))
    return Frame((index - 1) / RELEASED_FRAMES_A_SECOND, captions=nearest.captions)


def _subtitles(folder: Path, names: list[str]) -> dict[str, tuple[Line, ...]]:
    path = folder / SUBTITLES
    if not path.exists():
        return {name: _srt(folder / "subtitles" / f"{name}.srt") for name in names}
    found = {row.vid_name: row.sub for row in _json_lines(path, _Subtitles)}
    if missing := [name for name in names if name not in found]:
        raise InputError(f"{path}: no subtitles for {len(missing)} clips, such as {missing[0]}")
    silent = [name for name in names if not any(line.text.strip() for line in found[name])]
    if len(silent) > MAX_SILENT_SHARE * len(names):
        raise InputError(f"{path}: {len(silent)} clips have empty subtitles, such as {silent[0]}")
    return found


def _srt(path: Path) -> tuple[Line, ...]:
    """Whole cues, since a speaker's name in brackets is worth keeping here."""
    text = read_text(path)
    try:
        cues = parse_cues(text)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    lines = [
        Line(c.start, c.end or c.start, " ".join(MARKUP.sub("", c.text).split())) for c in cues
    ]
    if not any(line.text for line in lines):
        raise InputError(f"{path}: there are no subtitles in it")
    return tuple(line for line in lines if line.text)


def _json(path: Path, kind: type[T]) -> T:
    return _parsed(_bytes(path), TypeAdapter(kind), str(path))


def _json_lines(path: Path, kind: type[T]) -> Iterator[T]:
    adapter = TypeAdapter(kind)
    for number, line in enumerate(_bytes(path).splitlines(), 1):
        if line.strip():
            yield _parsed(line, adapter, f"{path}: line {number}")


def _bytes(path: Path) -> bytes:
    """Not `read_text`, whose limit the dense captions pass."""
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def _parsed(content: bytes, adapter: TypeAdapter[T], where: str) -> T:
    try:
        return adapter.validate_python(json.loads(content))
    except ValidationError as error:
        raise InputError(f"{where}: {first_problem(error)}") from None
    except ValueError as error:
        raise InputError(f"{where}: not valid JSON in UTF-8: {error}") from None

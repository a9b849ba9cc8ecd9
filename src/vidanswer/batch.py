"""Answering a file of questions from a folder of captions. One bad input does not stop the rest."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from os import PathLike
from typing import TYPE_CHECKING, Any

from tqdm import tqdm

import vidanswer
from vidanswer.captions import CaptionFolder
from vidanswer.errors import InputError
from vidanswer.records import Asked, Query, R, Source, read_questions
from vidanswer.transcript import Span

if TYPE_CHECKING:
    from vidanswer.localize.localizer import Localizer

Row = dict[str, Any]


@dataclass
class Predictions:
    rows: list[Row] = field(default_factory=list)  # in the questions' order
    problems: list[str] = field(default_factory=list)  # a line for each question or file left out


def predict(
    questions: Source, captions: str | PathLike[str], localizer: "Localizer | None" = None
) -> Predictions:
    """The best span in each question's own video, however unsure, in the MVAL task's format."""
    asked = read_questions(questions, Asked, "questions")
    folder = CaptionFolder(captions)
    if not any(row.video_id in folder for row in asked):
        raise InputError(
            f"{captions}: no caption file for any of the videos (such as {asked[0].video_id}.vtt)"
        )
    model, read = localizer or vidanswer.Localizer.load(), lru_cache(maxsize=16)(folder.read)

    def answer(row: Asked) -> Row:
        span = model.locate(read(row.video_id), row.question, row.video_length or math.inf)
        return {"sample_id": row.sample_id, **_seconds(span)}

    return _each(asked, answer)


def predict_corpus(
    questions: Source,
    captions: str | PathLike[str],
    localizer: "Localizer | None" = None,
    videos: int = 10,
) -> Predictions:
    """The best `videos` in the folder for each question, each with its span, in TREC's format."""
    asked = read_questions(questions, Query, "questions")
    library = vidanswer.Library(captions)
    model = localizer or vidanswer.Localizer.load()

    def answer(row: Query) -> Row:
        found = [
            {"video_id": moment.video, "relevant_score": moment.score, **_seconds(moment.span)}
            for moment in library.moments(model, row.question, videos, each=1, always=True)
        ]
        return {"question_id": row.sample_id, "relevant_videos": found}

    done = _each(asked, answer)
    done.problems += [f"Left out {problem}" for problem in library.unreadable]
    return done


def _each(questions: Sequence[R], answer: Callable[[R], Row]) -> Predictions:
    done = Predictions()
    for question in tqdm(questions, unit="question", leave=False, disable=None):
        try:
            done.rows.append(answer(question))
        except InputError as error:
            done.problems.append(f"No prediction for {question.key}: {error}")
    return done


def _seconds(span: Span) -> Row:
    return {"answer_start_second": span.start, "answer_end_second": span.end}

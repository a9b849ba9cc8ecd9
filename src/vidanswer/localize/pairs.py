"""Questions paired with videos that answer them, and with videos that do not."""

from collections.abc import Iterator

import numpy as np
from pydantic import NonNegativeInt, PositiveFloat, PositiveInt
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from vidanswer.localize.units import plain
from vidanswer.schema import Section
from vidanswer.sources.tables import Question


class AnswerabilitySettings(Section):
    seed: NonNegativeInt
    unrelated_videos: PositiveInt
    regularisation: PositiveFloat


def pairs(
    questions: list[Question], settings: AnswerabilitySettings
) -> Iterator[tuple[Question, str]]:
    """Each question with its own video, then with others drawn from the same questions' videos.

    A video may well answer a question if one of its own has half of its content words, so it is
    not drawn.
    """
    rng = np.random.default_rng(settings.seed)
    content = {q: set(plain(q.text).split()) - ENGLISH_STOP_WORDS for q in questions}
    for question, words in content.items():
        related = {q.video_id for q in questions if 2 * len(words & content[q]) >= len(words)}
        others = rng.permutation(sorted({q.video_id for q in questions} - related)).tolist()
        for video in (question.video_id, *others[: settings.unrelated_videos]):
            yield question, video

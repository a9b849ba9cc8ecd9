"""The row that every localizer writes for each question, so that one table can compare them."""

from typing import Any

from vidanswer.sources.tables import Question
from vidanswer.transcript import Span


def result(question: Question, predicted: Span, **more: Any) -> dict[str, Any]:
    """The prediction, cut to the video, beside the raw gold seconds."""
    predicted = predicted.within(question.video_seconds)
    return {
        "sample_id": question.sample_id,
        "split": question.split,
        "video_id": question.video_id,
        "video_seconds": question.video_seconds,
        "gold_start": question.start,
        "gold_end": question.end,
        "start": predicted.start,
        "end": predicted.end,
        "iou": predicted.iou(question.answer),
        **more,
    }

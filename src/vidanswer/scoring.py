"""Scoring a file of predictions against the gold answers."""

from dataclasses import dataclass

from vidanswer.metrics import Estimate, localization_scores
from vidanswer.records import Answered, Source, read_questions, read_records, repeated


@dataclass(frozen=True)
class Report:
    """Percent scores over every gold question, and the ids that did not pair up."""

    scores: dict[str, Estimate]
    missing: list[str]  # gold questions with no prediction; each scores 0
    duplicate: list[str]  # predicted more than once; the first prediction counts
    unknown: list[str]  # predicted, but not among the gold questions


def score(predictions: Source, gold: Source) -> Report:
    """R@1 at IoU 0.3, 0.5 and 0.7, and mIoU, with 95% intervals.

    Videos are resampled for the intervals; a gold row without a `video_id` is its own video.
    """
    predicted = read_records(predictions, Answered, "predictions")
    answers = {row.key: row for row in read_questions(gold, Answered, "gold")}
    first = {row.key: row.span for row in reversed(predicted)}
    ious = [first[key].iou(row.span) if key in first else 0.0 for key, row in answers.items()]
    return Report(
        localization_scores(ious, [row.video_id or key for key, row in answers.items()]),
        missing=[key for key in answers if key not in first],
        duplicate=repeated(predicted),
        unknown=[key for key in reversed(first) if key not in answers],
    )

"""One row for each answered question: ids and numbers, in the form that every table reads."""

import math
from typing import Any

from vidanswer.gated_qa.clips import Choice, Clip
from vidanswer.transcript import Span


def result(clip: Clip, asked: Choice, option: int, span: Span) -> dict[str, Any]:
    """IoU and IoP (intersection over the prediction) are each the best over the gold parts.

    What cannot be scored, for want of an answer or of its times, is NaN.
    """
    shares = (span.overlap(part) / span.seconds if span.seconds else 0.0 for part in asked.spans)
    return {
        "question_id": asked.question_id,
        "video_id": clip.group,
        "fold": asked.fold,
        "option": option,
        "correct": math.nan if asked.answer is None else int(option == asked.answer),
        "start": round(span.start, 2),
        "end": round(span.end, 2),
        "iou": max((span.iou(part) for part in asked.spans), default=math.nan),
        "iop": max(shares, default=math.nan),
    }

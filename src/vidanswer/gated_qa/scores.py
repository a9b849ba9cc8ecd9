"""Paper B's accuracy, and the grounding metrics of NExT-GQA and TVQA+, from result rows."""

import pandas as pd

from vidanswer.metrics import ROUNDING, Comparison, Estimate, bootstrap, paired_test

METRICS = ("Accuracy", "mIoU", "mIoP", "Acc@GQA", "Acc@IoU 0.5")


def per_question(rows: pd.DataFrame) -> pd.DataFrame:
    """Each metric, in percent, for each question. It is NaN where it cannot be scored."""
    rows = rows.set_index("question_id").sort_index()
    correct, iou, iop = (
        rows.get(name, float("nan") * rows.fold) for name in ("correct", "iou", "iop")
    )

    def grounded(overlap: pd.Series) -> pd.Series:
        return correct * (overlap >= 0.5 - ROUNDING).where(overlap.notna()).astype(float)

    values = (correct, iou, iop, grounded(iop), grounded(iou))
    return (100 * pd.DataFrame(dict(zip(METRICS, values, strict=True)))).assign(video=rows.video_id)


def estimate(scores: pd.DataFrame, metric: str) -> Estimate | None:
    known = scores.dropna(subset=metric)
    return bootstrap(known[metric], known.video) if len(known) else None


def compare(ours: pd.DataFrame, theirs: pd.DataFrame, metric: str) -> Comparison:
    """A paired test, on the questions that both have."""
    both = ours.join(theirs[metric].rename("theirs"), how="inner").dropna(subset=[metric, "theirs"])
    return paired_test(both[metric], both.theirs, both.video)

"""Sorting wrong answers by rule, after the kinds that paper A names in section 5.4."""

import pandas as pd

MISS_IOU = 0.2
SIBLING_IOU = 0.3
QUIET_WORDS_A_SECOND = 1.0
# Two questions that share this much of their content words differ only in a detail.
TWIN_SHARE = 0.5
KINDS = ("Little speech", "Fine-grained", "Sibling procedure", "Boundary", "Elsewhere")


def overlap(start: float, end: float, others: pd.DataFrame) -> pd.Series:
    """A span's IoU with the gold span of each row."""
    shared = (others.gold_end.clip(upper=end) - others.gold_start.clip(lower=start)).clip(lower=0)
    return shared / (end - start + others.gold_end - others.gold_start - shared)


def are_twins(words: set[str], others: set[str]) -> bool:
    return words != others and len(words & others) >= TWIN_SHARE * len(words | others)


def kinds_of_miss(rows: pd.DataFrame) -> pd.Series:
    """For each result with an IoU under `MISS_IOU`, the first of `KINDS` whose rule it meets.

    `rows` also has each answer's `words_a_second`, and the ids of its question's `twins`.
    """
    found = {}
    for index, row in rows[rows.iou < MISS_IOU].iterrows():
        siblings = rows[rows.video_id == row.video_id]
        siblings = siblings[overlap(row.gold_start, row.gold_end, siblings) < SIBLING_IOU]
        taken = siblings.sample_id[overlap(row.start, row.end, siblings) >= SIBLING_IOU]
        rules = (
            row.words_a_second < QUIET_WORDS_A_SECOND,
            taken.isin(row.twins).any(),
            not taken.empty,
            row.iou > 0,
            True,
        )
        found[index] = KINDS[list(map(bool, rules)).index(True)]
    return pd.Series(found, dtype=object)

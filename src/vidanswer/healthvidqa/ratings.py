"""Human evaluation (section 3.2.2): the items, the four judgements, and the raters' agreement."""

import hashlib
from typing import NamedTuple

import numpy as np
import pandas as pd


class Criterion(NamedTuple):
    answers: tuple[str, ...]
    guide: str


CRITERIA = {
    "Instructional video": Criterion(
        ("Yes", "No"), "Does the video show a medical procedure, step by step?"
    ),
    "Visual answer": Criterion(
        ("Yes", "No", "Partial"), "Does the segment show a whole procedure, none, or part of one?"
    ),
    "Question": Criterion(
        ("Correct", "Incorrect", "Partial"),
        "Is it a well-formed instructional question? Partial: it has small errors.",
    ),
    "Alignment": Criterion(
        ("Yes", "No", "Partial"), "Does the segment answer the question wholly, not, or in part?"
    ),
}
COLUMNS = ["rater", "item", "criterion", "answer"]


def draw_items(triplets: pd.DataFrame, count: int, seed: int) -> pd.DataFrame:
    """As many from each `tagger`'s set, shuffled together, so that a rater cannot tell which.

    An item's id is a digest of what is rated, so a rating can never attach to another triplet.
    """
    shuffled = triplets.sample(frac=1, random_state=seed)
    items = shuffled.groupby("tagger").head(count // max(triplets.tagger.nunique(), 1))
    rated = items[["tagger", "video_id", "start", "end", "question"]].itertuples(index=False)
    ids = [
        f"item-{hashlib.sha256(' '.join(map(str, row)).encode()).hexdigest()[:10]}" for row in rated
    ]
    return items.assign(item=ids).sample(frac=1, random_state=seed).reset_index(drop=True)


def shares(ratings: pd.DataFrame, criterion: str) -> pd.DataFrame:
    """For each item, the share of its raters who gave each answer."""
    counts = _counts(ratings, criterion)
    return counts.div(counts.sum(axis=1), axis=0)


def agreement(ratings: pd.DataFrame, criterion: str) -> tuple[float, float, int]:
    """Over the items rated twice or more: the share of pairs that agree, Fleiss' kappa, and n."""
    counts = _counts(ratings, criterion).to_numpy()
    counts = counts[counts.sum(1) > 1]
    if not len(counts):
        return np.nan, np.nan, 0
    raters = counts.sum(1)
    observed = float(((counts * (counts - 1)).sum(1) / (raters * (raters - 1))).mean())
    expected = float(np.square((counts / raters[:, None]).mean(0)).sum())
    return observed, (observed - expected) / (1 - expected) if expected < 1 else np.nan, len(counts)


def _counts(ratings: pd.DataFrame, criterion: str) -> pd.DataFrame:
    given = ratings[ratings.criterion == criterion]
    table = pd.crosstab(given["item"], given.answer)
    return table.reindex(columns=CRITERIA[criterion].answers, fill_value=0)

"""Dividing questions into training, stopping and scored ones, and drawing training examples."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import torch

from vidanswer.errors import InputError
from vidanswer.gated_qa.clips import UNSCORED, Choice, ClipSet
from vidanswer.gated_qa.inputs import Example, Inputs

# Of the training examples, for the mean and scale of the word vectors.
STANDARDISING_EXAMPLES = 100


class Split(NamedTuple):
    training: list[Choice]
    stopping: list[Choice]  # the validation questions: they choose the epoch and the gate's cut
    scored: list[Choice]  # with those that have no public answer


def split(questions: list[Choice], scored_fold: int | None) -> Split:
    """The fold after the scored one stops training. A final fit scores none; fold 1 stops it."""
    folds = max(question.fold for question in questions) + 1
    if scored_fold is not None and scored_fold >= folds:
        raise InputError(f"there is no fold {scored_fold}: the folds are 0 to {folds - 1}")
    stopping_fold = 1 if scored_fold is None else (scored_fold + 1) % folds
    return Split(
        [q for q in questions if q.fold not in (scored_fold, stopping_fold, UNSCORED)],
        [q for q in questions if q.fold == stopping_fold],
        [q for q in questions if q.fold in (scored_fold, UNSCORED)],
    )


def by_clip(questions: Iterable[Choice], most: int) -> list[list[Choice]]:
    """Bundles of about equal size, each with at most `most` questions about one clip."""
    together = defaultdict(list)
    for question in questions:
        together[question.clip_id].append(question)
    counts = {clip: -(-len(asked) // most) for clip, asked in together.items()}
    return [together[clip][i::n] for clip, n in sorted(counts.items()) for i in range(n)]


class TrainingSet(torch.utils.data.Dataset):
    """Each epoch bundles a clip's questions afresh."""

    def __init__(self, clip_set: ClipSet, inputs: Inputs, together: int, seed: int) -> None:
        self.clip_set, self.inputs, self.together, self.seed = clip_set, inputs, together, seed
        self.epoch = 0
        self._drawn: tuple[int, list[list[Choice]]] = (-1, [])

    def __len__(self) -> int:
        return len(self._bundles())

    def __getitem__(self, index: int) -> Example:
        questions = self._bundles()[index]
        return self.inputs.example(self.clip_set.clips[questions[0].clip_id], questions)

    def some_words(self, streams: Iterable[str]) -> Iterator[torch.Tensor]:
        """Word vectors from examples spread over the set."""
        for index in range(0, len(self), -(-len(self) // STANDARDISING_EXAMPLES)):
            example = self[index]
            yield example.qa.vectors
            yield from (s.passages.vectors for n, s in example.streams.items() if n in streams)

    def _bundles(self) -> list[list[Choice]]:
        if self._drawn[0] != self.epoch:
            questions = self.clip_set.questions
            order = np.random.default_rng([self.seed, self.epoch]).permutation(len(questions))
            self._drawn = (self.epoch, by_clip((questions[i] for i in order), self.together))
        return self._drawn[1]

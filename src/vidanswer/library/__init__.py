"""A folder of videos: retrieve the likeliest few by their words, then find the moment in each."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from vidanswer.answers import Answer, Answers
from vidanswer.errors import InputError
from vidanswer.library.index import CANDIDATES, Index
from vidanswer.videos import read_transcript

if TYPE_CHECKING:
    from vidanswer.localize.localizer import Localizer

# How far retrieval's opinion counts beside the localizer's. Chosen on validation (notebook 12).
RETRIEVAL_POWER = 4


def combined(score: float, bm25: float, best_bm25: float, power: float = RETRIEVAL_POWER) -> float:
    """A moment's score, lowered as far as its video matched worse than the best one."""
    return score * ((1 + bm25) / (1 + best_bm25)) ** power  # + 1: in a tiny library, BM25 is ~0


class Library(Index):
    """Every caption, video and audio file in a folder and the folders below it."""

    def ask(
        self, localizer: "Localizer", question: str, top: int = 1, *, always: bool = False
    ) -> Answers:
        """The best moments in the library, best first; none if no video seems to answer."""
        found, answers = self.search(question, max(CANDIDATES, top)), list[Answer]()
        for match in found:
            # No moment scores over 1, so neither this video nor a later one could get in.
            if len(answers) == top > 0 and combined(1, match[1], found[0][1]) < answers[-1].score:
                break
            more = self._read_one(localizer, question, match, found[0][1], top, always)
            answers = _best_first(answers + more)[:top]
        return Answers(question, answers)

    def moments(
        self, localizer: "Localizer", question: str, videos: int, each: int, *, always: bool
    ) -> list[Answer]:
        """Up to `each` moments from each of the `videos` best matches, best first."""
        found = self.search(question, videos)
        return _best_first(
            answer
            for match in found
            for answer in self._read_one(localizer, question, match, found[0][1], each, always)
        )

    def _read_one(
        self,
        localizer: "Localizer",
        question: str,
        match: tuple[Path, float],
        best_bm25: float,
        top: int,
        always: bool,
    ) -> list[Answer]:
        path, bm25 = match
        try:
            video = read_transcript(path)
        except InputError as error:  # it has changed since the last refresh
            if str(error) not in self.unreadable:
                self.unreadable.append(str(error))
            return []
        return [
            replace(answer, score=round(combined(answer.score, bm25, best_bm25), 4))
            for answer in localizer.ask(video, question, top, always=always)
        ]


def _best_first(answers: Iterable[Answer]) -> list[Answer]:
    return sorted(answers, key=lambda answer: -answer.score)

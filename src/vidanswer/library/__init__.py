"""A folder of videos: retrieve the likeliest few by their words, then find the moment in each."""

from dataclasses import replace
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
        moments = self.moments(localizer, question, max(CANDIDATES, top), top, always=always)
        return Answers(question, moments[:top])

    def moments(
        self, localizer: "Localizer", question: str, videos: int, each: int, *, always: bool
    ) -> list[Answer]:
        """Up to `each` moments from each of the `videos` best matches, best first."""
        found, answers = self.search(question, videos), []
        for path, bm25 in found:
            try:
                video = read_transcript(path)
            except InputError as error:  # it has changed since the last refresh
                if str(error) not in self.unreadable:
                    self.unreadable.append(str(error))
                continue
            answers += [
                replace(answer, score=round(combined(answer.score, bm25, found[0][1]), 4))
                for answer in localizer.ask(video, question, each, always=always)
            ]
        return sorted(answers, key=lambda answer: -answer.score)

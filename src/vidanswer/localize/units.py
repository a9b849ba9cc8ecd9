"""From a transcript to tokens, grouped into units of a fixed number of words.

Case, punctuation and cue breaks are dropped first, so that no answer depends on who wrote the
caption file or how it was cut.
"""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import torch
from torch import Tensor
from transformers import PreTrainedTokenizerBase

from vidanswer.errors import InputError
from vidanswer.transcript import Transcript, Word

MAX_QUESTION_TOKENS = 128


@lru_cache(maxsize=2**15)
def plain(text: str) -> str:
    """Lower-case words and single spaces: "Don't over-do it!" is "dont over do it"."""
    joined = re.sub("['\u2019]", "", unicodedata.normalize("NFKC", text).lower())
    return " ".join(re.findall(r"[^\W_]+", joined))


def spoken(words: Sequence[Word]) -> list[Word]:
    """The words that are more than punctuation, in their plain form."""
    return [Word(text, word.start, word.end) for word in words if (text := plain(word.text))]


@dataclass(frozen=True)
class Units:
    """A transcript, or a stretch of one, as the network reads it."""

    tokens: Tensor  # (tokens,)
    unit_of_token: Tensor  # (tokens,)
    seconds: Tensor  # (units, 2): start and end
    progress: Tensor  # (units,): the share of the whole video's words that came before
    video_words: int

    def __len__(self) -> int:
        return len(self.seconds)

    def grouped(self, size: int, shift: int) -> "Units":
        """Every `size` units as one, the first of them `shift` short."""
        group = (torch.arange(len(self)) + shift) // size
        counts = torch.bincount(group)
        first, last = counts.cumsum(0) - counts, counts.cumsum(0) - 1
        seconds = torch.stack([self.seconds[first, 0], self.seconds[last, 1]], dim=1)
        return Units(
            self.tokens, group[self.unit_of_token], seconds, self.progress[first], self.video_words
        )


@dataclass(frozen=True)
class Prompt:
    """A question, inside the tokens that go before and after every window of the transcript."""

    before: Tensor
    after: Tensor
    question_at: slice  # in `before`
    transcript_type: int  # the token type of the second text of a pair

    @property
    def question(self) -> Tensor:
        return self.before[self.question_at]


class Cutter:
    """Makes the network's inputs with one encoder's tokenizer."""

    def __init__(self, tokenizer: PreTrainedTokenizerBase, unit_words: int) -> None:
        self.tokenizer, self.unit_words = tokenizer, unit_words

    def units(self, transcript: Transcript, keep: slice = slice(None), shift: int = 0) -> Units:
        """Cut the spoken words in `keep` into units, the first of them `shift` words short."""
        return self.words(transcript, keep).grouped(self.unit_words, shift)

    def words(self, transcript: Transcript, keep: slice = slice(None)) -> Units:
        """A unit for each spoken word."""
        everything = spoken(transcript.words)
        words = everything[keep]
        if not words:
            raise InputError(f"{transcript.video}: the transcript has no words")
        encoded = self.tokenizer(
            [word.text for word in words],
            is_split_into_words=True,
            add_special_tokens=False,
            verbose=False,
        )
        return Units(
            torch.tensor(encoded["input_ids"]),
            torch.tensor(encoded.word_ids()),
            torch.tensor([(word.start, word.end) for word in words], dtype=torch.float64),
            (torch.arange(len(words)) + (keep.start or 0)) / len(everything),
            len(everything),
        )

    def prompt(self, question: str) -> Prompt:
        if not plain(question):
            raise InputError("the question has no words")
        pair = self.tokenizer(plain(question), "a", return_token_type_ids=True, verbose=False)
        tokens, texts = torch.tensor(pair["input_ids"]), pair.sequence_ids()
        if texts.count(0) > MAX_QUESTION_TOKENS:
            raise InputError(
                f"the question is too long: {texts.count(0)} tokens, at most {MAX_QUESTION_TOKENS}"
            )
        first, second = texts.index(0), texts.index(1)
        return Prompt(
            tokens[:second],
            tokens[second + texts.count(1) :],
            slice(first, first + texts.count(0)),
            pair["token_type_ids"][second],
        )

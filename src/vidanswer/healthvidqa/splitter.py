"""Sentences from unpunctuated speech, in DeepSegment's place."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import torch
from torch import Tensor, nn

from vidanswer.healthvidqa.backbone import Pretrained
from vidanswer.healthvidqa.segments import Segment, cut
from vidanswer.healthvidqa.settings import SplitterModel
from vidanswer.localize.units import plain, spoken
from vidanswer.transcript import Transcript

SENTENCE_END = re.compile(r"(?<!\b(Dr|Mr|Ms|St|vs))(?<!\bMrs)(?<!\.\w)[.?!]+[\"'\u201d\u2019)]*$")
# A transcript with longer sentences than this, on average, is punctuated only here and there.
PUNCTUATED_WORDS = 33
WINDOWS_AT_ONCE = 64
NEVER = -1e4  # the logit of a word that has no token


class Sentences(NamedTuple):
    """Plain words, and whether each begins a sentence."""

    words: list[str]
    begins: list[bool]


def sentences_of(transcript: Transcript) -> Sentences | None:
    """From a transcript's own punctuation, if it has enough of it."""
    words, begins, ended = [], [], False
    for word in transcript.words:
        if text := plain(word.text):
            words.append(text)
            begins.append(ended)
            ended = False
        ended |= bool(SENTENCE_END.search(word.text))
    return Sentences(words, begins) if PUNCTUATED_WORDS * sum(begins) >= len(words) > 0 else None


class Splitter(nn.Module):
    """Scores each word as a sentence's first. It never sees case or punctuation."""

    def __init__(self, settings: SplitterModel) -> None:
        super().__init__()
        self.settings, self.encoder = settings, Pretrained(settings.encoder)
        self.head = nn.Linear(self.encoder.net.config.hidden_size, 1)

    def windows(self, words: int) -> list[tuple[slice, slice]]:
        """The words that each window sees, and which of those it owns."""
        size, context = self.settings.window_words, self.settings.context_words
        return [
            (slice(first, at + size + context), slice(at - first, at - first + size))
            for at in range(0, words, size)
            for first in [max(0, at - context)]
        ]

    def logits(self, windows: Sequence[list[str]]) -> list[Tensor]:
        """For each word of each window, from its first token."""
        encoded = self.encoder.tokenizer(
            list(windows), is_split_into_words=True, truncation=True, max_length=512
        )
        found = []
        for i, states in enumerate(self.encoder(encoded["input_ids"])):
            first = {word: at for at, word in reversed(list(enumerate(encoded.word_ids(i))))}
            by_token = nn.functional.pad(self.head(states)[:, 0].float(), (0, 1), value=NEVER)
            found.append(by_token[[first.get(word, -1) for word in range(len(windows[i]))]])
        return found

    def forward(self, examples: list[tuple[list[str], list[bool]]]) -> dict[str, Tensor]:
        """A window's first word has nothing before it to go by."""
        logits = torch.cat([row[1:] for row in self.logits([words for words, _ in examples])])
        begins = logits.new_tensor([begin for _, each in examples for begin in each[1:]])
        known = logits > NEVER
        return {
            "loss": nn.functional.binary_cross_entropy_with_logits(logits[known], begins[known])
        }

    @torch.no_grad()
    def probabilities(self, words: list[str]) -> list[float]:
        windows, found = self.windows(len(words)), []
        for at in range(0, len(windows), WINDOWS_AT_ONCE):
            seen, owned = zip(*windows[at : at + WINDOWS_AT_ONCE], strict=True)
            for row, own in zip(self.logits([words[s] for s in seen]), owned, strict=True):
                found += row[own].sigmoid().tolist()
        return found

    def split(self, transcript: Transcript) -> list[Segment]:
        words, settings = spoken(transcript.words), self.settings
        scores = self.probabilities([word.text for word in words])
        return cut(words, boundaries(scores, settings.threshold, settings.max_segment_words))


def boundaries(scores: Sequence[float], threshold: float, most: int) -> list[int]:
    """The words that begin segments, the first aside. A long one is cut at its likeliest word."""
    starts = [i for i in range(1, len(scores)) if scores[i] >= threshold]
    pending = list(pairwise([0, *starts, len(scores)]))
    while pending:
        first, stop = pending.pop()
        if stop - first > most:
            margin = max(1, most // 4)  # no sliver, and few passes over an endless sentence
            at = max(
                range(first + margin, min(first + most, stop - margin) + 1), key=scores.__getitem__
            )
            starts.append(at)
            pending.append((at, stop))
    return sorted(starts)

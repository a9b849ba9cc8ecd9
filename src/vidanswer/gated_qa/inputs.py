"""A clip and some of its questions, as the tensors that the model reads."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from vidanswer.gated_qa import texts
from vidanswer.gated_qa.clips import MAX_OBJECTS, Choice, Clip, Stream
from vidanswer.gated_qa.passages import Layout, Passages
from vidanswer.gated_qa.settings import ModelSettings

# The authors' cuts: 40 words for a hypothesis, 50 for a frame's subtitles, 100 for its captions.
HYPOTHESIS_WORDS, LINE_WORDS, CAPTION_WORDS = 40, 25, 100
# A long question is cut here, to leave room for its options.
QUESTION_WORDS = 25

# A clip's object features: (objects, width) for each frame.
ObjectFeatures = Callable[[Clip], Sequence[NDArray]]


class Vectors(Protocol):
    def __getitem__(self, text: str, /) -> NDArray:
        """(words, width)"""


@dataclass(frozen=True)
class StreamInput:
    passages: Passages
    frames: Tensor  # (frames,) each frame's group: frames that are alike share one


@dataclass(frozen=True)
class Example:
    qa: Passages  # a group for each hypothesis, question by question
    in_option: Tensor  # (words of qa,)
    streams: dict[Stream, StreamInput]
    answers: Tensor  # (questions,)
    inside: Tensor  # (questions, frames) whether the frame is in the gold span
    timed: Tensor  # (questions,) whether the gold span is known


@dataclass(frozen=True)
class Inputs:
    """Makes the examples that a model with these settings reads."""

    settings: ModelSettings
    vectors: Vectors
    object_features: ObjectFeatures | None = None

    def example(self, clip: Clip, questions: Sequence[Choice]) -> Example:
        inside = [
            [any(part.start <= f.second <= part.end for part in q.spans) for f in clip.frames]
            for q in questions
        ]
        return Example(
            *self._hypotheses(questions),
            {stream: self._stream(clip, stream) for stream in self.settings.streams},
            torch.tensor([q.answer or 0 for q in questions]),
            torch.tensor(inside),
            torch.tensor([bool(q.spans) for q in questions]),
        )

    def _hypotheses(self, questions: Sequence[Choice]) -> tuple[Passages, Tensor]:
        pieces: list[tuple[NDArray, bool]] = []  # words, and whether they are an option's
        passages: list[tuple[int, int]] = []  # length, and first position
        groups = []
        for asked in questions:
            question = self._words(asked.text, QUESTION_WORDS)
            options = [self._words(o, HYPOTHESIS_WORDS - len(question)) for o in asked.options]
            at = len(passages)
            if self.settings.hypotheses == "joined":
                pieces += [p for option in options for p in ((question, False), (option, True))]
                passages += [(len(question) + len(option), 0) for option in options]
                groups += [[at + i] for i in range(len(options))]
            else:
                pieces += [(question, False), *((option, True) for option in options)]
                passages += [(len(question), 0), *((len(o), len(question)) for o in options)]
                groups += [[at, at + 1 + i] for i in range(len(options))]
        lengths, first_positions = zip(*passages, strict=True)
        words, are_options = zip(*pieces, strict=True)
        in_option = np.repeat(are_options, [len(piece) for piece in words])
        layout = Layout.of(lengths, groups, first_positions)
        return Passages(_packed(words), layout), torch.from_numpy(in_option)

    def _stream(self, clip: Clip, stream: Stream) -> StreamInput:
        if stream == "subtitles":
            said = [tuple(texts.spoken(clip, frame)) or ("",) for frame in clip.frames]
            return _shared(said, lambda line: self._words(line, LINE_WORDS))
        if stream == "captions":
            described = [(texts.described(frame),) for frame in clip.frames]
            return _shared(described, lambda text: self._words(text, CAPTION_WORDS))
        if self.settings.objects == "phrases":
            named = [(frame.objects[:MAX_OBJECTS] or ("",),) for frame in clip.frames]
            return _shared(named, lambda phrases: np.stack([self._phrase(p) for p in phrases]))
        assert self.object_features is not None
        features = self.object_features(clip)
        return _shared([(i,) for i in range(len(clip.frames))], lambda i: _some(features[i]))

    def _words(self, text: str, most: int) -> NDArray:
        return _some(self.vectors[text][:most])

    def _phrase(self, phrase: str) -> NDArray:
        return _some(self.vectors[phrase]).mean(0, dtype=np.float32)


def _shared(by_frame: Sequence[tuple], read: Callable[..., NDArray]) -> StreamInput:
    """From the keys of each frame's passages. Each distinct passage and group is kept once."""
    groups = {group: i for i, group in enumerate(dict.fromkeys(by_frame))}
    keys = {key: i for i, key in enumerate(dict.fromkeys(k for group in groups for k in group))}
    passages = [read(key) for key in keys]
    layout = Layout.of([len(p) for p in passages], [[keys[k] for k in group] for group in groups])
    frames = torch.tensor([groups[group] for group in by_frame])
    return StreamInput(Passages(_packed(passages), layout), frames)


def _some(words: NDArray) -> NDArray:
    """Silence, or an empty frame, is one word of zeros."""
    return words if len(words) else np.zeros((1, words.shape[1]), words.dtype)


def _packed(passages: Sequence[NDArray]) -> Tensor:
    return torch.from_numpy(np.concatenate(passages))

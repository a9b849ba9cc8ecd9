"""A trained model, ready for questions about any clip."""

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import torch

from vidanswer.errors import InputError
from vidanswer.gated_qa import inputs, texts, weights
from vidanswer.gated_qa.answering import Answered, answer
from vidanswer.gated_qa.asking import checked_choice
from vidanswer.gated_qa.attention import similarity, word_weights
from vidanswer.gated_qa.clips import MAX_OBJECTS, Choice, Clip, Stream
from vidanswer.gated_qa.embedding import Encoder
from vidanswer.gated_qa.look import Attended, Look, Matrix
from vidanswer.transcript import Span

SHIPPED = Path(__file__).with_name("shipped")


@dataclass(frozen=True)
class Chosen:
    option: int  # its place among the options, from 0
    text: str
    probabilities: list[float]  # of each option, given that one of them is right
    span: Span  # where the model looked

    def to_json(self) -> dict[str, Any]:
        chosen = {"option": self.option, "text": self.text, "probabilities": self.probabilities}
        return chosen | self.span._asdict()


class Chooser:
    """`Chooser()` is the shipped model, and `Chooser(folder)` one that the study trained."""

    def __init__(self, folder: str | PathLike[str] | None = None) -> None:
        self.model, self.manifest = weights.load(Path(folder or SHIPPED))
        self.embedder = Encoder(self.manifest.vectors)
        needs_features = self.model.worded != self.model.settings.streams
        if needs_features or self.embedder.width != len(self.model.mean):
            raise InputError(
                f"{folder}: it reads object features or GloVe, which only the study has"
            )
        self.model.to(self.embedder.model.device)
        self._clip: Clip | None = None
        self._vectors: dict[str, Any] = {}

    def choose(self, clip: Clip, question: str, options: Sequence[str]) -> Chosen:
        answered = self._answer(clip, checked_choice(question, options))
        probabilities = [round(p, 4) for p in answered.logits.softmax(0).tolist()]
        span = answered.span(self.manifest.gate_cut)
        return Chosen(answered.option, options[answered.option], probabilities, span)

    @torch.no_grad()
    def look(
        self,
        clip: Clip,
        question: str | Choice,
        options: Sequence[str] = (),
        frame: int | None = None,
    ) -> Look:
        """The attention for the chosen option: at `frame`, or else where its gate is highest."""
        asked = question if isinstance(question, Choice) else checked_choice(question, options)
        answered, model = self._answer(clip, asked), self.model
        if not answered.gated or model.settings.attention != "dual":
            raise InputError("only a model with dual attention and gates can be looked into")
        option, gate = answered.option, answered.gate(answered.option)
        frame = int(gate.argmax()) if frame is None else frame

        example = inputs.Inputs(model.settings, self._vectors).example(clip, [asked])
        qa, streams = model.encode(*model.frozen(example))
        own_words = qa.layout.group_words[option][~qa.layout.repeated[option]]
        attended, by_frame = {}, []
        for name, stream in streams.items():
            groups = example.streams[name].frames
            by_word = word_weights(stream, similarity(stream.vectors, qa.vectors))[groups[frame]]
            words = self._frame_words(clip, frame, name)
            boxes = clip.frames[frame].boxes[:MAX_OBJECTS] if name == "objects" else ()
            shares = _rounded(by_word[: len(words), own_words].T)
            attended[name] = Attended(frame=frame, words=words, weights=shares, boxes=list(boxes))
            by_frame.append(model.word_attention(qa, stream)[option, groups])
        asking = self.embedder.words(asked.text)[: inputs.QUESTION_WORDS]
        return Look(
            question=asked.text,
            option=asked.options[option],
            words=[*asking, *self.embedder.words(asked.options[option])][: len(own_words)],
            frame_seconds=[each.second for each in clip.frames],
            gate=_rounded(gate[None])[0],
            span=answered.span(self.manifest.gate_cut),
            gold=asked.spans,
            streams=attended,
            frame_weights={
                name: _rounded(similarity(by_frame[0], other).softmax(1))  # Eq. 9, 12
                for name, other in list(zip(streams, by_frame, strict=True))[1:]
            },
        )

    def _answer(self, clip: Clip, asked: Choice) -> Answered:
        if clip is not self._clip:  # a clip is embedded once, however often it is asked about
            self._clip, self._vectors = clip, {}
        needed = {"", asked.text, *asked.options, *texts.clip_texts(clip)} - self._vectors.keys()
        self._vectors |= self.embedder.embed(sorted(needed)) if needed else ()
        reader = inputs.Inputs(self.model.settings, self._vectors)
        return next(answer(self.model, reader, {asked.clip_id: clip}, [asked]))

    def _frame_words(self, clip: Clip, index: int, stream: Stream) -> list[str]:
        frame, words = clip.frames[index], self.embedder.words
        if stream == "subtitles":
            lines = [words(line)[: inputs.LINE_WORDS] or [""] for line in texts.spoken(clip, frame)]
            return [word for line in lines for word in line] or [""]
        if stream == "captions":
            return words(texts.described(frame))[: inputs.CAPTION_WORDS] or [""]
        return list(frame.objects[:MAX_OBJECTS]) or [""]


def _rounded(matrix: torch.Tensor) -> Matrix:
    return [[round(value, 3) for value in row] for row in matrix.tolist()]

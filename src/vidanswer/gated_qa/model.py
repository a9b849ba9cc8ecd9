"""Paper B's model. The baselines, the ablations and our change to it are its settings."""

from collections.abc import Iterable
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from vidanswer.gated_qa.attention import FrameAttention, Integration, WordAttention, similarity
from vidanswer.gated_qa.clips import Stream
from vidanswer.gated_qa.encoder import ConvEncoder
from vidanswer.gated_qa.inputs import Example
from vidanswer.gated_qa.losses import FRAME_LOSSES, span_loss
from vidanswer.gated_qa.matches import FrozenMatches
from vidanswer.gated_qa.passages import Layout, Passages
from vidanswer.gated_qa.selection import FrameSpan, Gates
from vidanswer.gated_qa.settings import ModelSettings

WORD_KERNEL, FRAME_KERNEL = 7, 5
OBJECT_WIDTH = 300
# Beside the frozen matches, what attention learned is damped, since it is what overfits.
LEARNED_SHARE, LEARNED_DROPOUT = 0.2, 0.3


class Reading(NamedTuple):
    logits: Tensor  # (questions, options)
    frames: Tensor  # (questions, options, frames, 1 or 2): the local gate's logits, or a span's


class GatedQA(nn.Module):
    """Examples are read one by one, so a prediction cannot depend on the rest of its batch."""

    mean: Tensor
    scale: Tensor

    def __init__(self, settings: ModelSettings, vector_width: int) -> None:
        super().__init__()
        self.settings, width = settings, settings.width
        self.register_buffer("mean", torch.zeros(vector_width))
        self.register_buffer("scale", torch.ones(vector_width))
        self.text_input = _projection(vector_width, width)
        self.word_encoder = ConvEncoder(width, WORD_KERNEL, settings.dropout)
        self.word_attention = WordAttention(width)
        self.frame_attention = FrameAttention(width)
        self.integration = Integration(width)
        self.frame_encoder = ConvEncoder(width, FRAME_KERNEL, settings.dropout)
        self.selection = Gates(width) if settings.selection == "gates" else FrameSpan(width)
        pooled = self.selection.views * width
        self.classifier = nn.Sequential(
            nn.LayerNorm(pooled), nn.Dropout(settings.dropout), nn.Linear(pooled, 1)
        )
        as_features = {"objects"} if settings.objects == "features" else set()
        self.worded = [stream for stream in settings.streams if stream not in as_features]
        # Last, so that all variants with one seed start from the same weights for the rest.
        if self.worded != settings.streams:
            self.object_input = _projection(OBJECT_WIDTH, width)
        if settings.matches and self.worded:
            self.matches = FrozenMatches(vector_width, len(self.worded), width)

    def standardise(self, words: Iterable[Tensor]) -> None:
        """Fit the input's mean and scale to training words: RoBERTa has a few huge dimensions."""
        deviation, mean = torch.std_mean(torch.cat(list(words)).float(), 0)
        self.mean.copy_(mean)
        self.scale.copy_(1 / deviation.clamp(min=1e-4))

    def forward(self, examples: list[Example]) -> dict[str, Tensor]:
        return {"loss": torch.cat([self.loss(self.read(e), e) for e in examples]).mean()}

    def loss(self, reading: Reading, example: Example) -> Tensor:
        """Eq. 29, for each question. Only the right answer's frames are supervised."""
        answers, inside, timed = (
            x.to(self.mean.device) for x in (example.answers, example.inside, example.timed)
        )
        loss = functional.cross_entropy(reading.logits.float(), answers, reduction="none")  # Eq. 25
        right = reading.frames[torch.arange(len(answers)), answers].float()
        if self.settings.selection == "span":
            return loss + span_loss(right, inside)
        for name in self.settings.frame_losses:
            loss = loss + timed * FRAME_LOSSES[name](right[..., 0], inside)
        return loss

    def read(self, example: Example) -> Reading:
        (questions, frames), device = example.inside.shape, self.mean.device
        frozen_qa, frozen = self.frozen(example)
        qa, streams = self.encode(frozen_qa, frozen)
        group_of = {name: stream.frames.to(device) for name, stream in example.streams.items()}
        hypotheses = len(qa.layout.members)

        def hypothesis_alone() -> Tensor:
            return qa.layout.max_pool(qa.vectors[None]).transpose(0, 1).expand(-1, frames, -1)

        attend = self._dual if self.settings.attention == "dual" else self._single
        fused = attend(qa, streams, group_of) if streams else [hypothesis_alone()]
        z = self.integration(*fused) if len(fused) == 2 else fused[0]  # (hypotheses, frames, width)
        if hasattr(self, "matches"):
            seen = [(frozen[stream], group_of[stream]) for stream in self.worded]
            in_option, options = example.in_option.to(device), hypotheses // questions
            learned = functional.dropout(z + hypothesis_alone(), LEARNED_DROPOUT, self.training)
            z = self.matches(frozen_qa, in_option, seen, options) + LEARNED_SHARE * learned

        by_hypothesis = Layout.of([frames] * hypotheses).to(device)
        z = self.frame_encoder(z.flatten(0, 1), by_hypothesis).unflatten(0, (-1, frames))  # Eq. 18
        pooled, frame_logits = self.selection(z)
        logits = self.classifier(pooled).view(questions, -1)  # Eq. 24
        return Reading(logits, frame_logits.unflatten(0, (questions, -1)))

    def frozen(self, example: Example) -> tuple[Passages, dict[Stream, Passages]]:
        """The input on the model's device, with its word vectors standardised."""

        def moved(passages: Passages, worded: bool) -> Passages:
            vectors = passages.vectors.to(self.mean, copy=True)
            vectors = vectors.sub_(self.mean).mul_(self.scale) if worded else vectors
            return Passages(vectors, passages.layout.to(vectors.device))

        streams = {
            s: moved(given.passages, s in self.worded) for s, given in example.streams.items()
        }
        return moved(example.qa, True), streams

    def encode(
        self, qa: Passages, streams: dict[Stream, Passages]
    ) -> tuple[Passages, dict[Stream, Passages]]:
        def encoded(passages: Passages, worded: bool) -> Passages:
            projected = (self.text_input if worded else self.object_input)(passages.vectors)
            return Passages(self.word_encoder(projected, passages.layout), passages.layout)  # Eq. 1

        return encoded(qa, True), {s: encoded(p, s in self.worded) for s, p in streams.items()}

    def _dual(
        self, qa: Passages, streams: dict[Stream, Passages], group_of: dict[Stream, Tensor]
    ) -> list[Tensor]:
        """The first stream, attended frame by frame to each other one."""
        first, *others = (
            self.word_attention(qa, stream).index_select(1, group_of[name])
            for name, stream in streams.items()
        )
        return [self.frame_attention(first, other) for other in others] or [first]

    def _single(
        self, qa: Passages, streams: dict[Stream, Passages], group_of: dict[Stream, Tensor]
    ) -> list[Tensor]:
        """Single-Att: only the hypotheses' words attend, and streams are fused word by word."""
        first, *others = (
            self.word_attention.attend(qa, stream, similarity(stream.vectors, qa.vectors))
            .relu()
            .index_select(0, group_of[name])  # (frames, words, width)
            for name, stream in streams.items()
        )
        by_word = [self.word_attention.f2(first, other) for other in others] or [first]
        return [qa.layout.max_pool(words).transpose(0, 1) for words in by_word]


def _projection(wide: int, width: int) -> nn.Module:
    return nn.Sequential(nn.Linear(wide, width), nn.ReLU(), nn.LayerNorm(width))

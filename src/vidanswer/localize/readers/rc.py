"""The reading-comprehension model (section 4.1.1): a start and an end logit for every token."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from vidanswer.gated_qa.losses import bbce, iofsm
from vidanswer.gated_qa.selection import likeliest_span
from vidanswer.healthvidqa.backbone import Pretrained
from vidanswer.localize.readers.fusion import AlignedFusion, LateFusion
from vidanswer.localize.readers.settings import ReaderModel
from vidanswer.localize.spans import SpanScores, decode, score_spans
from vidanswer.localize.units import Cutter, Prompt, Units, spoken
from vidanswer.localize.windows import read_windows
from vidanswer.transcript import Span, Transcript

DECODINGS = ("likeliest", "expected")
NEVER = -1e4  # the logit of a word that has no token


@dataclass(frozen=True)
class Asking:
    """A question and a video, as a reader takes them."""

    question: str
    prompt: Prompt
    words: Units  # a unit for each word
    texts: Sequence[str]  # of those words
    frames: Tensor | None  # F of section 4.2: (words, width)
    gold: Span | None = None

    def between(self, span: Span) -> tuple[int, int]:
        """The first and the last word whose middles are in `span`; at least one word."""
        middles = self.words.seconds.mean(1)
        first = min(int((middles < span.start).sum()), len(middles) - 1)
        return first, max(first, int((middles <= span.end).sum()) - 1)

    def text(self, span: Span) -> str:
        first, last = self.between(span)
        return " ".join(self.texts[first : last + 1])


class Reading(NamedTuple):
    ends: Tensor  # (words, 2): the log-probability that the answer starts, and ends, at a word
    gate: Tensor | None  # (words,): aligned fusion's logit that a word is inside the answer


class Reader(nn.Module):
    """One softmax runs over the tokens of all the windows, so no transcript is cut off."""

    def __init__(self, settings: ReaderModel) -> None:
        super().__init__()
        self.settings, self.encoder = settings, Pretrained(settings.encoder)
        self.cutter = Cutter(self.encoder.tokenizer, settings.unit_words)
        hidden = self.encoder.net.config.hidden_size
        self.fusion: LateFusion | AlignedFusion | None = None
        if settings.fusion == "late":
            assert settings.vision
            self.fusion = LateFusion(hidden, settings.vision)
        elif settings.fusion != "none":
            assert settings.frame_width
            self.fusion = AlignedFusion(hidden, settings.frame_width, settings.fusion == "aligned")
        self.to_logits = nn.Linear(hidden, 2)

    def asking(
        self,
        video: Transcript,
        question: str,
        features: NDArray | None = None,
        keep: slice = slice(None),
        gold: Span | None = None,
    ) -> Asking:
        """`features` has a row for each second, and a word takes the row of its middle."""
        words, frames = self.cutter.words(video, keep), None
        if features is not None:
            seconds = words.seconds.mean(1).long().clamp(0, len(features) - 1)
            frames = torch.from_numpy(np.asarray(features[seconds.numpy()], np.float32))
        texts = [word.text for word in spoken(video.words)[keep]]
        return Asking(question, self.cutter.prompt(question), words, texts, frames, gold)

    def read(self, asking: Asking) -> Reading:
        device, settings = self.to_logits.weight.device, self.settings
        tokens, word = (x.to(device) for x in (asking.words.tokens, asking.words.unit_of_token))
        packed = Packed(self.encoder.net, len(asking.prompt.before))
        with self.encoder.autocast():
            states, asked, _ = read_windows(
                packed, asking.prompt, tokens, settings.window_tokens, settings.context_tokens
            )
        states, asked, gate = states.float(), asked.float(), None
        if self.fusion:
            assert asking.frames is not None
            states, gate = self.fusion(states, asked.mean(0), asking.frames.to(device), word)
        by_token = self.to_logits(states).float().log_softmax(0)  # (tokens, 2)
        return Reading(pooled(by_token, word, len(asking.words)), gate)

    def loss(self, asking: Asking, reading: Reading) -> Tensor:
        """L_f of Eq. 7; and paper B's frame losses, where there is a gate."""
        assert asking.gold
        first, last = asking.between(asking.gold)
        loss = -(reading.ends[first, 0] + reading.ends[last, 1]) / 2
        if reading.gate is None:
            return loss
        word = torch.arange(len(reading.gate), device=loss.device)
        gate, inside = reading.gate[None].float(), ((first <= word) & (word <= last))[None]
        return loss + (bbce(gate, inside) + iofsm(gate, inside))[0]

    def forward(self, examples: list[Asking]) -> dict[str, Tensor]:
        return {"loss": torch.stack([self.loss(e, self.read(e)) for e in examples]).mean()}

    def spans(self, asking: Asking, reading: Reading) -> SpanScores:
        """Every span of whole units, by P(start) x P(end), as `decode` takes them."""
        size, device = self.settings.unit_words, reading.ends.device
        units = asking.words.grouped(size, 0)
        ends = pooled(
            reading.ends, torch.arange(len(asking.words), device=device) // size, len(units)
        )
        no_length = ends.new_zeros(self.settings.max_span_units)
        return score_spans(nn.functional.pad(ends, (0, 1)), no_length, units.seconds.to(device), 0)

    @torch.no_grad()
    def decoded(self, asking: Asking, reading: Reading) -> dict[str, Span]:
        """The likeliest start and end, as in the paper; and the span of the best expected IoU."""
        ((expected, _),) = decode(self.spans(asking, reading))
        return dict(zip(DECODINGS, (likeliest(asking, reading), expected), strict=True))


class Packed(nn.Module):
    """An encoder of a question and a window. Longformer's question attends to all of the window."""

    def __init__(self, net: nn.Module, question_tokens: int) -> None:
        super().__init__()
        self.net, self.question_tokens = net, question_tokens

    def forward(self, input_ids: Tensor, token_type_ids: Tensor, **options: object) -> tuple:
        config = self.net.config
        if getattr(config, "type_vocab_size", 0) > 1:
            options["token_type_ids"] = token_type_ids
        if hasattr(config, "attention_window"):
            asks = torch.arange(input_ids.shape[1], device=input_ids.device) < self.question_tokens
            options["global_attention_mask"] = asks.long().expand_as(input_ids)
        return self.net(input_ids=input_ids, **options)


def likeliest(asking: Asking, reading: Reading) -> Span:
    first, last = (int(word) for word in likeliest_span(reading.ends.detach()[None]))
    return Span(float(asking.words.seconds[first, 0]), float(asking.words.seconds[last, 1]))


def pooled(log_probabilities: Tensor, group: Tensor, groups: int) -> Tensor:
    """(items, 2) -> (groups, 2): the log of each group's total probability."""
    index = group[:, None].expand_as(log_probabilities)
    floor = log_probabilities.new_full((groups, 2), NEVER)
    peak = floor.scatter_reduce(0, index, log_probabilities.detach(), "amax")
    total = torch.zeros_like(peak).index_add(0, group, (log_probabilities - peak[group]).exp())
    return peak + total.clamp(min=1e-9).log()

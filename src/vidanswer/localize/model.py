"""Our localizer's network: a windowed cross-encoder, then an LSTM over the whole video."""

import math
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel

from vidanswer.localize import matches
from vidanswer.localize.settings import ModelSettings
from vidanswer.localize.spans import SpanScores, score_spans, span_loss
from vidanswer.localize.units import Prompt, Units
from vidanswer.localize.windows import read_windows
from vidanswer.transcript import Span

POSITION_FEATURES = 4
LENGTH_FEATURES = 3
TYPICAL_VIDEO_WORDS = 1000
# No training video is longer than this, so a longer one is read as if it were this long.
LONG_VIDEO_WORDS = 4000

Encoded = tuple[Tensor, Tensor, Tensor]  # as `read_windows` returns it


@dataclass(frozen=True)
class Example:
    prompt: Prompt
    units: Units
    gold: Span


class SpanModel(nn.Module):
    """Scores every span of a transcript as the answer to a question.

    Examples go through one at a time, so there is no padding for a prediction to depend on.
    """

    idf: Tensor

    def __init__(self, encoder: PreTrainedModel, settings: ModelSettings) -> None:
        super().__init__()
        self.encoder, self.settings = encoder, settings
        hidden, width = encoder.config.hidden_size, settings.width
        self.register_buffer("idf", torch.ones(encoder.config.vocab_size))
        self.dropout = nn.Dropout(settings.dropout)
        self.from_states = nn.Linear(3 * hidden, width)
        self.from_features = nn.Linear(2 * matches.FEATURES + POSITION_FEATURES, width)
        self.norm = nn.LayerNorm(width)
        self.lstm = nn.LSTM(width, width // 2, 2, bidirectional=True, dropout=settings.dropout)
        self.to_logits = nn.Linear(2 * width, 3)  # start, end, inside
        self.to_length = nn.Sequential(nn.Linear(LENGTH_FEATURES, 32), nn.Tanh(), nn.Linear(32, 1))

    def forward(self, examples: list[Example]) -> dict[str, Tensor]:
        """The mean loss over a batch."""
        temperature = self.settings.target_temperature
        losses = [span_loss(self.score(e.prompt, e.units), e.gold, temperature) for e in examples]
        return {"loss": torch.stack(losses).mean()}

    def encode(self, prompt: Prompt, units: Units) -> Encoded:
        """Nearly all of the work. It is the same however the words are grouped into units."""
        tokens, settings = units.tokens.to(self.idf.device), self.settings
        return read_windows(
            self.encoder, prompt, tokens, settings.window_tokens, settings.context_tokens
        )

    def score(self, prompt: Prompt, units: Units, encoded: Encoded | None = None) -> SpanScores:
        device, states = self.idf.device, self._states(encoded or self.encode(prompt, units), units)
        with torch.autocast(device.type, enabled=False):  # only the encoder gains from bf16
            x = self.from_states(self.dropout(states))
            x = x + self.from_features(self._features(prompt, units))
            x = self.norm(nn.functional.gelu(x))  # (units, width)
            context, _ = self.lstm(self.dropout(x))  # (units, width)
            return score_spans(
                self.to_logits(self.dropout(torch.cat([x, context], dim=1))),
                self._length_logits(units),
                units.seconds.to(device),
                self.settings.inside_weight,
            )

    def _states(self, encoded: Encoded, units: Units) -> Tensor:
        """What a unit says, how it differs from the video, and how the question read beside it."""
        (states, asked, window), unit_of_token = encoded, units.unit_of_token.to(self.idf.device)
        said, asked = (_unit_means(x, unit_of_token) for x in (states, asked[window]))
        return torch.cat([said, said - said.mean(0), asked - asked.mean(0)], 1)  # (units, 3 hidden)

    def _features(self, prompt: Prompt, units: Units) -> Tensor:
        """Word matches, as they are and against the video's best; and where the unit stands."""
        device = self.idf.device
        matched = matches.word_matches(
            prompt.question.to(device),
            units.tokens.to(device),
            units.unit_of_token.to(device),
            self.encoder.get_input_embeddings().get_parameter("weight"),
            self.idf,
        )
        progress = units.progress.to(device)
        from_ends = torch.stack([progress, 1 - progress], dim=1) * units.video_words
        size = torch.full_like(progress, _video_size(units))
        position = torch.column_stack([2 * progress - 1, size, torch.exp(-from_ends / 80)])
        return torch.cat([4 * matched, 2 * matched / (matched.amax(0) + 0.05), 2 * position], dim=1)

    def _length_logits(self, units: Units) -> Tensor:
        """A learned preference for each length of span, given the length of the video."""
        count = torch.arange(1, self.settings.max_span_units + 1, device=self.idf.device)
        share = count * self.settings.unit_words / min(units.video_words, LONG_VIDEO_WORDS)
        size = torch.full_like(share, _video_size(units))
        return self.to_length(torch.stack([count.log() - 3, share.clamp(max=1), size], 1))[:, 0]


def _unit_means(values: Tensor, unit_of_token: Tensor) -> Tensor:
    counts = torch.bincount(unit_of_token)
    sums = torch.zeros(len(counts), values.shape[1], device=values.device)
    return sums.index_add(0, unit_of_token, values.float()) / counts.clamp(min=1)[:, None]


def _video_size(units: Units) -> float:
    return math.log(min(units.video_words, LONG_VIDEO_WORDS) / TYPICAL_VIDEO_WORDS)

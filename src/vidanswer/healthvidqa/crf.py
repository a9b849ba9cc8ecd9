"""The CRF tagger (Eq. 1 to 5)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cosine_similarity
from torch.nn.utils.rnn import pad_sequence
from torchcrf import CRF

from vidanswer.gated_qa.encoder import positional_encoding
from vidanswer.healthvidqa.backbone import Pretrained
from vidanswer.healthvidqa.expected_runs import expected_tags
from vidanswer.healthvidqa.segment_vectors import POOLINGS, encode
from vidanswer.healthvidqa.segments import BEGIN, INSIDE, OUTSIDE, Segment, Tagged
from vidanswer.healthvidqa.settings import CrfModel

HEADS = 4
FORBIDDEN = -1e4
LSTM_WIDTH = 64
REACHES = (1, 2, 4, 8)  # segments on either side


@dataclass(frozen=True)
class Stretch:
    """Some consecutive segments of a training video."""

    segments: Sequence[Segment]
    tags: list[int]
    first: int  # its place in the video


class CrfTagger(nn.Module):
    """Videos are scored one at a time, so there is no padding for a tag to depend on."""

    def __init__(self, settings: CrfModel) -> None:
        super().__init__()
        self.settings, self.encoder = settings, Pretrained(settings.encoder)
        kind = _Attending if settings.context == "transformer" else _Recurrent
        self.context: _Attending | _Recurrent = kind(
            self.encoder.net.config.hidden_size, settings.dropout
        )
        self.to_scores, self.crf = nn.Linear(self.context.width, 3), CRF(3)
        with torch.no_grad():  # pytorch-crf knows nothing of B, I and O
            self.crf.start_transitions[INSIDE] = self.crf.transitions[OUTSIDE, INSIDE] = FORBIDDEN
        self.known: dict[str, Tensor] = {}  # a frozen encoder's stored vectors, by text

    def vectors(self, texts: Sequence[str]) -> Tensor:
        """Eq. 1."""
        if self.known:
            pooled = torch.stack([self.known[text].to(self.to_scores.weight) for text in texts])
        else:
            pooled = encode(self.encoder, texts, self.settings.segment_tokens)
        return pooled[:, POOLINGS.index(self.settings.pooling)]

    def scores(self, segments: Sequence[Segment], first: int = 0) -> Tensor:
        """(segments, 3)."""
        h = self.vectors([segment.text for segment in segments])
        return self.to_scores(self.context(h, first)).float()  # Eq. 4

    def forward(self, examples: list[Stretch]) -> dict[str, Tensor]:
        scores = pad_sequence([self.scores(each.segments, each.first) for each in examples])
        tags = pad_sequence([torch.tensor(each.tags) for each in examples], padding_value=-1)
        tags = tags.to(scores.device)
        return {"loss": -self.crf(scores, tags.clamp(min=0), tags >= 0, "token_mean")}  # Eq. 5

    @torch.no_grad()
    def tag(self, segments: Sequence[Segment]) -> list[int]:
        return self.taggings(segments, [self.settings.threshold])[0]

    @torch.no_grad()
    def taggings(
        self, segments: Sequence[Segment], thresholds: Sequence[float | None]
    ) -> list[list[int]]:
        """For None, the likeliest tagging, as in the paper; otherwise `expected_tags`."""
        scores = self.scores(segments)[:, None]
        every = torch.ones_like(scores[..., 0], dtype=torch.bool)
        (likeliest,) = self.crf.decode(scores, every)
        with torch.enable_grad():  # a log-likelihood's gradient is its tags less their marginals
            tags = torch.tensor(likeliest, device=scores.device)[:, None]
            (slope,) = torch.autograd.grad(self.crf(scores.requires_grad_(), tags, every), scores)
        marginals = (nn.functional.one_hot(tags, 3) - slope)[:, 0].double().cpu().numpy()
        return [likeliest if t is None else expected_tags(marginals, t) for t in thresholds]


class _Attending(nn.Module):
    """The paper's: positions, and one Transformer layer."""

    def __init__(self, width: int, dropout: float) -> None:
        super().__init__()
        self.width, self.layer = width, nn.TransformerEncoderLayer(width, HEADS, width, dropout)

    def forward(self, h: Tensor, first: int) -> Tensor:
        position = torch.arange(first, first + len(h), device=h.device)
        return self.layer(h + positional_encoding(position, self.width))  # Eq. 2, 3


class _Recurrent(nn.Module):
    """Ours: an LSTM, which is also told how alike the speech before and after each segment is."""

    width = 2 * LSTM_WIDTH

    def __init__(self, hidden: int, dropout: float) -> None:
        super().__init__()
        self.dropout = nn.Dropout(dropout)
        self.from_states = nn.Linear(2 * hidden, self.width)
        self.from_likeness = nn.Linear(len(REACHES) + 1, self.width)
        self.lstm = nn.LSTM(self.width, LSTM_WIDTH, bidirectional=True)

    def forward(self, h: Tensor, first: int) -> Tensor:
        own = h - h.mean(0)
        so_far = nn.functional.pad(own.cumsum(0), (0, 0, 1, 0))
        at = torch.arange(len(h), device=h.device)
        likeness = [cosine_similarity(h, h.mean(0))] + [
            cosine_similarity(
                so_far[at] - so_far[(at - reach).clamp(min=0)],
                so_far[(at + reach).clamp(max=len(h))] - so_far[at],
            )
            for reach in REACHES
        ]
        states = torch.cat([nn.functional.layer_norm(x, x.shape[1:]) for x in (h, own)], 1)
        x = self.from_states(self.dropout(states)) + self.from_likeness(
            4 * torch.stack(likeness, 1)
        )
        x = nn.functional.gelu(x)
        return self.dropout(x + self.lstm(self.dropout(x))[0])


class Stretches(torch.utils.data.Dataset):
    """Training videos, a long one cropped afresh each epoch."""

    def __init__(self, videos: list[Tagged], most: int, seed: int) -> None:
        self.videos, self.most, self.seed, self.epoch = videos, most, seed, 0

    def __len__(self) -> int:
        return len(self.videos)

    def __getitem__(self, index: int) -> Stretch:
        _, segments, tags = self.videos[index]
        rng = np.random.default_rng([self.seed, self.epoch, index])
        first = int(rng.integers(max(len(tags) - self.most, 0) + 1))
        opening, *rest = tags[first : first + self.most]
        opening = BEGIN if opening == INSIDE else opening
        return Stretch(segments[first : first + self.most], [opening, *rest], first)

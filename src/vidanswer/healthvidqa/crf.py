"""The CRF tagger (Eq. 1 to 5)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torchcrf import CRF

from vidanswer.gated_qa.encoder import positional_encoding
from vidanswer.healthvidqa.backbone import Pretrained
from vidanswer.healthvidqa.segments import BEGIN, INSIDE, OUTSIDE, Segment, Tagged
from vidanswer.healthvidqa.settings import CrfModel

HEADS = 4
FORBIDDEN = -1e4
SEGMENTS_AT_ONCE = 256


@dataclass(frozen=True)
class Stretch:
    """Some consecutive segments of a training video."""

    segments: Sequence[Segment]
    tags: list[int]
    first: int  # its place in the video


class CrfTagger(nn.Module):
    """Videos go through one at a time, so there is no padding for a tag to depend on."""

    def __init__(self, settings: CrfModel) -> None:
        super().__init__()
        self.settings, self.encoder = settings, Pretrained(settings.encoder)
        width = self.encoder.net.config.hidden_size
        self.context = nn.TransformerEncoderLayer(width, HEADS, width, settings.dropout)
        self.to_scores, self.crf = nn.Linear(width, 3), CRF(3)
        with torch.no_grad():  # pytorch-crf knows nothing of B, I and O
            self.crf.start_transitions[INSIDE] = self.crf.transitions[OUTSIDE, INSIDE] = FORBIDDEN
        # With a dict here, each text is encoded once. That is right only for a frozen encoder.
        self.cache: dict[str, Tensor] | None = None

    def vectors(self, texts: Sequence[str]) -> Tensor:
        """Eq. 1: each segment's last token, which is XLNet's summary and BERT's separator."""
        known = {} if self.cache is None else self.cache
        new = [text for text in dict.fromkeys(texts) if text not in known]
        for at in range(0, len(new), SEGMENTS_AT_ONCE):
            some, most = new[at : at + SEGMENTS_AT_ONCE], self.settings.segment_tokens
            rows = self.encoder.tokenizer(some, truncation=True, max_length=most)["input_ids"]
            last = torch.stack([states[-1] for states in self.encoder(rows)])
            known.update(zip(some, last, strict=True))
        return torch.stack([known[text] for text in texts])

    def scores(self, segments: Sequence[Segment], first: int = 0) -> Tensor:
        """(segments, 1, 3), as pytorch-crf takes a batch of one."""
        h = self.vectors([segment.text for segment in segments])
        position = torch.arange(first, first + len(h), device=h.device)
        u = self.context(h + positional_encoding(position, h.shape[1]))  # Eq. 2, 3
        return self.to_scores(u).float()[:, None]  # Eq. 4

    def forward(self, examples: list[Stretch]) -> dict[str, Tensor]:
        likelihood = []
        for stretch in examples:
            scores = self.scores(stretch.segments, stretch.first)
            tags = torch.tensor(stretch.tags, device=scores.device)[:, None]
            likelihood.append(self.crf(scores, tags, _every(scores)))  # Eq. 5
        return {"loss": -torch.stack(likelihood).sum() / sum(len(each.tags) for each in examples)}

    @torch.no_grad()
    def tag(self, segments: Sequence[Segment]) -> list[int]:
        scores = self.scores(segments)
        return self.crf.decode(scores, _every(scores))[0]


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


def _every(scores: Tensor) -> Tensor:
    """A mask of no padding. pytorch-crf's own is of a type that torch is dropping."""
    return torch.ones_like(scores[..., 0], dtype=torch.bool)

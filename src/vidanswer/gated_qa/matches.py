"""Ours, for small data: how well each frame matches each hypothesis, by the frozen vectors alone.

Word attention must learn from the questions what it means for two words to match. With two
thousand questions it memorises them first, and the pretrained vectors already know.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from vidanswer.gated_qa.passages import Passages

# A word's best cosine is counted by how far it passes each of these.
LEVELS = (0.0, 0.25, 0.5, 0.7)
# The question, the option, and the option's words that the question lacks.
PARTS = 3
PLACES = 6  # where in the clip a frame is, as nearness to this many evenly spaced points
OPTION_FEATURES = 3
SHARPNESS = 4  # of the two maps from frozen vectors, which would otherwise learn too slowly


class FrozenMatches(nn.Module):
    """Learns only how much each word counts, and what to make of the matches."""

    def __init__(self, vector_width: int, streams: int, width: int) -> None:
        super().__init__()
        self.importance = nn.Linear(vector_width, 1, bias=False)
        nn.init.zeros_(self.importance.weight)
        self.usual_place = nn.Linear(vector_width, PLACES)
        self.place_direction = nn.Parameter(torch.randn(width))
        features = 3 * streams * PARTS * (len(LEVELS) + 2) + OPTION_FEATURES + PLACES
        self.mix = nn.Sequential(nn.Linear(features, width), nn.ReLU(), nn.LayerNorm(width))

    def forward(
        self, qa: Passages, in_option: Tensor, streams: list[tuple[Passages, Tensor]], options: int
    ) -> Tensor:
        """-> (hypotheses, frames, width). Each stream comes with the group of each frame."""
        words = Passages(functional.normalize(qa.vectors), qa.layout)
        membership = part_membership(words, in_option)  # (hypotheses, PARTS, longest)
        importance = self.importance(qa.vectors / qa.vectors.shape[1] ** 0.5)[:, 0].float()
        weights = membership * qa.layout.by_group((SHARPNESS * importance).sigmoid())[:, None]
        weights = weights / weights.sum(2, keepdim=True).clamp(min=1e-3)
        meanings = functional.normalize(weights @ words.layout.by_group(words.vectors), dim=2)

        found = torch.cat(
            [
                frame_matches(words, membership, weights, meanings, stream).index_select(1, frames)
                for stream, frames in streams
            ],
            2,
        ).unflatten(0, (-1, options))  # (questions, options, frames, features)
        # As they are, against the other frames, and against the other options.
        seen = [found, *(found - found.mean(dim, keepdim=True) for dim in (2, 1))]
        seen.append(option_features(membership, meanings, options)[:, :, None])
        near = places(found.shape[2]).to(found)  # (frames, PLACES)
        seen.append(near)
        features = [x.expand(*found.shape[:3], -1) for x in seen]
        # A question often says where to look: "at the start", "after".
        expected = self.usual_place(SHARPNESS * meanings[:, 0]) @ near.T  # (hypotheses, frames)
        mixed = self.mix(torch.cat(features, 3).flatten(0, 1))
        return mixed + expected[..., None] * self.place_direction


def part_membership(words: Passages, in_option: Tensor) -> Tensor:
    """How far each word of each hypothesis is in each part. `words` are unit vectors."""
    real, vectors = ~words.layout.repeated, words.layout.by_group(words.vectors)
    option = real & words.layout.by_group(in_option)
    question = real & ~option
    echo = (vectors @ vectors.mT * question[:, None]).amax(2)
    return torch.stack([question, option, option * (1 - echo).clamp(min=0)], 1)


def frame_matches(
    words: Passages, membership: Tensor, weights: Tensor, meanings: Tensor, stream: Passages
) -> Tensor:
    """-> (hypotheses, the stream's groups, features).

    For each part: its words' mean match at each level, its best word's, and its meaning's.
    """
    seen, layout = functional.normalize(stream.vectors), stream.layout
    best = words.layout.by_group(layout.by_group(seen @ words.vectors.T).amax(1).T)
    passed = (best[..., None] - best.new_tensor(LEVELS)).relu()  # (hypotheses, longest, groups, 4)
    by_level = torch.einsum("hpw,hwgl->hpgl", weights, passed)
    best_word = (membership[..., None] * best[:, None]).amax(2)  # (hypotheses, PARTS, groups)
    shown = functional.normalize((layout.by_group(seen) * ~layout.repeated[..., None]).sum(1))
    overall = torch.stack([best_word, meanings @ shown.T], 3)
    return torch.cat([by_level, overall], 3).transpose(1, 2).flatten(2)


def option_features(membership: Tensor, meanings: Tensor, options: int) -> Tensor:
    """(questions, options, 3): length, likeness to the question, and to the other options."""
    question, option, _ = meanings.unflatten(0, (-1, options)).unbind(2)
    length = membership[:, 1].sum(1).log().view(-1, options) / 3
    likeness = ((option * other).sum(2) for other in (question, option.mean(1, keepdim=True)))
    features = torch.stack([length, *likeness], 2)
    return features - features.mean(1, keepdim=True)


def places(frames: int) -> Tensor:
    share = (torch.arange(frames) + 0.5) / frames
    return torch.exp(-(((share[:, None] - torch.linspace(0, 1, PLACES)) * (PLACES - 1)) ** 2))

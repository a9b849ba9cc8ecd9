"""Joining frames to words: the paper's late fusion (section 4.2), and ours, aligned in time.

Each takes the tokens' `states` (tokens, hidden), the `question` (hidden,), a row of `frames` for
each word, and each token's `word`. It gives new states, and a gate for each word if it has one.
"""

import hashlib

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoConfig, AutoModel

from vidanswer.gated_qa.selection import Gates
from vidanswer.healthvidqa.settings import Backbone
from vidanswer.pretrained import pretrained

GATE_WIDTH = 64
EDGE_WORDS = 4  # a word is compared with this many before it, and after it


class LateFusion(nn.Module):
    """One vector for the whole video is joined to every token, so it carries no timing."""

    def __init__(self, hidden: int, settings: Backbone) -> None:
        super().__init__()
        self.vision = MatrixEncoder(settings)
        self.project = _from_identity(hidden, self.vision.width)

    def forward(
        self, states: Tensor, question: Tensor, frames: Tensor, word: Tensor
    ) -> tuple[Tensor, None]:
        video = self.vision(frames).expand(len(states), -1)  # V
        return self.project(torch.cat([states, video], 1)).relu(), None  # x_i, projected


class MatrixEncoder(nn.Module):
    """p of section 4.2: the (words, width) matrix, read as a picture by a vision model."""

    def __init__(self, settings: Backbone) -> None:
        super().__init__()
        with pretrained(settings.name, settings.revision, tokenizer=False) as source:
            config = AutoConfig.from_pretrained(**source)
            if settings.layers:
                config.num_hidden_layers = settings.layers
            config.mask_ratio = 0.0  # or ViT-MAE hides three quarters of the picture
            self.net = AutoModel.from_pretrained(**source, config=config, dtype=torch.float32)
        self.frozen = settings.learn == "nothing"
        self.net.requires_grad_(not self.frozen)
        self.width: int = getattr(config, "hidden_size", None) or config.hidden_sizes[-1]
        self.known: dict[bytes, Tensor] = {}

    def forward(self, frames: Tensor) -> Tensor:
        if not self.frozen:
            return self._encode(frames)
        key = hashlib.sha256(frames.cpu().numpy().tobytes()).digest()
        if key not in self.known:
            self.net.eval()
            self.known[key] = self._encode(frames)
        return self.known[key]

    def _encode(self, frames: Tensor) -> Tensor:
        config = self.net.config
        resized = functional.interpolate(
            frames[None, None], (config.image_size,) * 2, mode="bilinear", antialias=True
        )
        picture = functional.layer_norm(resized, resized.shape).expand(-1, 3, -1, -1)
        if hasattr(config, "num_frames"):  # VideoMAE sees it as a film in which nothing moves
            picture = picture[:, None].expand(-1, config.num_frames, -1, -1, -1)
        states = self.net(pixel_values=picture).last_hidden_state[0]
        by_patch = states.flatten(1).T if states.dim() == 3 else states  # ConvNeXt's are a grid
        return functional.layer_norm(by_patch.mean(0), (self.width,))


class AlignedFusion(nn.Module):
    """Each word gets the frame that is shown as it is said, through paper B's gates.

    One that `sees` nothing is the control: it has the same gates and losses, over blank frames.
    """

    def __init__(self, hidden: int, frame_width: int, sees: bool) -> None:
        super().__init__()
        self.sees, width = sees, GATE_WIDTH
        self.from_frames = nn.Sequential(nn.LayerNorm(frame_width), nn.Linear(frame_width, width))
        self.from_question, self.from_words = nn.Linear(hidden, width), nn.Linear(hidden, width)
        self.mix = nn.Conv1d(3 * width, width, 3, padding=1)
        self.gates = Gates(width)
        self.project = _from_identity(hidden, (3 + Gates.views) * width)

    def forward(
        self, states: Tensor, question: Tensor, frames: Tensor, word: Tensor
    ) -> tuple[Tensor, Tensor]:
        # What is on the screen all the time tells no moment from another.
        seen = self.from_frames((frames - frames.mean(0)) * self.sees)  # (words, width)
        said = self.from_words(states)
        said = said.new_zeros(seen.shape).index_add(0, word, said)
        joined = torch.cat([seen, seen * self.from_question(question), said], 1)
        z = self.mix(joined.T).T.relu()
        views, local = self.gates(z[None])  # paper B, Eq. 19 to 24
        gated = z * local[0].sigmoid()
        # An answer begins where the gate opens, and ends where it shuts.
        near = functional.avg_pool1d(functional.pad(gated.T, (EDGE_WORDS,) * 2), EDGE_WORDS, 1).T
        before, after = near[: len(z)], near[EDGE_WORDS + 1 :]
        video = functional.layer_norm(views, views.shape[1:]).expand(len(z), -1)
        by_word = torch.cat([gated, before, after, video], 1)
        return self.project(torch.cat([states, by_word[word]], 1)).relu(), local[0, :, 0]


def _from_identity(hidden: int, joined: int) -> nn.Linear:
    """Back to the text encoder's width. At first it passes the text on, as RC has it."""
    layer = nn.Linear(hidden + joined, hidden)
    with torch.no_grad():
        layer.weight[:, :hidden] = torch.eye(hidden)
    return layer

"""From frames to one vector for the classifier: by gates (Eq. 19 to 24), or by a span."""

import torch
from torch import Tensor, nn

SPAN_MARGIN_FRAMES = 3


class Gates(nn.Module):
    views = 3

    def __init__(self, width: int) -> None:
        super().__init__()
        self.local_gate, self.global_gate = nn.Linear(width, 1), nn.Linear(width, 1)

    def forward(self, z: Tensor) -> tuple[Tensor, Tensor]:
        """(hypotheses, frames, width) -> the pooled views, and the local gate's logits."""
        local = self.local_gate(z)
        by_local = (z * local.sigmoid()).sum(1)  # Eq. 19, 20
        by_global = (z * self.global_gate(z).sigmoid()).sum(1)  # Eq. 21, 22
        return torch.cat([z.amax(1), by_global, by_local], 1), local  # Eq. 23, 24


class FrameSpan(nn.Module):
    """The baseline from STAGE (Lei et al., 2020)."""

    views = 2

    def __init__(self, width: int) -> None:
        super().__init__()
        self.ends = nn.Linear(width, 2)

    def forward(self, z: Tensor) -> tuple[Tensor, Tensor]:
        """(hypotheses, frames, width) -> the pooled views, and the start and end logits."""
        ends = self.ends(z)
        first, last = likeliest_span(ends.detach())
        frame = torch.arange(z.shape[1], device=z.device)
        far = (frame < first[:, None] - SPAN_MARGIN_FRAMES) | (
            frame > last[:, None] + SPAN_MARGIN_FRAMES
        )
        return torch.cat([z.amax(1), z.masked_fill(far[..., None], -torch.inf).amax(1)], 1), ends


def likeliest_span(ends: Tensor) -> tuple[Tensor, Tensor]:
    """(rows, frames, 2) start and end scores -> the first and last frames with the best sum."""
    best_start, first = ends[..., 0].cummax(1)
    last = (best_start + ends[..., 1]).argmax(1)
    return first.gather(1, last[:, None])[:, 0], last


def gated_span(gate: Tensor, cut: float) -> tuple[Tensor, Tensor]:
    """(rows, frames) scores -> the run of frames that most exceeds a threshold.

    The threshold lies a share `cut` of the way from a row's lowest score to its highest, since each
    frame loss leaves the scores at a level of its own.
    """
    excess = gate - torch.lerp(gate.amin(1, keepdim=True), gate.amax(1, keepdim=True), cut)
    total = excess.cumsum(1)
    return likeliest_span(torch.stack([excess - total, total], 2))

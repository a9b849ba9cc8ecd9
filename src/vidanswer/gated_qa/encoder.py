"""The CNN encoder (Eq. 1), over packed passages."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from vidanswer.gated_qa.passages import Layout

CONVOLUTIONS = 2  # the paper's L; its N is 1


class ConvEncoder(nn.Module):
    def __init__(self, width: int, kernel: int, dropout: float) -> None:
        super().__init__()
        self.layers = nn.ModuleList(_SeparableConv(width, kernel) for _ in range(CONVOLUTIONS))
        self.dropout, self.norm = nn.Dropout(dropout), nn.LayerNorm(width)

    def forward(self, x: Tensor, layout: Layout) -> Tensor:
        """(words, width) -> (words, width). No word sees another passage."""
        x = x + positional_encoding(layout.position, x.shape[1])
        for layer in self.layers:
            x = x + layer(x, layout)
        return self.norm(self.dropout(x))


def positional_encoding(position: Tensor, width: int) -> Tensor:
    """(words,) -> (words, width): the Transformer's sines and cosines."""
    rate = 10_000 ** -(torch.arange(0, width, 2, device=position.device) / width)
    angle = torch.arange(int(position.max()) + 1, device=position.device)[:, None] * rate
    return torch.cat([angle.sin(), angle.cos()], 1).index_select(0, position)


class _SeparableConv(nn.Module):
    """f of Eq. 1: layer normalisation, a depthwise-separable convolution, ReLU."""

    def __init__(self, width: int, kernel: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.depthwise = nn.Conv1d(width, width, kernel, groups=width, bias=False)
        self.pointwise = nn.Linear(width, width)

    def forward(self, x: Tensor, layout: Layout) -> Tensor:
        (words, width), reach = x.shape, self.depthwise.kernel_size[0] // 2
        # Zeros between the passages are each one's own padding.
        slot = torch.arange(words, device=x.device) + reach * layout.passage
        normed = self.norm(x)
        spaced = normed.new_zeros(words + reach * len(layout.passage_words), width)
        image = spaced.index_copy(0, slot, normed)[None, :, None].permute(0, 3, 1, 2)
        # As a channels-last image, it is twice as fast as `self.depthwise` itself.
        mixed = functional.conv2d(
            image, self.depthwise.weight[..., None], padding=(reach, 0), groups=width
        )
        rows = mixed.permute(0, 2, 3, 1).reshape(-1, width)
        return self.pointwise(rows.index_select(0, slot)).relu()

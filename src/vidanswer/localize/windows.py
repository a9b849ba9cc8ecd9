"""Reading a transcript of any length beside a question, one window at a time."""

import math

import torch
from torch import Tensor, nn

from vidanswer.localize.units import Prompt

# Small batches stay in the CPU's cache, and bound the memory that a long transcript takes.
WINDOWS_A_BATCH = 16


def lay_windows(tokens: int, most: int, context: int) -> tuple[Tensor, Tensor, Tensor]:
    """Cover `tokens` positions with windows of one length, so that none needs padding.

    Each window owns at most `most` positions and sees `context` more on either side; at the ends
    of the transcript it slides inwards. Returns the positions in each window (windows, length),
    and for each position its owner and its place there, both (tokens,).
    """
    owned = math.ceil(tokens / math.ceil(tokens / most))
    length = min(owned + 2 * context, tokens)
    firsts = (torch.arange(0, tokens, owned) - context).clamp(0, tokens - length)
    owner = torch.arange(tokens) // owned
    return firsts[:, None] + torch.arange(length), owner, torch.arange(tokens) - firsts[owner]


def read_windows(
    encoder: nn.Module, prompt: Prompt, tokens: Tensor, most: int, context: int
) -> tuple[Tensor, Tensor, Tensor]:
    """Encode every token once, in the window that owns it.

    Returns each token's state (tokens, hidden), the mean state of the question as it was read
    beside each window (windows, hidden), and each token's window (tokens,).
    """
    device = tokens.device
    positions, owner, place = (x.to(device) for x in lay_windows(len(tokens), most, context))
    before, after = (x.to(device).expand(len(positions), -1) for x in (prompt.before, prompt.after))
    ids = torch.cat([before, tokens[positions], after], dim=1)  # (windows, length)
    types = torch.zeros_like(ids)
    types[:, len(prompt.before) :] = prompt.transcript_type
    batches = zip(ids.split(WINDOWS_A_BATCH), types.split(WINDOWS_A_BATCH), strict=True)
    states = torch.cat([encoder(input_ids=i, token_type_ids=t)[0] for i, t in batches])
    return states[owner, len(prompt.before) + place], states[:, prompt.question_at].mean(1), owner

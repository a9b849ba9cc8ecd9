"""Ours, for small data: how well each frame matches each hypothesis, by the frozen vectors alone.

Word attention must learn from the questions what it means for two words to match. With two
thousand questions it cannot, and the pretrained vectors already know.
"""

import torch
from torch import Tensor
from torch.nn import functional

from vidanswer.gated_qa.passages import Passages

# A best cosine is counted by how far it passes each of these.
LEVELS = (0.0, 0.3, 0.6)
# For the question, the option and the option's new words: each level, and the cosine of the means.
# Each is given as it is, against the other frames, and against the other options.
FEATURES = 3 * (len(LEVELS) + 1) * 3


@torch.no_grad()
def frame_matches(
    qa: Passages, in_option: Tensor, stream: Passages, frames: Tensor, options: int
) -> Tensor:
    """-> (hypotheses, frames, FEATURES). `in_option` (words,) tells options from questions."""
    words, seen = (functional.normalize(side.vectors, dim=1) for side in (qa, stream))
    by_hypothesis = qa.layout.by_group(words)  # (hypotheses, longest, width)
    real, option = ~qa.layout.repeated, qa.layout.by_group(in_option)
    question = real & ~option
    # An option's word that the question also has cannot tell the options apart.
    echo = (by_hypothesis @ by_hypothesis.mT * question[:, None]).amax(2)
    parts = torch.stack([question, real & option, (real & option) * (1 - echo).clamp(min=0)], 1)
    parts = parts / parts.sum(2, keepdim=True).clamp(min=1e-3)  # (hypotheses, 3, longest)

    best = stream.layout.by_group(seen @ words.T).amax(1).T  # (words, groups)
    passed = (best[..., None] - best.new_tensor(LEVELS)).relu()
    by_level = torch.einsum("hpw,hwgl->hgpl", parts, qa.layout.by_group(passed))
    means = (stream.layout.by_group(seen) * ~stream.layout.repeated[..., None]).sum(1)
    overall = functional.normalize(parts @ by_hypothesis, dim=2) @ functional.normalize(means).T
    found = torch.cat([by_level, overall.mT[..., None]], 3).flatten(2).index_select(1, frames)

    found = found.unflatten(0, (-1, options))  # (questions, options, frames, features)
    contrasts = [found - found.mean(dim, keepdim=True) for dim in (2, 1)]
    return torch.cat([found, *contrasts], 3).flatten(0, 1)

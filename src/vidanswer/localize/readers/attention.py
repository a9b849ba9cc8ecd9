"""Looking inside a reader: where it believes the answer is, and what its question attends to."""

import torch
from torch import Tensor

from vidanswer.localize.readers.rc import Asking, Packed, Reader
from vidanswer.localize.spans import SpanScores
from vidanswer.localize.windows import lay_windows


def inside_by_second(scores: SpanScores, seconds: int) -> Tensor:
    """(seconds,): the total probability of the spans that hold the middle of each second."""
    first, stop = (scores.seconds.cpu() + 0.5).long().clamp(0, seconds).unbind(1)
    probability = scores.logits.softmax(0).cpu()
    change = torch.zeros(seconds + 1).index_add(0, first, probability)
    return change.index_add(0, stop, -probability).cumsum(0)[:-1].clamp(0, 1)


@torch.no_grad()
def question_attention(reader: Reader, asking: Asking) -> Tensor:
    """(question tokens, words): the last layer's attention, averaged over its heads."""
    net, prompt, settings = reader.encoder.net, asking.prompt, reader.settings
    net.set_attn_implementation("eager")  # the fused kernels keep no weights
    tokens, asked = asking.words.tokens, len(prompt.before)
    windows, owner, place = lay_windows(
        len(tokens), settings.window_tokens, settings.context_tokens
    )
    by_token = []
    for number, window in enumerate(windows):
        ids = torch.cat([prompt.before, tokens[window], prompt.after])[None].to(net.device)
        types = (torch.arange(ids.shape[1])[None].to(ids) >= asked) * prompt.transcript_type
        with reader.encoder.autocast():
            out = Packed(net, asked)(ids, types, output_attentions=True)
        is_global = "global_attentions" in out
        heads = out.global_attentions[-1][0].mT if is_global else out.attentions[-1][0]
        by_token.append(
            heads.float().mean(0).cpu()[prompt.question_at, asked + place[owner == number]]
        )
    weights = torch.cat(by_token, 1)
    return torch.zeros(len(weights), len(asking.words)).index_add(
        1, asking.words.unit_of_token, weights
    )

"""Paper B, equation by equation, on the weights of a `GatedQA`: slow, and easy to check.

Each question is read alone, each frame holds its own copy of its words, every tensor is padded and
masked, and every concatenation in the paper exists. It uses none of the fast model's code.
"""

import torch
from torch.nn import functional as F
from torch.nn.utils.rnn import pad_sequence


def linear_relu(layer, *parts):
    return F.linear(torch.cat(torch.broadcast_tensors(*parts), -1), layer.weight, layer.bias).relu()


def fuse(layer, a, b):
    return linear_relu(layer, a, b, a * b, a + b)


def similarity(a, b):
    return (
        10
        * (a / a.norm(dim=-1, keepdim=True).clamp(min=1e-12))
        @ (b / b.norm(dim=-1, keepdim=True).clamp(min=1e-12)).transpose(-1, -2)
    )


def softmax(scores, keys):
    return scores.masked_fill(~keys[..., None, :], -torch.inf).softmax(-1)


def maxpool(x, mask):
    return x.masked_fill(~mask[..., None], -torch.inf).max(-2).values


def padded(rows):
    mask = pad_sequence([torch.ones(len(row), dtype=torch.bool) for row in rows], batch_first=True)
    return pad_sequence(rows, batch_first=True), mask


def encode(encoder, x, mask, first_position):
    """Eq. 1, on (sequences, length, width)."""
    width = x.shape[2]
    position = first_position[:, None, None] + torch.arange(x.shape[1])[:, None]
    angle = position / 10_000 ** (torch.arange(0, width, 2) / width)
    x = x + torch.cat([angle.sin(), angle.cos()], 2)
    for f in encoder.layers:
        normed = (f.norm(x) * mask[..., None]).transpose(1, 2)
        mixed = F.conv1d(normed, f.depthwise.weight, padding="same", groups=width)
        x = f.pointwise(mixed.transpose(1, 2)).relu() + x
    return encoder.norm(encoder.dropout(x))


def encode_groups(model, passages, groups, is_text):
    """The encoded words of each group, padded: (groups, words, width), and their mask."""
    layout = passages.layout
    members = [list(dict.fromkeys(layout.members[group].tolist())) for group in groups]
    chosen = [layout.passage == passage for group in members for passage in group]
    x, mask = padded([passages.vectors[words].to(model.mean) for words in chosen])
    x = model.text_input((x - model.mean) * model.scale) if is_text else model.object_input(x)
    x = encode(model.word_encoder, x, mask, torch.stack([layout.position[w][0] for w in chosen]))
    each = iter([words[:length] for words, length in zip(x, mask.sum(1), strict=True)])
    return padded([torch.cat([next(each) for _ in group]) for group in members])


def attend(model, x, other, other_mask):
    attended = softmax(similarity(x, other), other_mask) @ other  # Eq. 2, 3 and 5
    return linear_relu(model.word_attention.f1, x, attended, x * attended)


def word_attention(model, qa, qa_mask, s, s_mask):
    """`qa` is (options, 1, words, width), and `s` is (1, frames, words, width)."""
    qa_m = maxpool(attend(model, qa, s, s_mask), qa_mask)  # Eq. 4
    s_m = maxpool(attend(model, s, qa, qa_mask), s_mask)  # Eq. 6
    return fuse(model.word_attention.f2, qa_m, s_m)  # Eq. 7, 8


def frame_attention(model, s, v):
    scores = similarity(s, v)  # Eq. 9
    s_att = scores.transpose(1, 2).softmax(2) @ s + s  # Eq. 10
    v_hat = fuse(model.frame_attention.f3, v, s_att)  # Eq. 11
    v_att = scores.softmax(2) @ v + v  # Eq. 12
    s_hat = fuse(model.frame_attention.f3, s, v_att)  # Eq. 13
    return s_hat + v_hat  # Eq. 14


def integrate(model, u_sv, u_sd):
    attention, x = model.integration.attention, torch.cat([u_sv, u_sd], 1)
    q, k, v = F.linear(x, attention.in_proj_weight, attention.in_proj_bias).chunk(3, 2)
    heads = [
        (q_i @ k_i.transpose(1, 2) / q_i.shape[2] ** 0.5).softmax(2) @ v_i
        for q_i, k_i, v_i in zip(q.chunk(4, 2), k.chunk(4, 2), v.chunk(4, 2), strict=True)
    ]
    u_svd = x + attention.out_proj(torch.cat(heads, 2))  # Eq. 15, 16
    frames = u_sv.shape[1]
    return u_svd[:, :frames] + u_svd[:, frames:]  # Eq. 17


def read(model, example, question):
    """One question's logits (options,), and its frame logits (options, frames, 1 or 2)."""
    settings, frames = model.settings, example.inside.shape[1]
    options = len(example.qa.layout.members) // len(example.answers)
    hypotheses = range(question * options, (question + 1) * options)
    qa, qa_mask = (x[:, None] for x in encode_groups(model, example.qa, hypotheses, True))
    streams = []
    for name, stream in example.streams.items():
        is_text = name != "objects" or settings.objects == "phrases"
        streams.append(
            [x[None] for x in encode_groups(model, stream.passages, stream.frames, is_text)]
        )

    if not streams:
        u = [maxpool(qa, qa_mask).expand(-1, frames, -1)]
    elif settings.attention == "dual":
        s, *others = (word_attention(model, qa, qa_mask, *stream) for stream in streams)
        u = [frame_attention(model, s, v) for v in others] or [s]
    else:
        s, *others = (attend(model, qa, *stream) for stream in streams)
        by_word = [fuse(model.word_attention.f2, s, v) for v in others] or [s]
        u = [maxpool(words, qa_mask) for words in by_word]
    z = integrate(model, *u) if len(u) == 2 else u[0]

    everywhere = torch.ones(options, frames, dtype=torch.bool)
    z = encode(model.frame_encoder, z, everywhere, torch.zeros(options))  # Eq. 18
    z_max = maxpool(z, everywhere)  # Eq. 23
    if settings.selection == "span":
        ends, near = model.selection.ends(z), ~everywhere
        for option, (start, end) in enumerate(ends.transpose(1, 2).tolist()):
            spans = [(i, j) for i in range(frames) for j in range(i, frames)]
            i, j = max(spans, key=lambda span: start[span[0]] + end[span[1]])
            near[option, max(i - 3, 0) : j + 4] = True
        return model.classifier(torch.cat([z_max, maxpool(z, near)], 1))[:, 0], ends
    local = model.selection.local_gate(z)
    z_gl = z * torch.sigmoid(local)  # Eq. 19, 20
    z_gg = z * torch.sigmoid(model.selection.global_gate(z))  # Eq. 21, 22
    return model.classifier(torch.cat([z_max, z_gg.sum(1), z_gl.sum(1)], 1))[:, 0], local  # Eq. 24


def average(values):
    return values.mean() if len(values) else 0


def question_loss(model, example, question):
    logits, frames = read(model, example, question)
    answer, y = example.answers[question], example.inside[question]
    total = -torch.log(logits[answer].exp() / logits.exp().sum())  # Eq. 25
    if not example.timed[question]:
        return total
    if model.settings.selection == "span":
        if not y.any():
            return total
        log_p, inside = frames[answer].log_softmax(0), y.nonzero()[:, 0]
        return total - 0.5 * (log_p[inside[0], 0] + log_p[inside[-1], 1]) / 2
    s = torch.sigmoid(frames[answer, :, 0])
    terms = {
        "bce": -(y * s.log() + ~y * (1 - s).log()).sum(),  # Eq. 26
        "iofsm": 1 + average(s[~y]) - average(s[y]),  # Eq. 27
        "bbce": -(average(s[y].log()) + average((1 - s[~y]).log())),  # Eq. 28
    }
    return total + sum(terms[name] for name in model.settings.frame_losses)  # Eq. 29


def loss(model, examples):
    each = [question_loss(model, e, q) for e in examples for q in range(len(e.answers))]
    return torch.stack(each).mean()

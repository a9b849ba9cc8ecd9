"""How well the words of each unit match the words of the question."""

import torch
from torch import Tensor
from torch.nn.functional import max_pool1d, normalize

FEATURES = 18
NEAR_COSINE = 0.35  # above it, word vectors are mostly inflections or synonyms


def nearness(question: Tensor, tokens: Tensor, vectors: Tensor) -> Tensor:
    """(question, tokens): 1 for the same token, falling to 0 at `NEAR_COSINE`."""
    cosine = normalize(vectors[question]) @ normalize(vectors[tokens]).T
    return ((cosine - NEAR_COSINE) / (1 - NEAR_COSINE)).clamp(min=0)


def word_matches(
    question: Tensor, tokens: Tensor, unit_of_token: Tensor, vectors: Tensor, idf: Tensor
) -> Tensor:
    """The weighted share of the question that each unit says: (units, FEATURES).

    A match is exact, near (by word vectors) or an exact pair of neighbours. It is looked for
    within 1, 3 and 7 units. A question word weighs its IDF, or its IDF times its rarity in this
    video: a word that is said throughout tells no part of the video from another.
    """
    units = int(unit_of_token[-1]) + 1
    exact = (question[:, None] == tokens).float()  # (question, tokens)
    near = nearness(question, tokens, vectors)
    pair = torch.zeros_like(exact)
    pair[1:, 1:] = exact[1:, 1:] * exact[:-1, :-1]
    by_token = torch.stack([exact, near, pair])  # (3, question, tokens)
    found = by_token.new_zeros(3, len(question), units)
    found.scatter_reduce_(2, unit_of_token.expand_as(by_token), by_token, "amax")
    reach = torch.cat([max_pool1d(found, size, 1, size // 2) for size in (1, 3, 7)])
    rarity = (1 + found[0].sum(1)).rsqrt()  # (question,)
    weights = torch.stack([idf[question], idf[question] * rarity])
    weights = weights / weights.sum(1, keepdim=True)
    return torch.einsum("wq,kqu->uwk", weights, reach).flatten(1)


def inverse_document_frequency(documents: list[Tensor], vocabulary: int) -> Tensor:
    """Smoothed IDF of every token id; always positive."""
    counts = torch.bincount(torch.cat([doc.unique() for doc in documents]), minlength=vocabulary)
    return ((len(documents) + 2) / (counts + 1)).log()

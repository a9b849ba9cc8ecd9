"""Frozen word vectors: GloVe, an encoder's embedding table, or its hidden states."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Protocol

import numpy as np
import torch
from numpy.typing import NDArray
from pydantic import NonNegativeInt
from transformers import AutoModel, AutoTokenizer

from vidanswer.errors import InputError
from vidanswer.pretrained import pretrained
from vidanswer.schema import Checkpoint, Section

# The longest cut that the model makes is of a frame's captions.
MAX_WORDS = 100
BATCH_TOKENS = 2048


class VectorSettings(Section):
    encoder: Checkpoint
    layers: NonNegativeInt  # how many to run; 0 reads the embedding table, or a GloVe file


class StoreSettings(VectorSettings):
    clip_sets: list[str]  # whose texts are embedded


class Embedder(Protocol):
    """Here a *word* is whatever gets a vector: for an encoder, a token."""

    width: int

    def words(self, text: str) -> list[str]: ...

    def embed(self, texts: Sequence[str]) -> Iterator[tuple[str, NDArray]]:
        """Each text, in any order, with its (words, width) vectors."""


def load_embedder(settings: VectorSettings, glove_folder: Path) -> Embedder:
    """Static vectors are GloVe's, if the folder has a `.txt` file."""
    files = [] if settings.layers else sorted(glove_folder.glob("*.txt"))
    if len(files) > 1:
        raise InputError(f"{glove_folder}: keep one .txt file of word vectors in it")
    return Glove(files[0]) if files else Encoder(settings)


class Encoder:
    def __init__(self, settings: VectorSettings) -> None:
        with pretrained(settings.encoder.name, settings.encoder.revision) as source:
            # The space makes a text's first word the same token as it is anywhere else.
            self.tokenizer = AutoTokenizer.from_pretrained(**source, add_prefix_space=True)
            self.model = AutoModel.from_pretrained(
                **source, num_hidden_layers=max(settings.layers, 1), dtype=torch.float32
            )
        self.model.to("cuda" if torch.cuda.is_available() else "cpu").eval()
        self.layers, self.width = settings.layers, self.model.config.hidden_size

    def words(self, text: str) -> list[str]:
        tokens = self.tokenizer.tokenize(text)[:MAX_WORDS]
        return [self.tokenizer.convert_tokens_to_string([token]).strip() for token in tokens]

    def embed(self, texts: Sequence[str]) -> Iterator[tuple[str, NDArray]]:
        encoded = self.tokenizer(
            list(texts), truncation=True, max_length=MAX_WORDS + 2, return_special_tokens_mask=True
        )
        lengths = np.array([len(ids) for ids in encoded["input_ids"]])
        for length in np.unique(lengths):  # texts of one length need no padding
            alike = np.flatnonzero(lengths == length)
            for batch in np.array_split(alike, -(-len(alike) * length // BATCH_TOKENS)):
                states = self._states(torch.tensor([encoded["input_ids"][i] for i in batch]))
                for i, vectors in zip(batch, states, strict=True):
                    yield texts[i], vectors[np.array(encoded["special_tokens_mask"][i]) == 0]

    @torch.inference_mode()
    def _states(self, ids: torch.Tensor) -> NDArray:
        ids = ids.to(self.model.device)
        if not self.layers:
            return self.model.get_input_embeddings()(ids).cpu().numpy()
        return self.model(ids).last_hidden_state.cpu().numpy()


class Glove:
    """A text file with a word and its numbers on each line. An unknown word is all zeros."""

    def __init__(self, path: Path) -> None:
        self.table: dict[str, NDArray] = {}
        self.width = 0
        with path.open(encoding="utf-8-sig", errors="replace") as lines:
            for number, line in enumerate(lines, 1):
                fields = line.rstrip().split(" ")
                if len(fields) <= 2:  # a blank line, or word2vec's header
                    continue
                self.width = self.width or len(fields) - 1
                try:  # some of the 840B file's words hold spaces
                    vector = np.array(fields[1:][-self.width :], np.float16).reshape(self.width)
                except ValueError:
                    raise InputError(
                        f"{path}: line {number} is not a word and {self.width} numbers"
                    ) from None
                self.table[" ".join(fields[: -self.width])] = vector
        if not self.table:
            raise InputError(f"{path}: there are no word vectors in it")

    def words(self, text: str) -> list[str]:
        return re.findall(r"\w+?(?=n't)|n't|'\w+|\w+|[^\w\s]", text.lower())[:MAX_WORDS]

    def embed(self, texts: Sequence[str]) -> Iterator[tuple[str, NDArray]]:
        unknown = np.zeros(self.width, np.float16)
        for text in texts:
            vectors = [self.table.get(word, unknown) for word in self.words(text)]
            yield text, np.array(vectors).reshape(-1, self.width)

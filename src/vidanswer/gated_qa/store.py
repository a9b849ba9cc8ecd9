"""Word vectors on disk, memory-mapped: a set of any size is read in bounded memory."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

INDEX = np.dtype([("key", "<u8"), ("first", "<i8"), ("last", "<i8")])


class VectorStore:
    """`store[text]` is that text's (words, width) vectors. It holds digests, and no text."""

    def __init__(self, folder: Path) -> None:
        index = np.load(folder / "index.npy")
        self.keys, self.first, self.last = (index[name].copy() for name in ("key", "first", "last"))
        rows = self.last.max()
        self.vectors = np.memmap(folder / "vectors.f16", "<f2", "r").reshape(rows, -1)

    def __getitem__(self, text: str) -> NDArray:
        key = _key(text)
        at = np.searchsorted(self.keys, key)
        if at == len(self.keys) or self.keys[at] != key:
            raise KeyError(text)
        return self.vectors[self.first[at] : self.last[at]]

    @staticmethod
    def write(folder: Path, embedded: Iterable[tuple[str, NDArray]]) -> int:
        """Stream texts' vectors into `folder`. Returns the number of words."""
        folder.mkdir(parents=True, exist_ok=True)
        index, rows = [], 0
        with (folder / "vectors.f16").open("wb") as file:
            for text, vectors in embedded:
                file.write(vectors.astype("<f2").tobytes())
                index.append((_key(text), rows, rows := rows + len(vectors)))
        np.save(folder / "index.npy", np.sort(np.array(index, INDEX), order="key"))
        return rows


def _key(text: str) -> np.uint64:
    return np.frombuffer(hashlib.blake2b(text.encode(), digest_size=8).digest(), "<u8")[0]

"""Frame features on disk: `<video_id>.npy`, a row for each second."""

import math
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from vidanswer.arrays import mapped
from vidanswer.errors import InputError
from vidanswer.transcript import Span


class FeatureFolder:
    """It is false if it has no files. A folder that lacks only some videos is an error."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.width = folder, 0

    def __bool__(self) -> bool:
        return any(self.folder.glob("*.npy"))

    def during(self, video: str, span: Span) -> NDArray:
        """(seconds, width); at least the one row nearest to the span."""
        path = self.folder / f"{video}.npy"
        rows = mapped(path)
        if rows.ndim != 2 or not rows.size or rows.shape[1] != (self.width or rows.shape[1]):
            wanted = f"(seconds, {self.width or 'width'})"
            raise InputError(f"{path}: expected the shape {wanted}, not {rows.shape}")
        self.width, first = rows.shape[1], min(int(span.start), len(rows) - 1)
        return np.array(rows[first : max(math.ceil(span.end), first + 1)], np.float16)

"""Object features: mapped from disk, and reduced to the paper's 300 dimensions by PCA."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.decomposition import PCA

from vidanswer.arrays import mapped
from vidanswer.errors import InputError
from vidanswer.gated_qa.clips import MAX_OBJECTS, Clip
from vidanswer.gated_qa.model import OBJECT_WIDTH

PCA_CLIPS = 100


class ObjectFolder:
    """`<clip>.npy` files of shape (frames, objects, width), the best object first.

    A row of zeros is padding. Wider features than the paper's are reduced by a PCA that is fitted
    on the `training` clips alone.
    """

    def __init__(self, folder: Path, training: Sequence[Clip]) -> None:
        self.folder, self.pca = folder, None
        some = training[:: -(-len(training) // PCA_CLIPS)]
        self.width = self._mapped(some[0]).shape[2]
        if self.width != OBJECT_WIDTH:
            objects = np.concatenate([frame for clip in some for frame in self(clip)])
            if min(objects.shape) < OBJECT_WIDTH:
                raise InputError(
                    f"{folder}: {len(objects)} objects of width {self.width} are too few to give "
                    f"{OBJECT_WIDTH} principal components"
                )
            self.pca = PCA(OBJECT_WIDTH, random_state=0).fit(objects)

    def __call__(self, clip: Clip) -> list[NDArray]:
        top = np.asarray(self._mapped(clip)[:, :MAX_OBJECTS], np.float32)  # (frames, 20, width)
        if top.shape[2] != self.width or not np.isfinite(top).all():
            raise InputError(f"{self._path(clip)}: expected finite features of width {self.width}")
        real: NDArray = np.count_nonzero(top, axis=2) > 0
        if self.pca:
            top = self.pca.transform(top.reshape(-1, self.width)).reshape(*real.shape, -1)
        return [frame[kept] for frame, kept in zip(top, real, strict=True)]

    def _path(self, clip: Clip) -> Path:
        return self.folder / f"{clip.clip_id}.npy"

    def _mapped(self, clip: Clip) -> NDArray:
        path = self._path(clip)
        features = mapped(path)
        if features.ndim != 3 or len(features) != len(clip.frames):
            raise InputError(
                f"{path}: expected the shape ({len(clip.frames)} frames, objects, width), "
                f"not {features.shape}"
            )
        return features

"""A vector for each picture, from a pretrained vision model."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import torch
from numpy.typing import NDArray
from PIL.Image import Image
from transformers import AutoImageProcessor, AutoModel

from vidanswer.pretrained import best_device, pretrained
from vidanswer.schema import Checkpoint

PICTURES_AT_ONCE = 8


class VisionEncoder:
    def __init__(self, checkpoint: Checkpoint, side: int = 224) -> None:
        name, revision = checkpoint.name, checkpoint.revision
        with pretrained(name, revision, "preprocessor_config.json", tokenizer=False) as source:
            # The whole frame, squeezed: a central crop would drop the sides of a wide picture.
            square: dict[str, Any] = {
                "size": {"height": side, "width": side},
                "do_center_crop": False,
            }
            self.processor = AutoImageProcessor.from_pretrained(**source, **square)
            self.model = AutoModel.from_pretrained(**source, dtype=torch.float32)
        self.model.to(best_device()).eval()

    @torch.inference_mode()
    def __call__(self, pictures: Iterable[Image]) -> Iterator[NDArray]:
        """(pictures, width), a few at a time."""
        small = (self.processor(each, return_tensors="pt").pixel_values for each in pictures)
        while batch := list(islice(small, PICTURES_AT_ONCE)):
            yield (
                self.model(torch.cat(batch).to(self.model.device))
                .pooler_output.half()
                .cpu()
                .numpy()
            )

"""The objects in a frame: DETR's best boxes, each with a phrase and a feature."""

from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from PIL.Image import Image
from transformers import DetrConfig, DetrForObjectDetection, DetrImageProcessorPil, ResNetConfig

from vidanswer.gated_qa.clips import MAX_OBJECTS, Box
from vidanswer.pretrained import best_device, pretrained
from vidanswer.schema import Checkpoint

# The smallest size that DETR was trained at, and a third of the work of its default.
SIZE = {"shortest_edge": 480, "longest_edge": 864}
# The checkpoint's backbone is timm's ResNet, which needs torchvision. These are its weights' names
# in the same network as transformers builds it.
_BLOCK, _LAYER = (
    r"conv_encoder\.model\.layer{}\.(\d+)\.{}\.",
    r"model.encoder.stages.{}.layers.\1.{}.",
)
_PARTS = {r"downsample\.0": "shortcut.convolution", r"downsample\.1": "shortcut.normalization"}
for _n in range(3):
    _PARTS |= {
        f"conv{_n + 1}": f"layer.{_n}.convolution",
        f"bn{_n + 1}": f"layer.{_n}.normalization",
    }
BACKBONE_NAMES = {
    r"conv_encoder\.model\.conv1\.": "model.embedder.embedder.convolution.",
    r"conv_encoder\.model\.bn1\.": "model.embedder.embedder.normalization.",
} | {
    _BLOCK.format(stage + 1, theirs): _LAYER.format(stage, ours)
    for stage in range(4)
    for theirs, ours in _PARTS.items()
}


class Detection(NamedTuple):
    phrase: str
    score: float
    box: Box
    feature: NDArray  # (2048,) the backbone's mean inside the box, as Faster R-CNN pools it


class Detector:
    def __init__(self, checkpoint: Checkpoint) -> None:
        with pretrained(checkpoint.name, checkpoint.revision, tokenizer=False) as source:
            config = DetrConfig.from_pretrained(**source)
            config.backbone_config = ResNetConfig.from_dict({"out_features": ["stage4"]})
            loaded: Any = DetrForObjectDetection.from_pretrained(
                **source, config=config, key_mapping=BACKBONE_NAMES, output_loading_info=True
            )
        self.model, report = loaded
        assert not report["missing_keys"], report["missing_keys"]
        self.processor = DetrImageProcessorPil(size=SIZE)
        self.model.to(best_device()).eval()
        self.model.model.backbone.register_forward_hook(self._keep_map)

    @torch.inference_mode()
    def __call__(self, image: Image) -> list[Detection]:
        """The top 20, best first, however unsure."""
        output = self.model(**self.processor(image, return_tensors="pt").to(self.model.device))
        scores, labels = output.logits[0].softmax(1)[:, :-1].max(1)  # the last class is "nothing"
        centre, size = output.pred_boxes[0].split(2, 1)
        boxes = torch.cat([centre - size / 2, centre + size / 2], 1).clamp(0, 1)
        found = []
        for i in scores.argsort(descending=True)[:MAX_OBJECTS].tolist():
            name = self.model.config.id2label[int(labels[i])]
            left, top, right, bottom = (round(edge, 4) for edge in boxes[i].tolist())
            box = (left, top, right, bottom)
            phrase = f"{'an' if name[0] in 'aeiou' else 'a'} {name}"
            found.append(Detection(phrase, float(scores[i]), box, self._pooled(box)))
        return found

    def _keep_map(self, _: Any, __: Any, maps: list) -> None:
        self._map = maps[-1][0][0].cpu().numpy()  # (2048, rows, columns)

    def _pooled(self, box: Box) -> NDArray:
        cells = np.array(self._map.shape[:0:-1])
        left, top = np.minimum(np.multiply(box[:2], cells).astype(int), cells - 1)
        right, bottom = np.ceil(np.multiply(box[2:], cells)).astype(int)
        return self._map[:, top : max(bottom, top + 1), left : max(right, left + 1)].mean((1, 2))

"""One sentence about each of some pictures, from a small vision-language model."""

import re
from collections.abc import Sequence

import torch
from PIL.Image import Image
from transformers import AutoModelForImageTextToText, AutoProcessor

from vidanswer.pretrained import best_device, pretrained, quiet_transformers
from vidanswer.schema import Checkpoint

PROMPT = "Describe this image in one short sentence."
# How it begins nearly every answer. Given this, it writes only the description.
OPENING = " In this image we can see"
# Half of SmolVLM's own size, for a quarter of the work. It makes one token of 64 by 64 pixels.
PIXELS, PIXELS_A_TOKEN = 256, 64
MAX_TOKENS = 24


class Captioner:
    def __init__(self, checkpoint: Checkpoint) -> None:
        more = ("preprocessor_config.json", "processor_config.json")
        with pretrained(checkpoint.name, checkpoint.revision, *more) as source:
            self.processor = AutoProcessor.from_pretrained(
                **source,
                do_image_splitting=False,
                size={"longest_edge": PIXELS},
                max_image_size={"longest_edge": PIXELS},
                image_seq_len=(PIXELS // PIXELS_A_TOKEN) ** 2,
            )
            self.model = AutoModelForImageTextToText.from_pretrained(**source, dtype=torch.float32)
        self.model.to(best_device()).eval()
        content = [{"type": "image"}, {"type": "text", "text": PROMPT}]
        self.prompt = self.processor.apply_chat_template(
            [{"role": "user", "content": content}], add_generation_prompt=True
        )
        self.prompt += OPENING

    @torch.inference_mode()
    def __call__(self, images: Sequence[Image]) -> list[str]:
        with quiet_transformers():
            inputs = self.processor(
                images=[[image] for image in images],
                text=[self.prompt] * len(images),
                return_tensors="pt",
            ).to(self.model.device)
            ends = [
                self.model.generation_config.eos_token_id,
                *self.processor.tokenizer(".").input_ids,
            ]
            ids = self.model.generate(
                **inputs, max_new_tokens=MAX_TOKENS, do_sample=False, eos_token_id=ends
            )
        texts = self.processor.batch_decode(ids[:, inputs.input_ids.shape[1] :], True)
        return [re.split(r"(?<=\.)\s|\n", text.strip())[0] for text in texts]

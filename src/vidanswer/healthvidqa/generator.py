"""Writing a question for an answer (section 3.1.3): from its words, its frames, or both."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer, BartConfig, GenerationConfig

from vidanswer.healthvidqa.backbone import Pretrained
from vidanswer.healthvidqa.settings import GeneratorModel
from vidanswer.pretrained import pretrained

# The paper's frames-only model: one layer each side, trained from nothing.
SCRATCH_WIDTH = 128
ANSWERS_AT_ONCE = 8


@dataclass(frozen=True)
class Pair:
    """An answer, and its question where that is known."""

    text: str
    question: str = ""
    frames: NDArray | None = None  # (seconds, width)


class QuestionGenerator(nn.Module):
    """Frames are projected to the model's width, and read after the words as more tokens."""

    def __init__(self, settings: GeneratorModel) -> None:
        super().__init__()
        self.settings, backbone = settings, settings.encoder
        if settings.reads == "frames":
            everything = backbone.model_copy(update={"learn": "everything", "layers": None})
            self.encoder = Pretrained(everything, _Scratch(settings))
        else:
            self.encoder = Pretrained(backbone, AutoModelForSeq2SeqLM)
        net = self.encoder.net
        if settings.reads != "text":
            assert settings.frame_width
            norm = nn.LayerNorm(settings.frame_width)
            self.from_frames = nn.Sequential(
                norm, nn.Linear(settings.frame_width, net.config.d_model)
            )
        # A checkpoint's own settings suit summaries: PEGASUS's would not stop under 32 tokens.
        ids = ("decoder_start_token_id", "eos_token_id", "pad_token_id")
        net.generation_config = GenerationConfig(
            **{name: getattr(net.generation_config, name) for name in ids},
            num_beams=settings.beams,
            max_new_tokens=settings.question_tokens,
        )

    def inputs(self, pairs: Sequence[Pair]) -> dict[str, Tensor]:
        net, settings = self.encoder.net, self.settings
        texts = [pair.text for pair in pairs]
        rows = self.encoder.tokenizer(texts, truncation=True, max_length=settings.source_tokens)
        if settings.reads == "text":
            return self.encoder.padded(rows["input_ids"])
        sources = []
        for pair, ids in zip(pairs, rows["input_ids"], strict=True):
            assert pair.frames is not None
            count = min(len(pair.frames), settings.source_frames)
            evenly = pair.frames[np.linspace(0, len(pair.frames) - 1, count).round().astype(int)]
            source = self.from_frames(torch.tensor(evenly, dtype=torch.float32, device=net.device))
            if settings.reads == "both":
                words = net.get_input_embeddings()(torch.tensor(ids, device=net.device))
                # PEGASUS scales its embeddings only when it is given ids.
                source = torch.cat([words * getattr(net.get_encoder(), "embed_scale", 1), source])
            sources.append(source)
        real = [torch.ones(len(source), dtype=torch.long, device=net.device) for source in sources]
        embeds, mask = (nn.utils.rnn.pad_sequence(x, batch_first=True) for x in (sources, real))
        return {"inputs_embeds": embeds, "attention_mask": mask}

    def losses(self, pairs: Sequence[Pair]) -> Tensor:
        """(pairs,): the mean cross-entropy of each question's tokens, given its answer."""
        questions = self.encoder.tokenizer(
            [pair.question for pair in pairs],
            truncation=True,
            max_length=self.settings.question_tokens,
        )
        targets = self.encoder.padded(questions["input_ids"])
        ids, real, net = targets["input_ids"], targets["attention_mask"], self.encoder.net
        before = net.prepare_decoder_input_ids_from_labels(labels=ids)
        with self.encoder.autocast():
            logits = net(**self.inputs(pairs), decoder_input_ids=before, use_cache=False).logits
            each = nn.functional.cross_entropy(
                logits.flatten(0, 1), ids.flatten(), reduction="none"
            )
        return (each.view_as(ids) * real).sum(1) / real.sum(1)

    def forward(self, examples: list[Pair]) -> dict[str, Tensor]:
        return {"loss": self.losses(examples).mean()}

    @torch.no_grad()
    def ask(self, pairs: Sequence[Pair]) -> list[str]:
        questions = []
        for at in range(0, len(pairs), ANSWERS_AT_ONCE):
            with self.encoder.autocast():
                ids = self.encoder.net.generate(**self.inputs(pairs[at : at + ANSWERS_AT_ONCE]))
            questions += self.encoder.tokenizer.batch_decode(ids, skip_special_tokens=True)
        return [" ".join(question.split()) for question in questions]


class _Scratch:
    """Stands where a pretrained class would, and gives a random encoder-decoder."""

    def __init__(self, settings: GeneratorModel) -> None:
        self.settings = settings

    def from_pretrained(self, **_: Any) -> nn.Module:
        with pretrained(self.settings.encoder.name, self.settings.encoder.revision) as source:
            tokenizer = AutoTokenizer.from_pretrained(**source)
        sizes = {"layers": 1, "attention_heads": 4, "ffn_dim": 4 * SCRATCH_WIDTH}
        config = BartConfig.from_dict(
            {f"{side}_{key}": n for side in ("encoder", "decoder") for key, n in sizes.items()}
            | {"vocab_size": len(tokenizer), "d_model": SCRATCH_WIDTH, "forced_eos_token_id": None}
            | {"pad_token_id": tokenizer.pad_token_id, "eos_token_id": tokenizer.eos_token_id}
            | {"decoder_start_token_id": tokenizer.eos_token_id}
        )
        return AutoModelForSeq2SeqLM.from_config(config)

"""The prompt tagger (Eq. 6): a language model fills a template's gap with first, next or other."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForMaskedLM

from vidanswer.errors import InputError
from vidanswer.healthvidqa.backbone import Pretrained
from vidanswer.healthvidqa.segment_vectors import shortest_first
from vidanswer.healthvidqa.segments import Segment
from vidanswer.healthvidqa.settings import PromptModel
from vidanswer.healthvidqa.templates import LABEL_WORDS, TEMPLATES
from vidanswer.pretrained import pretrained


class PromptTagger(nn.Module):
    def __init__(self, settings: PromptModel) -> None:
        super().__init__()
        with pretrained(settings.encoder.name, settings.encoder.revision) as source:
            is_xlnet = AutoConfig.from_pretrained(**source).model_type == "xlnet"
        kind = AutoModelForCausalLM if is_xlnet else AutoModelForMaskedLM  # it sees both sides too
        self.settings, self.encoder = (
            settings,
            Pretrained(settings.encoder, kind, _label_words_only),
        )
        self.encoder.net.get_output_embeddings().float().requires_grad_(True)

    def prompts(self, texts: Sequence[str]) -> list[list[int]]:
        """Only the segment is ever cut, so the gap survives wherever the template has it."""
        tokenizer = self.encoder.tokenizer
        template = TEMPLATES[self.settings.template].replace("[MASK]", tokenizer.mask_token)
        before, after = template.replace("[SEP]", tokenizer.sep_token).split("<SEG>")
        segments = tokenizer(
            list(texts),
            add_special_tokens=False,
            truncation=True,
            max_length=self.settings.segment_tokens,
            return_offsets_mapping=True,
        )
        ends = [offsets[-1][1] if offsets else 0 for offsets in segments["offset_mapping"]]
        filled = [before + text[:end] + after for text, end in zip(texts, ends, strict=True)]
        return tokenizer(filled)["input_ids"]

    def logits(self, texts: Sequence[str]) -> Tensor:
        """(segments, 3). Eq. 6 is their softmax."""
        rows, mask = self.prompts(texts), self.encoder.tokenizer.mask_token_id
        by_token = self.encoder(rows)
        return torch.stack([out[row.index(mask)] for row, out in zip(rows, by_token, strict=True)])

    def forward(self, examples: list[tuple[str, int]]) -> dict[str, Tensor]:
        texts, tags = zip(*examples, strict=True)
        logits = self.logits(texts)
        return {"loss": nn.functional.cross_entropy(logits, torch.tensor(tags).to(logits.device))}

    @torch.no_grad()
    def tag(self, segments: Sequence[Segment]) -> list[int]:
        return shortest_first(self.logits, [s.text for s in segments]).argmax(1).tolist()


def _label_words_only(net: Any, tokenizer: Any) -> None:
    """Keep three rows of the output layer: scoring the whole vocabulary is a third of the work."""
    ids = [tokenizer(word, add_special_tokens=False)["input_ids"] for word in LABEL_WORDS]
    if any(len(tokens) != 1 or tokens[0] == tokenizer.unk_token_id for tokens in ids):
        raise InputError(f"{net.name_or_path} has no single token for one of {LABEL_WORDS}")
    whole, rows = net.get_output_embeddings(), [tokens[0] for tokens in ids]
    three = nn.Linear(whole.in_features, len(rows))
    three.load_state_dict({"weight": whole.weight[rows], "bias": whole.bias[rows]})
    net.set_output_embeddings(three)

"""The shipped localizer with its encoder in fp32, bf16 and int8, on the validation questions."""

import statistics
import time

import torch
from common import ROOT, record

from vidanswer.localize.finder import SpanFinder
from vidanswer.sources.tables import Tables
from vidanswer.training import has_fast_bf16


def to_int8(encoder: torch.nn.Module) -> None:
    each_row = {torch.nn.Linear: torch.ao.quantization.per_channel_dynamic_qconfig}
    torch.ao.quantization.quantize_dynamic(encoder, each_row, inplace=True)


def to_bf16(encoder: torch.nn.Module) -> None:
    for layer in encoder.modules():
        if isinstance(layer, torch.nn.Linear):
            layer.bfloat16()
    encoder.forward = torch.autocast("cpu", torch.bfloat16)(encoder.forward)


def main() -> None:
    tables = Tables.load(ROOT / "data" / "tables")
    questions, results, spans = tables.captioned("val"), {}, {}
    changes = {"fp32": lambda _: None, "int8": to_int8}
    for name, change in (changes | ({"bf16": to_bf16} if has_fast_bf16() else {})).items():
        finder = SpanFinder()
        for network in finder.networks:
            change(network.model.encoder)
        start = time.perf_counter()
        spans[name] = [finder.locate(tables.transcripts[q.video_id], q.text) for q in questions]
        ious = [span.iou(q.answer) for span, q in zip(spans[name], questions, strict=True)]
        results[name] = {
            "seconds": round((time.perf_counter() - start) / len(questions), 3),
            "miou": round(100 * statistics.mean(ious), 1),
            "spans_changed": sum(a != b for a, b in zip(spans[name], spans["fp32"], strict=True)),
        }
    record("precision", {"questions": len(questions), **results})


if __name__ == "__main__":
    main()

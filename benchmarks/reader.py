"""A warm question on the test transcripts: our localizer beside paper A's Longformer reader.

Both run in fp32, in turn, in this process. Longformer is built from its configuration, since timing
needs no weights. It is timed on its forward pass alone, over our tokens (which have no punctuation)
cut at its limit of 4,096; ours is timed on the whole of `ask`. An argument N takes every Nth
transcript only.
"""

import json
import sys

import torch
from common import EXPORT, record, seconds
from transformers import LongformerConfig, LongformerForQuestionAnswering

import vidanswer
from vidanswer.pretrained import quiet_transformers

LONGFORMER_BASE = LongformerConfig(
    vocab_size=50265, max_position_embeddings=4098, attention_window=512, type_vocab_size=1
)


def main(every: int) -> None:
    localizer = vidanswer.Localizer.load()
    device = localizer.model.idf.device
    longformer = LongformerForQuestionAnswering(LONGFORMER_BASE).eval().to(device)

    @torch.inference_mode()
    def read(ids: torch.Tensor, question_tokens: int) -> int:
        on_question = (torch.arange(ids.shape[1], device=device) < question_tokens).long()[None]
        return int(longformer(ids, global_attention_mask=on_question).start_logits.argmax())

    rows = json.loads((EXPORT / "test.json").read_text())
    questions = list({row["video_id"]: row["question"] for row in rows}.items())[::every]
    times = []
    for name, question in [questions[0], *questions]:  # the first round warms both up
        video = vidanswer.read_transcript(EXPORT / "captions" / f"{name}.vtt")
        prompt, units = localizer.cutter.prompt(question), localizer.cutter.units(video)
        ids = torch.cat([prompt.before, units.tokens, prompt.after])[None, :4096].to(device)
        ours = seconds(localizer.ask, video, question)
        with quiet_transformers():
            times.append((ours, seconds(read, ids, len(prompt.before)), ids.shape[1]))
    ours, theirs, tokens = torch.tensor(times[1:]).mean(0).tolist()
    ratios = [longformer_seconds / our_seconds for our_seconds, longformer_seconds, _ in times[1:]]
    record(
        "reader",
        {
            "transcripts": len(questions),
            "mean_tokens": round(tokens),
            "our_seconds": round(ours, 3),
            "longformer_seconds": round(theirs, 3),
            "times_faster": round(theirs / ours, 1),
            "least_times_faster": round(min(ratios), 1),
        },
    )


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1)

"""One training step of paper B's model, against the equation-by-equation oracle of the tests.

The shapes are those of the authors' released model: batch 16, 38 frames, 24 words a hypothesis,
28 subtitle and 60 caption words and 20 objects a frame, and 768-d text features, at width 128.
Each side runs in a process of its own, so that its peak memory is its own.
"""

import json
import resource
import statistics
import subprocess
import sys
import time
from pathlib import Path

from common import record

BATCH, FRAMES, STEPS = 16, 38, 3
# Subtitles a clip, questions a clip, and `hypotheses`. A TVQA+ clip has a median of 22 subtitles,
# which its frames share; with 76, no two frames do.
CASES = {
    "as the study trains": (22, 4, "apart"),
    "nothing shared": (2 * FRAMES, 1, "joined"),
}


def step_costs(side: str, case: str) -> dict[str, float]:
    import numpy as np
    import torch

    sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
    import oracle
    from gated import PAPER, RandomVectors

    from vidanswer.gated_qa.clips import Choice, Clip, Frame, Line
    from vidanswer.gated_qa.inputs import Inputs
    from vidanswer.gated_qa.model import GatedQA
    from vidanswer.gated_qa.settings import ModelSettings

    rng, (lines, together, hypotheses) = np.random.default_rng(0), CASES[case]

    def text(words: int) -> str:
        return " ".join(map(str, rng.integers(10_000, size=words)))

    changes = {"objects": "features", "hypotheses": hypotheses, "width": 128, "dropout": 0.1}
    settings = ModelSettings(**PAPER | changes)
    inputs = Inputs(settings, RandomVectors(768), lambda _: rng.random((FRAMES, 20, 300), "f"))
    examples = []
    for _ in range(BATCH // together):
        frames = tuple(Frame(2 * i + 1, captions=(text(60),)) for i in range(FRAMES))
        starts = (np.arange(lines) + 0.5) * 2 * FRAMES / lines
        clip = Clip("", "", 2 * FRAMES, frames, tuple(Line(t, t, text(14)) for t in starts))
        asked = [
            Choice("", "", text(16), tuple(text(8) for _ in range(5)), 0, ((10, 20),))
            for _ in range(together)
        ]
        examples.append(inputs.example(clip, asked))
    model = GatedQA(settings, 768)
    optimiser = torch.optim.Adam(model.parameters())

    before, seconds = _peak_bytes(), []
    for _ in range(1 + STEPS):
        started = time.perf_counter()
        optimiser.zero_grad()
        (oracle.loss(model, examples) if side == "oracle" else model(examples)["loss"]).backward()
        optimiser.step()
        seconds.append(time.perf_counter() - started)
    return {
        "seconds": round(statistics.median(seconds[1:]), 2),
        "step_gigabytes": round((_peak_bytes() - before) / 1e9, 2),
        "process_gigabytes": round(_peak_bytes() / 1e9, 2),
    }


def _peak_bytes() -> int:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak if sys.platform == "darwin" else 1024 * peak


def main() -> None:
    results = {}
    for case in CASES:
        slow, fast = (
            json.loads(subprocess.check_output([sys.executable, __file__, side, case]))
            for side in ("oracle", "ours")
        )
        shares = {key: round(fast[key] / slow[key], 3) for key in fast}
        results[case] = {"oracle": slow, "ours": fast, "ours / oracle": shares}
    record("gated_step", {"precision": "fp32", **results})


if __name__ == "__main__":
    if len(sys.argv) > 1:
        print(json.dumps(step_costs(*sys.argv[1:])))
    else:
        main()

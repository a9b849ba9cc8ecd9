import json
from itertools import pairwise
from pathlib import Path

import pytest
import torch
from conftest import launch

from vidanswer import training
from vidanswer.schema import RateDrop, TrainingSettings

SETTINGS = TrainingSettings(
    seed=3,
    epochs=3,
    patience=3,
    batch_size=2,
    learning_rate=0.05,
    encoder_learning_rate=0.01,
    weight_decay=0.0,
    max_grad_norm=1.0,
    schedule="linear",
    warmup_share=0.1,
)


class Killed(Exception):
    pass


class Line(torch.nn.Module):
    def __init__(self, steps_to_live=None):
        super().__init__()
        torch.manual_seed(0)
        self.encoder, self.head = torch.nn.Linear(1, 4), torch.nn.Linear(4, 1)
        self.steps, self.steps_to_live, self.dtypes = 0, steps_to_live, set()

    def forward(self, x):
        if self.steps == self.steps_to_live:
            raise Killed
        self.steps += 1
        y = self.head(torch.nn.functional.dropout(self.encoder(x), 0.3, self.training))
        self.dtypes.add(y.dtype)
        return {"loss": (y - 2 * x).square().mean()}


class Points(torch.utils.data.Dataset):
    epoch = 0

    def __len__(self):
        return 8

    def __getitem__(self, index):
        return torch.tensor([index / 8 + self.epoch])


def fit(model, folder, validate=None, **changes):
    validate = validate or (lambda: {"score": model.head.bias.item()})
    settings = SETTINGS.model_copy(update=changes)
    return training.fit(
        model, Points(), lambda batch: {"x": torch.stack(batch)}, validate, settings, folder
    )


def flat(model):
    return torch.nn.utils.parameters_to_vector(model.parameters()).tolist()


@pytest.mark.parametrize("steps_to_live", [4, 6, 11])
def test_a_killed_run_resumes_to_the_same_weights(tmp_path, monkeypatch, steps_to_live):
    monkeypatch.setattr(training, "SAVE_SECONDS", 0)
    whole = Line()
    expected = fit(whole, tmp_path / "whole")

    with pytest.raises(Killed):
        fit(Line(steps_to_live), tmp_path / "killed")
    cut_short = tmp_path / "killed" / f"checkpoint-{steps_to_live + 1}"
    cut_short.mkdir()
    (cut_short / "model.safetensors").write_bytes(b"half")
    resumed = Line()
    history = fit(resumed, tmp_path / "killed")

    assert resumed.steps == 12 - steps_to_live
    assert flat(resumed) == flat(whole)
    assert [row["score"] for row in history] == [row["score"] for row in expected]


def test_it_stops_early_and_keeps_the_best_epoch(tmp_path):
    model, scores, seen = Line(), iter([1.0, 5.0, 2.0, 3.0, 9.0]), []

    def validate():
        seen.append(flat(model))
        return {"score": next(scores)}

    history = fit(model, tmp_path, validate, epochs=5, patience=2)
    assert [(row["epoch"], row["score"]) for row in history] == [(1, 1), (2, 5), (3, 2), (4, 3)]
    assert flat(model) == seen[1] != seen[3]


def test_the_seed_decides_the_run(tmp_path):
    models = [Line(), Line()]
    for seed, model in enumerate(models):
        fit(model, tmp_path / str(seed), seed=seed, epochs=1)
    assert flat(models[0]) != flat(models[1])


@pytest.mark.parametrize(("fast", "dtype"), [(True, torch.bfloat16), (False, torch.float32)])
def test_bf16_is_used_only_where_the_hardware_has_it(tmp_path, monkeypatch, fast, dtype):
    monkeypatch.setattr(training, "has_fast_bf16", lambda: fast)
    model = Line()
    fit(model, tmp_path, epochs=1)
    assert model.dtypes == {dtype}


def test_the_rate_drops_after_its_epoch(tmp_path):
    model, seen = Line(), []

    def validate():
        seen.append(torch.tensor(flat(model)))
        return {"score": len(seen)}

    fit(model, tmp_path, validate, schedule="constant", drop=RateDrop(after_epochs=2, factor=1e-6))
    before, after = ((b - a).abs().max() for a, b in pairwise(seen))
    assert after < 1e-5 < 1e-2 < before


def test_two_processes_share_each_step_and_end_with_the_same_weights(tmp_path):
    script = tmp_path / "train.py"
    script.write_text(
        f"""
import json, os, pathlib, sys
sys.path.insert(0, {str(Path(__file__).parent)!r})
from test_training import Line, fit, flat, training

training.SAVE_SECONDS = 1000 * int(os.environ["RANK"])  # their clocks disagree about saving
model = Line()
fit(model, pathlib.Path("checkpoints"))
pathlib.Path(os.environ["RANK"]).write_text(json.dumps([model.steps, flat(model)]))
"""
    )
    launch(2, script, cwd=tmp_path)
    first, second = (json.loads((tmp_path / rank).read_text()) for rank in "01")
    assert first == second
    assert first[0] == 12 / 2
    assert first[1] != flat(Line())

"""The real `dvc.yaml` and notebooks, in a git repository of their own, on a tiny encoder."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
import yaml
from conftest import ROOT, launch
from gated import write_tvqa

TARGET = "evaluate@localizer"


@pytest.fixture(scope="module")
def clone(tmp_path_factory, tiny_encoder):
    folder = tmp_path_factory.mktemp("clone")
    for name in ("src", "params", "notebooks"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("*.ipynb"))
    for name in ("dvc.yaml", ".dvcignore", ".gitignore", ".dvc/config", ".dvc/.gitignore"):
        (folder / name).parent.mkdir(exist_ok=True)
        shutil.copy(ROOT / name, folder / name)
    for path in (ROOT / "inputs").iterdir():
        (folder / "inputs" / path.name).mkdir(parents=True)
    local = (ROOT / "params.yaml").read_text()
    (folder / "params.yaml").write_text(local.replace("profile: study", "profile: sample"))
    profile = yaml.safe_load((folder / "params/sample.yaml").read_text())
    profile["localizer"]["model"]["encoder"]["name"] = str(tiny_encoder)
    profile["localizer"]["training"]["epochs"] = 1
    (folder / "params/sample.yaml").write_text(yaml.safe_dump(profile))
    for command in ("init", "config user.name Test", "config user.email test@example.com"):
        call(folder, "git", *command.split())
    call(folder, "dvc", "repro", TARGET)
    call(folder, "git", "add", "-A")
    call(folder, "git", "commit", "-m", "Run")
    return folder


def call(folder, *command):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        command, cwd=folder, env=os.environ | {"PATH": path}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def stages_run(output):
    return re.findall(r"Running stage '(.+)'", output)


def test_nothing_reruns_until_code_that_a_stage_runs_has_changed(clone):
    assert stages_run(call(clone, "dvc", "repro", TARGET)) == []
    notebook = clone / "notebooks/06_localization.py"
    notebook.write_text(notebook.read_text() + "\n# %% [markdown]\n# More.\n\n# %%\nprint(1)\n")
    (clone / "src/vidanswer/plots.py").write_text("")
    assert set(stages_run(call(clone, "dvc", "repro", TARGET))) == {
        "step@train",
        "step@vary",
        "step@tune",
        "step@evaluate",
    }

    notebook.write_text(notebook.read_text() + '\n# %% tags=["train"]\nprint(2)\n')
    call(clone, "dvc", "repro", "step@train")
    assert "train@localizer" in call(clone, "dvc", "status", "train@localizer")
    call(clone, "git", "checkout", ".")
    assert "train@localizer" not in stages_run(call(clone, "dvc", "repro", TARGET))


def test_metrics_and_plots(clone):
    path = "outputs/runs/localizer_eval/metrics.json"
    shown = json.loads(call(clone, "dvc", "metrics", "show", "--json"))[""]["data"][path]["data"]
    scored = pd.read_csv(clone / "outputs/runs/localizer_eval/questions.csv")
    assert shown["test"]["mIoU"] == round(100 * scored.iou[scored.split == "test"].mean(), 2)
    call(clone, "dvc", "plots", "show", "Training")
    assert "val_miou" in (clone / "dvc_plots/index.html").read_text()


def test_push_and_pull(clone, tmp_path):
    weights = clone / "models/localizer/model.safetensors"
    before = weights.read_bytes()
    call(clone, "dvc", "remote", "add", "--local", "-d", "shelf", tmp_path)
    call(clone, "dvc", "push", "--with-deps", TARGET)
    for name in (".dvc/cache", "models", "data"):
        shutil.rmtree(clone / name)
    call(clone, "dvc", "pull", "--with-deps", TARGET)
    assert weights.read_bytes() == before
    assert (clone / "data/tables/questions.parquet").exists()


def test_a_sweep_runs_outside_dvc_and_repeats_the_pipelines_weights(clone):
    key = "localizer.training.learning_rate"
    table = call(clone, sys.executable, "-m", "vidanswer.study", "sweep", key, "2e-3", "1e-5")
    records = [
        json.loads((folder / "outputs/runs/localizer/run.json").read_text())
        for folder in (clone, *(clone / "build/sweeps/sample" / key / v for v in ("2e-3", "1e-5")))
    ]
    assert [r["parameters"]["training"]["learning_rate"] for r in records] == [2e-3, 2e-3, 1e-5]
    pipeline, same, other = (record["weights_sha256"] for record in records)
    assert pipeline == same != other
    assert len(table.splitlines()) == 2 + 2
    assert call(clone, "git", "status", "--porcelain") == ""


def test_an_experiment_reruns_only_what_depends_on_its_parameter(clone):
    change = "params/sample.yaml:localizer.training.seed=5"
    output = call(clone, "dvc", "exp", "run", "-S", change, "train@localizer")
    assert stages_run(output) == ["train@localizer"]
    record = json.loads((clone / "outputs/runs/localizer/run.json").read_text())
    assert record["parameters"]["training"]["seed"] == 5
    call(clone, "git", "checkout", "HEAD", ".")
    call(clone, "dvc", "checkout", "train@localizer")


def test_the_paper_profile_on_small_official_files_in_two_processes(clone, tiny_encoder):
    """Paper B from the files to `test_public`, under the command that the manual gives."""
    write_tvqa(clone / "inputs/tvqa")
    overrides = {
        "word_vectors.roberta.encoder.name": str(tiny_encoder),
        "word_vectors.roberta.layers": 2,
        "experiments.visual_roberta.variants": {"captions": {}},
        "gated_qa.training.epochs": 2,
        "gated_qa.training.batch_size": 4,
    }
    step = [
        "-m",
        "vidanswer.study",
        "run",
        "--profile",
        "paper",
        "--overrides",
        json.dumps(overrides),
    ]
    call(clone, sys.executable, *step, "09_tvqa.clips", "09_tvqa.embed", "--variant", "roberta")
    launch(2, *step, "09_tvqa.experiment", "--variant", "visual_roberta", cwd=clone)
    run = clone / "build/scratch/paper/outputs/runs/visual_roberta"
    assert json.loads((run / "captions_test_public.json").read_text()).keys() == {"23"}
    assert pd.read_csv(run / "questions.csv").correct.notna().tolist().count(True) == 2
    assert (
        json.loads((run / "run.json").read_text())["parameters"]["model"]["objects"] == "features"
    )
    assert not list((clone / "build/scratch/paper/build/checkpoints").iterdir())

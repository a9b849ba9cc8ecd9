"""The committed results agree with the shipped weights, with each other and with the README."""

import hashlib
import json
import math
import os
import re
import shutil
import subprocess
import sys

import jupytext
import nbformat
import pandas as pd
import pytest
import yaml
from conftest import ROOT

import vidanswer
from vidanswer.gated_qa import chooser
from vidanswer.healthvidqa import build
from vidanswer.localize import ensemble
from vidanswer.localize.finder import SHIPPED
from vidanswer.sources.export import export
from vidanswer.study.runs import checksum

OUTPUTS = ROOT / "outputs"
SOURCES = sorted(path.with_suffix(".py") for path in (ROOT / "notebooks").glob("*.ipynb"))


def load(path):
    return json.loads((ROOT / path).read_text())


@pytest.fixture(scope="module")
def scored():
    return pd.read_csv(OUTPUTS / "runs/shipped_eval/questions.csv").query("split == 'test'")


def test_the_shipped_files_are_the_ones_that_were_measured():
    weights = checksum(*ensemble.files(SHIPPED))
    assert weights == load("outputs/runs/shipped_eval/run.json")["weights_sha256"]
    assert checksum(SHIPPED) == load("outputs/runs/refusal/run.json")["model_sha256"]
    assert sum(path.stat().st_size for path in ensemble.files(SHIPPED)) <= 25e6


def test_score_gives_the_headline_and_the_readme_repeats_it(scored):
    def rows(start, end):
        names = {start: "answer_start_second", end: "answer_end_second"}
        return scored.rename(columns=names).to_dict("records")

    miou = vidanswer.score(rows("start", "end"), rows("gold_start", "gold_end")).scores["mIoU"]
    headline = load("outputs/headline.json")["medvidqa_miou"]
    assert miou == pytest.approx([headline[key] for key in miou._fields], abs=0.005)
    readme = (ROOT / "README.md").read_text()
    for row in (
        pd.read_csv(OUTPUTS / "tables/06_localization/test.csv").dropna(subset="n").itertuples()
    ):
        assert row.mIoU in readme, row.System
    assert str(miou) in readme


def test_predict_gives_the_committed_spans(scored, public_tables, localizer, tmp_path):
    export(public_tables, "test", tmp_path)
    asked = json.loads((tmp_path / "test.json").read_text())[::15]
    found = vidanswer.predict(asked, tmp_path / "captions", localizer).rows
    expected = scored[["sample_id", "start", "end"]].to_numpy().tolist()[::15]
    assert [list(row.values()) for row in found] == expected


@pytest.mark.parametrize("source", SOURCES, ids=lambda path: path.stem)
def test_a_committed_notebook_is_its_source_executed_cleanly(source):
    executed = nbformat.read(source.with_suffix(".ipynb"), as_version=4)
    assert [c.source for c in executed.cells] == [c.source for c in jupytext.read(source).cells]
    code = [cell for cell in executed.cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    kinds = {output.output_type for cell in code for output in cell.outputs}
    assert kinds <= {"display_data", "execute_result"}


@pytest.mark.parametrize("source", SOURCES[1:], ids=lambda path: path.stem)
def test_tables_are_rebuilt_byte_for_byte_with_no_data_and_no_torch(source, tmp_path):
    for name in ("params", "outputs/runs"):
        shutil.copytree(ROOT / name, tmp_path / name)
    for name in ("params.yaml", "dvc.yaml"):
        shutil.copy(ROOT / name, tmp_path)
    script = (
        f"import runpy, sys; runpy.run_path({str(source)!r}); assert 'torch' not in sys.modules"
    )
    environment = os.environ | {"MPLBACKEND": "agg"}
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=environment, check=True)

    def tables(root):
        return {p.name: p.read_bytes() for p in (root / "outputs/tables" / source.stem).iterdir()}

    assert tables(tmp_path) == tables(ROOT)


@pytest.mark.parametrize(
    ("stage", "shipped", "inside"),
    [("experiment@final", chooser.SHIPPED, "ours/"), ("healthvidqa", build.SHIPPED, "")],
)
def test_the_other_shipped_models_are_the_studys_own(stage, shipped, inside):
    locked = yaml.safe_load((ROOT / "dvc.lock").read_text())["stages"][stage]
    (folder,) = (out for out in locked["outs"] if out["path"].startswith("models/"))
    files = {path.relative_to(shipped).as_posix(): path for path in shipped.rglob("*.*")}
    listing = [
        {"md5": hashlib.md5(files[name].read_bytes()).hexdigest(), "relpath": inside + name}
        for name in sorted(files)
    ]
    assert f"{hashlib.md5(json.dumps(listing).encode()).hexdigest()}.dir" == folder["md5"]


@pytest.mark.parametrize(("name", "table"), [("tvqa_plus", "dialogue"), ("nextgqa", "visual")])
def test_paper_bs_headlines_are_its_tables_and_the_readme_repeats_them(name, table):
    rows = pd.read_csv(OUTPUTS / f"tables/09_tvqa/{table}.csv", index_col="System")
    for suffix, system in {"accuracy": "Our variant", "question_only": "Question only"}.items():
        headline = load("outputs/headline.json")[f"{name}_{suffix}"]
        assert float(rows.Accuracy[system].split()[0]) == pytest.approx(
            headline["value"], abs=0.055
        )
    for system in ("Question only", "Paper B's model", "Our variant"):
        for metric in ("Accuracy", "mIoU"):
            assert rows[metric][system] in (ROOT / "README.md").read_text()


@pytest.mark.parametrize(
    ("name", "table"),
    [
        ("selection_f1", "02_video_selection/test"),
        ("tagging_f1_w3", "03_segment_tagging/table_2"),
        ("qg_bleu4", "04_question_generation/table_3"),
    ],
)
def test_the_pipelines_headlines_are_in_its_tables_and_the_readme(name, table):
    headline = load("outputs/headline.json")[name]
    expected = pytest.approx([headline[key] for key in ("value", "low", "high")], abs=0.055)
    cells = re.findall(
        r"(([\d.]+) \[([\d.]+), ([\d.]+)\])", (OUTPUTS / f"tables/{table}.md").read_text()
    )
    (cell,) = {text for text, *numbers in cells if list(map(float, numbers)) == expected}
    assert cell in (ROOT / "README.md").read_text()


def test_healthvidqa_is_split_by_video_and_has_none_that_medvidqa_holds_out():
    triplets = pd.read_csv(OUTPUTS / "runs/healthvidqa/triplets.csv")
    held_out = pd.read_csv(OUTPUTS / "runs/data/questions.csv").query("split != 'train'").video_id
    assert set(triplets.split) == {"train", "val", "test"}
    assert triplets.groupby("video_id").split.nunique().max() == 1
    assert not triplets.video_id.isin(held_out).any()
    assert set(held_out) <= set(json.loads((build.SHIPPED / build.EXCLUDED).read_text()))


def test_the_manual_gives_the_measured_minutes_of_each_stage():
    locked = yaml.safe_load((ROOT / "dvc.lock").read_text())["stages"]
    manual = (ROOT / "docs/reproducing.md").read_text()
    rows = re.findall(r"^\| (`.+`) \| [\d, ]+ \| .+ \| ([\d, ]+) \|$", manual, re.MULTILINE)
    given = {
        stage.strip("`"): int(minutes)
        for stages, times in rows
        for stage, minutes in zip(stages.split(", "), times.split(", "), strict=True)
    }
    measured = {
        stage: math.ceil(load(f"{run[0]}/run.json")["wall_seconds"] / 60)
        for stage, entry in locked.items()
        for out in entry["outs"]
        if (run := re.match(r"outputs/runs/\w+", out["path"]))
    }
    idle = {"generator@frames", "ccal_frames", "evaluate@best", "evaluate@shipped"}
    assert given == {stage: minutes for stage, minutes in measured.items() if stage not in idle}

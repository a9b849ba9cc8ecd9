import json
import shutil

import pytest
import torch
from tiny import checkpoint, overfit

import vidanswer
from vidanswer import InputError, sample
from vidanswer.healthvidqa import backbone, settings
from vidanswer.healthvidqa import build as building
from vidanswer.healthvidqa.crf import CrfTagger
from vidanswer.healthvidqa.dataset import SPLITS, split_of
from vidanswer.healthvidqa.generator import Pair, QuestionGenerator
from vidanswer.healthvidqa.journal import Journal
from vidanswer.healthvidqa.selection import TfidfSelector
from vidanswer.healthvidqa.splitter import Splitter

QUESTION = "how to wrap ankle ?"


class KilledError(Exception):
    pass


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    """They keep the videos that say "wrap", cut 4 words to a segment, and make each an answer."""
    folder = tmp_path_factory.mktemp("models")
    texts = ["wrap", "wrap", "wound", "wound", "bye", "bye"]
    TfidfSelector.fit(texts, [0, 0, 1, 1, 2, 2], 10).save(folder / "selector")
    bert = checkpoint(folder, "bert", "nothing")
    sizes = {"window_words": 8, "context_words": 2, "max_segment_words": 4}
    splitter = Splitter(settings.SplitterModel(encoder=bert, **sizes))
    tagger = CrfTagger(settings.CrfModel(encoder=bert, segment_tokens=8, dropout=0))
    splitter.head.bias.data, tagger.to_scores.bias.data = (
        torch.tensor([-20.0]),
        torch.tensor([50.0, 0, 0]),
    )
    sizes = {"source_tokens": 8, "source_frames": 1, "question_tokens": 8, "beams": 2}
    generator = QuestionGenerator(
        settings.GeneratorModel(encoder=checkpoint(folder, "t5"), reads="text", **sizes)
    )
    overfit(generator, [Pair("now wrap the ankle", QUESTION)])
    for name, model in {"splitter": splitter, "crf": tagger, "generator": generator}.items():
        backbone.save(model, folder / name)
    (folder / "excluded.json").write_text('["-Zx3pWhMBjw"]')
    return folder


@pytest.fixture
def captions(write, tmp_path):
    def srt(text):
        return f"1\n00:00:01,000 --> 00:00:05,000\n{text}\n"

    for number in range(20):
        write(f"in/v{number:02}.en.srt", srt("Now wrap the ankle." if number else "Thanks, bye."))
    write("in/A test video [-Zx3pWhMBjw].en.srt", srt("Now wrap the ankle."))
    write("in/broken.vtt", b"\x00\xff\xfe\x01" * 9)
    return tmp_path / "in"


def written(folder):
    return {
        name: (folder / name).read_bytes() for name in ("README.md", *(f"{s}.json" for s in SPLITS))
    }


def test_the_command_writes_medvidqas_format_and_lists_what_it_left_out(
    run, models, captions, tmp_path
):
    code, out, err = run("build", captions, "--out", tmp_path / "out", "--models", models)
    assert (code, out.split()[:3]) == (0, ["Videos", "read", "20"])
    assert "Left out 1 videos" in err
    assert "broken.vtt" in err
    assert "broken.vtt" in (tmp_path / "out/unreadable.txt").read_text()
    rows = {split: json.loads((tmp_path / f"out/{split}.json").read_text()) for split in SPLITS}
    assert all(split_of(row["video_id"]) == split for split in rows for row in rows[split])
    everything = sorted(
        (row for each in rows.values() for row in each), key=lambda row: row["sample_id"]
    )
    assert everything == [
        {"sample_id": n, "question": QUESTION, "answer_start_second": 1, "answer_end_second": 5}
        | {"video_length": 5, "video_id": f"v{n:02}"}
        for n in range(1, 20)
    ]
    train = tmp_path / "out/train.json"
    assert vidanswer.score(train, train).scores["mIoU"].value == 100


def test_the_shipped_models_ask_about_some_instructional_videos(tmp_path):
    """The tagger finds nothing in some videos, so no single one is relied on."""
    topics = {"ankle-sprain": "ankle", "neck-stretches": "neck", "wrist-exercises": "wrist"}
    (tmp_path / "in").mkdir()
    for video in topics:
        shutil.copy(next(sample.CAPTIONS.glob(f"{video}.*")), tmp_path / "in")
    vidanswer.build(tmp_path / "in", tmp_path / "out")
    rows = [
        row for path in (tmp_path / "out").glob("*.json") for row in json.loads(path.read_text())
    ]
    assert any(topics[row["video_id"]] in row["question"] for row in rows)
    for row in rows:
        assert 0 <= row["answer_start_second"] < row["answer_end_second"] <= row["video_length"]


def test_a_killed_build_resumes_with_nothing_lost_or_doubled(
    models, captions, tmp_path, monkeypatch
):
    vidanswer.build(captions, tmp_path / "whole", models)
    work, seen = building.Worker.__call__, []

    def dying(worker, batch):
        seen.append([task.video for task in batch])
        if len(seen) == 2:
            raise KilledError
        return work(worker, batch)

    monkeypatch.setattr(building.Worker, "__call__", dying)
    with pytest.raises(KilledError):
        vidanswer.build(captions, tmp_path / "out", models)
    vidanswer.build(captions, tmp_path / "out", models)
    assert written(tmp_path / "out") == written(tmp_path / "whole")
    assert {video for batch in seen[2:] for video in batch} & set(seen[0]) == {"broken"}

    (captions / "v01.en.srt").unlink()
    shutil.copy(captions / "v02.en.srt", captions / "broken.vtt")
    shutil.copy(captions / "v00.en.srt", captions / "v03.en.srt")
    again = vidanswer.build(captions, tmp_path / "out", models)
    assert (seen[-1], again.statistics["Triplets"], again.unreadable) == (["broken", "v03"], 18, [])


def test_it_refuses_to_mix_or_overwrite(models, captions, tmp_path, write):
    write("mine/train.json", "mine")
    for arguments, message in {
        (captions, tmp_path / "mine", models): "train.json would be overwritten",
        (captions, captions, models): "is the captions' folder",
        (captions, tmp_path / "out", tmp_path): "dvc repro healthvidqa",
        (tmp_path, tmp_path / "out", models): "no caption files",
    }.items():
        with pytest.raises(InputError, match=message):
            vidanswer.build(*arguments)
    journal = Journal(tmp_path / "journal", "these")
    journal.record([("v", "", "", "")])
    with pytest.raises(InputError, match="another build is using it"):
        Journal(tmp_path / "journal", "these")
    journal.close()
    with pytest.raises(InputError, match="built with other models"):
        Journal(tmp_path / "journal", "those")


def test_a_ray_cluster_writes_the_same_files(models, captions, tmp_path, monkeypatch):
    # On loopback alone, and with no usage report.
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    from ray.cluster_utils import Cluster

    cluster = Cluster(True, head_node_args={"num_cpus": 2, "include_dashboard": False})
    try:
        assert cluster.address.startswith("127.0.0.1:")
        there = vidanswer.build(captions, tmp_path / "there", models, ray_address=cluster.address)
    finally:
        cluster.shutdown()
    assert there == vidanswer.build(captions, tmp_path / "here", models)
    assert written(tmp_path / "there") == written(tmp_path / "here")

"""The shipped model, through Python and through the commands."""

import json
import socket
import subprocess
import sys
from itertools import combinations

import huggingface_hub
import pytest

import vidanswer
from vidanswer import sample
from vidanswer.localize import finder

ANKLE = sample.CAPTIONS / "ankle-sprain.vtt"
WRAP = "How to wrap a sprained ankle with a bandage?"
UNRELATED = "How do I give myself an insulin injection?"
GOLD = sample.FOLDER / "test.json"


@pytest.fixture(autouse=True)
def load_once(localizer, monkeypatch):
    monkeypatch.setattr(vidanswer.Localizer, "load", lambda folder=None: localizer)


def test_ask_gives_a_moment_and_its_words(run):
    code, out, err = run("ask", ANKLE, WRAP, "--json")
    (answer,) = json.loads(out)["answers"]
    assert (code, err) == (0, "")
    assert list(answer) == ["video", "start", "end", "score", "text"]
    assert answer["video"] == "ankle-sprain"
    span = vidanswer.Span(answer["start"], answer["end"])
    assert answer["text"] == vidanswer.read_transcript(ANKLE).text(span) != ""


def test_the_shipped_model_beats_answering_with_the_whole_video(localizer):
    gold = json.loads(GOLD.read_text())
    whole = [
        row | {"answer_start_second": 0, "answer_end_second": row["video_length"]} for row in gold
    ]
    found = vidanswer.predict(gold, sample.CAPTIONS, localizer).rows
    ours, floor = (vidanswer.score(rows, gold).scores["mIoU"].value for rows in (found, whole))
    assert ours > floor + 5


def test_top_moments_are_distinct_and_best_first(localizer):
    answers = localizer.ask(ANKLE, WRAP, top=3)
    assert len(answers) == 3
    assert answers[0] == localizer.ask(ANKLE, WRAP)[0]
    assert all(
        a.score >= b.score and not a.span.overlap(b.span) for a, b in combinations(answers, 2)
    )


def test_an_unrelated_question_gets_no_answer_unless_one_is_demanded(run):
    assert run("ask", ANKLE, UNRELATED, "--json")[:2] == (0, '{"answers": []}\n')
    assert run("ask", ANKLE, UNRELATED)[1].startswith("No good answer")
    assert len(json.loads(run("ask", ANKLE, UNRELATED, "--json", "--always")[1])["answers"]) == 1


def test_what_transcript_prints_gives_the_same_answer(run, write, localizer, monkeypatch):
    monkeypatch.chdir(write("-dashed.json", run("transcript", ANKLE, "--json")[1].lower()).parent)
    (answer,) = json.loads(run("ask", "-dashed.json", WRAP, "--json")[1])["answers"]
    assert (answer["start"], answer["end"]) == localizer.ask(ANKLE, WRAP)[0].span


def test_predict_then_score(run, tmp_path):
    out = tmp_path / "new" / "out.json"
    assert run("predict", GOLD, "--captions", sample.CAPTIONS, "--out", out) == (0, "", "")
    rows = json.loads(out.read_text())
    assert list(rows[0]) == ["sample_id", "answer_start_second", "answer_end_second"]
    report = vidanswer.score(out, GOLD)
    assert (report.missing, report.scores["mIoU"].n) == ([], 12)
    whole_videos = [
        row | {"answer_start_second": 0, "answer_end_second": row["video_length"]}
        for row in json.loads(GOLD.read_text())
    ]
    assert report.scores["mIoU"].value > vidanswer.score(whole_videos, GOLD).scores["mIoU"].high


def test_predict_keeps_going_past_a_missing_video(run, write, tmp_path):
    asked = [
        {"sample_id": "a", "question": WRAP, "video_id": "gone"},
        {"sample_id": "b", "question": WRAP, "video_id": "ankle-sprain", "video_length": 60},
    ]
    questions, out = write("q.json", json.dumps(asked)), tmp_path / "out.json"
    code, _, err = run("predict", questions, "--captions", sample.CAPTIONS, "--out", out)
    assert code == 1
    assert "No prediction for a" in err
    assert [(r["sample_id"], r["answer_end_second"]) for r in json.loads(out.read_text())] == [
        ("b", 60)
    ]
    assert (
        "is the input file" in run("predict", questions, "--captions", ".", "--out", questions)[2]
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["ask", "absent.srt", WRAP], "absent.srt: No such file"),
        (["ask", ANKLE, "??"], "the question has no words"),
        (["transcript", sample.CAPTIONS], "captions: Is a directory"),
        (["transcript", GOLD], "test.json: not a caption file"),
        (["score", ANKLE, GOLD], "ankle-sprain.vtt: not valid JSON"),
    ],
)
def test_bad_input_gets_one_line(run, arguments, message):
    code, out, err = run(*arguments)
    assert (code, out, err.count("\n")) == (1, "", 1)
    assert message in err


def test_a_transcript_past_the_limit_is_refused(localizer, monkeypatch):
    monkeypatch.setattr("vidanswer.transcript.MAX_WORDS", 100)
    with pytest.raises(vidanswer.InputError, match="more than the limit of 100"):
        localizer.ask(ANKLE, WRAP)


@pytest.mark.parametrize("arguments", [["--help"], ["transcript", ANKLE], ["score", GOLD, GOLD]])
def test_commands_without_a_model_do_not_import_torch(arguments):
    command = [sys.executable, "-X", "importtime", "-c", "from vidanswer.cli import main; main()"]
    done = subprocess.run([*command, *arguments], capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not {"torch", "transformers"} & imported


def test_a_downloaded_model_loads_without_the_network(monkeypatch):
    def refuse(*arguments):
        pytest.fail("it tried to reach the network")

    huggingface_hub.close_session()
    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    monkeypatch.setattr(socket.socket, "connect", refuse)
    assert finder.SpanFinder().locate(vidanswer.read_transcript(ANKLE), WRAP).seconds > 0

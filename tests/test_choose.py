import json

import matplotlib.pyplot as plt
import numpy as np
import pytest
from films import film, grey
from gated import PAPER

import vidanswer
from vidanswer import Word, video_clips
from vidanswer.gated_qa import figures, weights
from vidanswer.gated_qa.browser import Browser
from vidanswer.gated_qa.embedding import VectorSettings
from vidanswer.gated_qa.model import GatedQA
from vidanswer.gated_qa.settings import ModelSettings
from vidanswer.media import captioner, container, detector, scenes
from vidanswer.media.detector import Detection
from vidanswer.sample import clips as sample_clips

CLIPS, QUESTIONS = sample_clips.load()


@pytest.fixture(scope="module")
def chooser():
    return vidanswer.Chooser()


def test_a_picture_stays_until_the_next_and_is_turned_upright(tmp_path):
    path = film(tmp_path / "a.mp4", {0: grey(0), 1.9: grey(100), 6: grey(200), 6.5: grey(250)}, 90)
    seen = [
        (s, picture.size, round(np.mean(picture), -2)) for s, picture in container.pictures(path, 2)
    ]
    assert seen == [(0, (48, 64), 0), (2, (48, 64), 100), (4, (48, 64), 100), (6, (48, 64), 200)]


def test_words_become_subtitles():
    times = {"Hi.": 0, "so": 1, "then": 2, "later": 9}
    lines = video_clips.to_lines(Word(text, t, t + 1) for text, t in times.items())
    assert [(x.start, x.end, x.text) for x in lines] == [
        (0, 1, "Hi."),
        (1, 3, "so then"),
        (9, 10, "later"),
    ]
    assert len(list(video_clips.to_lines(Word("a", t, t + 1) for t in range(25)))) == 3


def test_a_silent_clip_is_described_once_and_then_remembered(run, tmp_path, monkeypatch):
    found = [
        Detection("a cat", 0.9, (0, 0, 0.5, 0.5), np.ones(4)),
        Detection("a kite", 0.1, (0, 0, 1, 1), np.ones(4)),
    ]
    calls = []
    monkeypatch.setattr(detector, "Detector", lambda _: lambda image: calls.append(1) or found)
    monkeypatch.setattr(
        captioner, "Captioner", lambda _: lambda images: [f"a cat {i.width}" for i in images]
    )
    path = film(tmp_path / "-cat.mp4", {0: grey(10), 4: grey(90), 5: grey(90)})
    clip = vidanswer.read_clip(path)
    assert (len(calls), clip.object_features.shape) == (2, (3, 2, 4))
    assert {(f.objects, f.captions) for f in clip.frames} == {
        (("a cat",), ("a cat 64", "a cat 32"))
    }
    assert [line.text for line in clip.lines] == ["a cat 64"] * 3

    options = ["--option", "a piano", "--option", "a cat", "--option", "a truck"]
    code, out, _ = run("choose", path, "What is in the room?", *options, "--json")
    chosen = json.loads(out)
    assert (code, len(calls), chosen["option"], chosen["text"]) == (0, 2, 1, "a cat")
    assert 0 <= chosen["start"] < chosen["end"] <= clip.seconds
    assert sum(chosen["probabilities"]) == pytest.approx(1, abs=1e-3)


def test_bad_input_is_refused_before_any_work(run, write, tmp_path, monkeypatch):
    monkeypatch.setattr(scenes, "describe", None)
    long = film(tmp_path / "long.mp4", {0: grey(0), 601: grey(0)})
    two = ["--option", "a", "--option", "b"]
    for arguments, message in {
        (long, "Why?", "--option", "a"): "give 2 to 26 options",
        (long, "?", *two): "the question has no words",
        (long, "Why?", *two): "longer than 10 minutes",
        (long, "Why?", *two, "--model", tmp_path): "not a vidanswer model",
        (tmp_path / "gone.mp4", "Why?", *two): "No such file",
        (write("text.mp4", "hello"), "Why?", *two): "not a readable video",
        (write("a.srt", "1\n00:00:01,000 --> 00:00:03,000\nhi\n"), "Why?", *two): "no video track",
    }.items():
        code, out, err = run("choose", *arguments)
        assert (code, out, len(err.splitlines())) == (1, "", 1)
        assert message in err


def test_a_real_frame_through_the_real_models(reference, tmp_path, chooser):
    source = dict(container.pictures(reference / "media/perspective-video.mp4", 6))[6]
    clip = vidanswer.read_clip(film(tmp_path / "desk.mp4", {0: source}))
    (frame,) = clip.frames
    assert {"a person", "a cup"} <= set(frame.objects)
    assert len(frame.captions) > 1
    assert clip.object_features.shape == (1, 20, 2048)
    look = chooser.look(clip, "What is on the table?", ["a giraffe", "a cup"])
    assert (look.option, look.streams["objects"].boxes) == ("a cup", list(frame.boxes))
    figure, axes = plt.subplots()
    figures.word_to_box(axes, look, source)
    assert 0 < len(axes.patches) == len(axes.texts) <= len(frame.boxes)
    plt.close(figure)


def test_the_shipped_model_beats_chance_on_the_sample_whatever_the_order(chooser):
    chosen = [chooser.choose(CLIPS[q.clip_id], q.text, q.options) for q in QUESTIONS]
    assert (
        sum(c.option == q.answer for c, q in zip(chosen, QUESTIONS, strict=True))
        > len(QUESTIONS) / 2
    )
    turned = chooser.choose(
        CLIPS[QUESTIONS[0].clip_id], QUESTIONS[0].text, QUESTIONS[0].options[::-1]
    )
    assert turned.probabilities[::-1] == pytest.approx(chosen[0].probabilities, abs=1e-3)
    assert turned.span == chosen[0].span


@pytest.mark.parametrize("hypotheses", ["joined", "apart"])
def test_a_look_labels_every_weight_and_draws_any_text(tmp_path, tiny_encoder, hypotheses):
    model = GatedQA(ModelSettings(**PAPER | {"hypotheses": hypotheses}), 16)
    vectors = VectorSettings(encoder={"name": str(tiny_encoder), "revision": "main"}, layers=1)
    weights.save(model, vectors, 0.5, tmp_path)
    look = vidanswer.Chooser(tmp_path).look(
        CLIPS["park"], r"$\x$ " + "the " * 60, ["ice", "a pad"], frame=2
    )
    assert len(look.words) == 25 + len(look.option.split())
    for attended in look.streams.values():
        assert np.shape(attended.weights) == (len(look.words), len(attended.words))
        np.testing.assert_allclose(np.sum(attended.weights, 1), 1, atol=0.02)
    assert np.shape(look.frame_weights["captions"]) == (16, 16)
    figure = figures.overview(look)
    figure.canvas.draw()
    plt.close(figure)


def test_the_browser_steps_through_questions_and_frames():
    browser = Browser({}, {})
    browser.show.click()
    browser.question.value = 4
    assert browser.look.question == QUESTIONS[4].text
    assert browser.frame.value == np.argmax(browser.look.gate)
    browser.frame.value = (browser.frame.value + 1) % len(browser.look.gate)
    assert (
        browser.look.streams["objects"].frame == browser.frame.value != np.argmax(browser.look.gate)
    )

"""Paper A's RC, CCAL and fusion, on tiny random models of each architecture."""

import math
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from conftest import ROOT
from hypothesis import given
from hypothesis import strategies as st
from tiny import checkpoint, overfit, vision_checkpoint

from vidanswer.config import load_profile
from vidanswer.healthvidqa import backbone
from vidanswer.healthvidqa.dataset import split_of
from vidanswer.healthvidqa.generator import Pair, QuestionGenerator
from vidanswer.healthvidqa.settings import GeneratorModel
from vidanswer.localize.readers.attention import inside_by_second, question_attention
from vidanswer.localize.readers.ccal import Ccal, distinct_spans, reranked
from vidanswer.localize.readers.examples import Corpus, ReaderSet, fraction, generated_cases
from vidanswer.localize.readers.rc import Reader, pooled
from vidanswer.localize.readers.settings import CycleSettings, ReaderModel, ReaderSettings
from vidanswer.localize.spans import SpanScores
from vidanswer.media.feature_files import FeatureFolder
from vidanswer.sources.gather import DataSettings, gather
from vidanswer.transcript import Span, Transcript, spread

SPEECH = "hello and welcome bye now wrap the ankle then clean a wound thanks it is where"
ANSWERS = {"how wrap ?": Span(4, 8), "how clean ?": Span(8, 12)}


def said(text):
    """A word a second."""
    return Transcript("v", tuple(spread(text.split(), Span(0, len(text.split())))))


def model(tmp_path, architecture="bert", **more):
    sizes = {"window_tokens": 6, "context_tokens": 1, "unit_words": 2, "max_span_units": 8}
    plain = {"fusion": "none", "vision": None, "frame_width": 3}
    return ReaderModel(encoder=checkpoint(tmp_path, architecture), **sizes | plain | more)


def askings(reader):
    return [reader.asking(said(SPEECH), text, gold=span) for text, span in ANSWERS.items()]


def scores(seconds, probabilities):
    return SpanScores(torch.tensor(seconds).double(), torch.tensor(probabilities).log(), None, None)


@pytest.mark.parametrize("architecture", ["bert", "distilbert", "longformer"])
def test_rc_learns_spans_in_any_window_and_is_stored(tmp_path, architecture):
    reader = Reader(model(tmp_path, architecture))
    backbone.save(overfit(reader, askings(reader), 150, 0.01), tmp_path / "stored")
    reader = backbone.load(Reader, ReaderModel, tmp_path / "stored")
    for asking in askings(reader):
        reading = reader.read(asking)
        torch.testing.assert_close(reading.ends.exp().sum(0), torch.ones(2))
        assert reader.decoded(asking, reading) == {
            "likeliest": asking.gold,
            "expected": asking.gold,
        }
    weights = question_attention(reader, asking)
    assert weights.shape == (2, 16)
    assert (weights > 0).all()  # Longformer's reach is 2 tokens, unless the question is global


def test_words_and_frames_of_a_span(tmp_path):
    features = np.arange(30.0).reshape(10, 3)
    asking = Reader(model(tmp_path)).asking(said(SPEECH), "how", features, slice(7, 12))
    assert asking.frames[:, 0].tolist() == [21, 24, 27, 27, 27]  # the features end early
    assert asking.text(Span(7.9, 10.5)) == "then clean a"
    assert [asking.between(Span(*s)) for s in ((0, 1), (8.6, 8.9), (50, 60))] == [
        (0, 0),
        (2, 2),
        (4, 4),
    ]


@given(st.lists(st.tuples(st.floats(-200, 0), st.integers(0, 3)), min_size=1, max_size=9))
def test_pooling_adds_probabilities(items):
    values, group = (torch.tensor(x) for x in zip(*items, strict=True))
    found = pooled(values[:, None].expand(-1, 2), group, 4)[:, 0].tolist()
    for number in range(4):
        expected = float(values[group == number].logsumexp(0))
        assert found[number] == pytest.approx(expected, abs=1e-3) or expected < found[number] < -1e3


def ccal(tmp_path, architecture, loss, learns=True):
    sizes = {"source_tokens": 8, "source_frames": 1, "question_tokens": 8, "beams": 1}
    settings = GeneratorModel(encoder=checkpoint(tmp_path, architecture), reads="text", **sizes)
    cycle = CycleSettings(loss=loss, question_model="", learns=learns, spans=3, weight=1)
    return Ccal(model(tmp_path), QuestionGenerator(settings), cycle).eval()


@pytest.mark.parametrize("architecture", ["bart", "t5"])
def test_as_written_the_question_loss_never_reaches_the_reader(tmp_path, architecture):
    cycle, alone = ccal(tmp_path, architecture, "written"), Reader(model(tmp_path))
    sizes = cycle.gradients(askings(cycle)[0])
    assert sizes["L_q in f"] == sizes["L_f in q"] == 0 < min(sizes["L_q in q"], sizes["L_f in f"])
    alone.load_state_dict(cycle.state_dict(), strict=False)
    trained = overfit(cycle, askings(cycle), 4).state_dict()
    for name, weight in overfit(alone, askings(alone), 4).state_dict().items():
        assert torch.equal(weight, trained[name]), name


def test_the_expected_loss_alone_moves_the_reader_to_the_span_that_asks_the_question(tmp_path):
    cycle = ccal(tmp_path, "t5", "expected", learns=False)
    cycle.cycle = cycle.cycle.model_copy(update={"spans": 10})
    pairs = [Pair("now wrap", "how wrap ?"), Pair("then clean", "how clean ?")]
    overfit(cycle.asker.requires_grad_(True), pairs, 40).requires_grad_(False)
    asking = cycle.asking(said("then clean now wrap"), "how wrap ?")
    optimiser = torch.optim.Adam([p for p in cycle.parameters() if p.requires_grad], 0.02)
    for _ in range(20):
        optimiser.zero_grad()
        cycle.question_loss(asking, cycle.read(asking)).backward()
        optimiser.step()
    assert cycle.decoded(asking, cycle.read(asking))["expected"] == Span(2, 4)


def test_distinct_spans_reranking_and_the_timeline():
    found = scores([(0, 10), (0, 9), (0, 5), (20, 30)], [0.4, 0.3, 0.1, 0.2])
    assert distinct_spans(found, 9) == [0, 3, 2]
    assert inside_by_second(found, 25)[[0, 5, 9, 10, 24]].tolist() == pytest.approx(
        [0.8, 0.7, 0.4, 0, 0.2], abs=1e-6
    )
    moments = [(Span(0, 1), 0.4), (Span(2, 3), 0.2)]
    tipping = math.log(2) / 2
    assert [reranked(moments, [3, 1], w).start for w in (0, tipping - 0.01, tipping + 0.01)] == [
        0,
        0,
        2,
    ]


def shown_at(reader, second):
    """The speech is the same throughout, and only the frames say where the answer is."""
    features = np.zeros((12, 3), np.float32)
    features[second : second + 2, 0] = 1
    return reader.asking(said("it " * 12), "how", features, gold=Span(second, second + 2))


@pytest.mark.parametrize("architecture", ["vit", "vit_mae", "videomae", "convnext"])
def test_late_fusion_gives_every_token_one_vector_of_the_frames(tmp_path, architecture):
    reader = Reader(
        model(tmp_path, fusion="late", vision=vision_checkpoint(tmp_path, architecture))
    )
    early, late = (shown_at(reader.eval(), second) for second in (2, 8))
    vision = reader.fusion.vision
    torch.testing.assert_close(vision(early.frames), vision(early.frames))
    assert not torch.allclose(vision(early.frames), vision(1 - late.frames))
    fused, gate = reader.fusion(-torch.ones(12, 16), None, early.frames, None)
    assert gate is None
    assert (fused == fused[0]).all()
    assert fused.min() == 0  # the ReLU
    reader([early])["loss"].backward()
    assert any(p.grad is not None and p.grad.any() for p in vision.parameters())


@pytest.mark.parametrize("fusion", ["aligned", "aligned_blind"])
def test_aligned_fusion_finds_a_step_that_is_only_shown_at_a_new_time(tmp_path, fusion):
    reader = Reader(model(tmp_path, fusion=fusion))
    overfit(reader, [shown_at(reader, second) for second in (1, 2, 6, 9)], 30, 0.01)
    asking = shown_at(reader, 4)
    found = reader.decoded(asking, reader.read(asking))["likeliest"]
    assert (found == Span(4, 6)) == (fusion == "aligned")


def generated(videos):
    rows = [
        SimpleNamespace(split=split_of(video), video_id=video, question="how", start=0, end=end)
        for video in videos
        for end in (3, 5)
    ]
    return generated_cases(rows, dict.fromkeys(videos, said(SPEECH)))


def test_fractions_are_nested_whole_training_videos():
    cases = generated([f"video{n}" for n in range(60)])
    parts = [{q for q, _ in fraction(cases, percent)} for percent in (0, 10, 50, 100)]
    assert (
        set()
        == parts[0]
        < parts[1]
        < parts[2]
        < parts[3]
        == {q for q, _ in cases if q.split == "train"}
    )
    assert all(len(part) == 2 * len({q.video_id for q in part}) for part in parts)


def test_runs_are_equally_long_and_fusion_waits_for_real_frames(tmp_path):
    tables = gather(DataSettings(source="sample"), tmp_path, None).tables
    corpus = Corpus(tables, generated(["a", "b", "c", "d"]), FeatureFolder(tmp_path))
    base = load_profile(ROOT, "sample").section("reader", ReaderSettings)
    count = len(tables.split("train")) + len(fraction(corpus.generated, 100))
    settings = base.varied({"generated_percent": 100, "examples_an_epoch": 10})
    examples, seen = ReaderSet(corpus, Reader(model(tmp_path)), settings), []
    for examples.epoch in range(math.ceil(count / 10)):
        seen += [examples[i].question for i in range(len(examples))]
    assert sorted(seen[:count]) == sorted(q.text for q, _ in examples.cases)

    fused = [base.varied({"model": {"fusion": "late"}, "generated_percent": p}) for p in (0, 100)]
    assert [corpus.can_train(each) for each in (settings, *fused)] == [True, False, False]
    np.save(tmp_path / "crutches.npy", np.ones((2, 3)))
    assert [corpus.can_train(each) for each in fused] == [True, False]

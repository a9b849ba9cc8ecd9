from dataclasses import replace

import numpy as np
import pytest
from conftest import ROOT
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoTokenizer

from vidanswer.config import load_profile
from vidanswer.localize import baselines
from vidanswer.localize.examples import TrainingSet, crop_around, with_cuts
from vidanswer.localize.pairs import AnswerabilitySettings, pairs
from vidanswer.localize.rebuild import Rebuilder, lay_answers
from vidanswer.localize.settings import ExampleSettings
from vidanswer.localize.units import Cutter
from vidanswer.sources.gather import DataSettings, gather
from vidanswer.sources.tables import Question
from vidanswer.transcript import Span, Transcript, spread

SETTINGS = load_profile(ROOT, "sample").section("localizer.examples", ExampleSettings)


def question(start, end, answer_text="", text="How?", video="v", seconds=20):
    return Question(1, "train", video, seconds, text, start, end, answer_text)


def test_longer_answers_are_laid_first():
    words, gaps = lay_answers([question(4, 8, "w x y z"), question(2, 7, "a b c d e")])
    assert [(word.text, word.start) for word in words] == [
        *zip("abcde", range(2, 7), strict=True),
        ("z", 7),
    ]
    assert gaps == [(0, 2), (8, 20)]


@pytest.mark.parametrize(("chance", "text"), [(1, "hello and ice pack bye"), (0, "ice pack")])
def test_gaps_take_the_opening_and_the_ending_of_the_nearest_video(chance, text):
    changes = {"filler_probability": chance, "neighbours": 1, "words_a_second": 1}
    filler = ["stretch your neck slowly now", "Hello and use an ice pack. Bye!"]
    rebuilder = Rebuilder(
        [question(2, 19, "ice pack")], filler, SETTINGS.model_copy(update=changes)
    )
    assert rebuilder.draw("v", np.random.default_rng(0)).text() == text


@given(st.integers(1, 1500), st.integers(1, 900), st.data())
def test_a_crop_holds_the_whole_answer(count, size, data):
    start = data.draw(st.integers(0, count - 1))
    end = data.draw(st.integers(start + 1, count))
    words = spread(["w"] * count, Span(0, count))
    keep = crop_around(words, Span(start, end), size, np.random.default_rng(count))
    assert 0 <= keep.start <= start < end <= keep.stop <= count
    assert keep.stop - keep.start == min(count, max(size, end - start + 200))


@pytest.mark.parametrize("seed", range(5))
def test_cuts_remove_short_stretches_and_leave_the_other_words_their_times(seed):
    words, rng = spread(["w"] * 5000, Span(0, 5000)), np.random.default_rng(seed)
    assert with_cuts(words, 0, rng) == words
    assert with_cuts(words, 1, rng) == words  # a video is never left with no words

    kept = with_cuts(words, 0.02, rng)
    assert kept == sorted(set(kept) & set(words), key=lambda word: word.start)
    steps = np.diff([round(word.start) for word in kept])
    assert min(steps[steps > 1]) == 3  # a cut takes two words or more
    # A cut takes 6.5 words on average, so a word survives with about 0.98 ** 6.5.
    assert len(kept) / 5000 == pytest.approx(0.877, abs=0.04)


def test_examples_are_fresh_each_epoch_and_never_from_a_judged_video(tiny_encoder, tmp_path):
    tables = gather(DataSettings(source="sample"), tmp_path, None).tables
    cutter = Cutter(AutoTokenizer.from_pretrained(tiny_encoder), 8)
    examples = TrainingSet(tables, cutter, SETTINGS.model_copy(update={"held_out_videos": 3}), 0)

    def drawn(epoch):
        examples.epoch = epoch
        return [examples[i].units.tokens.tolist() for i in range(len(examples))]

    assert drawn(0) == drawn(0) != drawn(1)
    held = {q.video_id for q, _ in examples.held_out}
    judged = held | {q.video_id for q in tables.split("val") + tables.split("test")}
    assert len(held) == 3
    assert not judged & {q.video_id for q in examples.questions}


def test_baselines_by_hand():
    train = [question(2, 10), question(4, 10), question(4, 12), question(0, 900, seconds=900)]
    assert baselines.prior(train, 40, neighbours=3) == (8, 20)
    words = "ice a a a a a ice the knee a"
    video = Transcript("v", tuple(spread(words.split(), Span(0, 10))))
    assert baselines.word_overlap(video, "How to ice the knee?", 3) == (6, 9)
    assert baselines.ceiling(video, Span(2.5, 7.6), unit_words=2, max_span_units=9) == (2, 8)


def test_a_video_on_the_same_subject_is_not_an_unrelated_one():
    first = question(0, 1, text="How to wrap an ankle?", video="a")
    others = [
        replace(first, text="How to wrap a sprained ankle?", video_id="b"),
        replace(first, text="How to use an inhaler?", video_id="c"),
    ]
    settings = AnswerabilitySettings(seed=0, unrelated_videos=5, regularisation=1)
    assert [video for q, video in pairs([first, *others], settings) if q == first] == ["a", "c"]

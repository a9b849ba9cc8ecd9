from functools import partial

import numpy as np
import pytest
import sacrebleu
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import f1_score

from vidanswer.corpus_metrics import bootstrap_counts, paired_counts
from vidanswer.healthvidqa import corpus, scores
from vidanswer.healthvidqa.dataset import split_of
from vidanswer.healthvidqa.segments import Run, Segment, even_tags, to_runs, to_tags
from vidanswer.metrics import bootstrap
from vidanswer.sources.parts import part_of
from vidanswer.transcript import Span

TEN = [Segment("", i, i + 1) for i in range(10)]


@pytest.mark.parametrize(
    ("answers", "tags"),
    [
        ([(1, 3.4)], "OBIOOOOOOO"),
        ([(1, 3), (3, 5), (1, 3)], "OBIBIOOOOO"),
        ([(2, 4), (1, 8)], "OBIIIIIIOO"),
        ([(0, 5), (4, 8)], "BIIIIBIIOO"),
        ([(0, 5), (3, 7)], "BIIIIOOOOO"),
        ([(2.6, 2.9), (20, 30)], "OOBOOOOOOO"),
    ],
    ids=["middles", "touching", "nested", "overlapping", "mostly taken", "tiny, and past the end"],
)
def test_tags_from_answers(answers, tags):
    assert "".join("BIO"[tag] for tag in to_tags(TEN, [Span(*a) for a in answers])) == tags


@given(st.lists(st.integers(0, 2), max_size=12))
def test_any_tags_give_valid_runs_that_cover_what_is_not_outside(tags):
    runs = to_runs(tags)
    covered = [i for first, last in runs for i in range(first, last + 1)]
    assert covered == [i for i, tag in enumerate(tags) if tag != 2]
    assert {i for i, tag in enumerate(tags) if tag == 0} <= {run.first for run in runs}


@given(st.lists(st.tuples(st.integers(0, 10), st.integers(0, 10)), max_size=5))
def test_tags_are_valid_in_any_order_of_answers(pairs):
    answers = [Span(*sorted(pair)) for pair in pairs]
    tags = to_tags(TEN, answers)
    assert tags == to_tags(TEN, answers[::-1])
    assert all(tags[run.first] == 0 for run in to_runs(tags))


def test_window_f1_matches_one_to_one():
    gold = [Run(2, 5), Run(4, 7)]
    assert scores.matched([Run(3, 6), Run(1, 4)], gold, 1) == 2  # taking them in order would give 1
    assert scores.matched([Run(2, 5)] * 3, gold[:1], 3) == 1
    assert scores.matched([], gold, 3) == scores.matched(gold, [], 3) == 0
    counts = scores.window_counts([Run(2, 12)], gold)
    assert counts == {"predicted": 1, "gold": 2, "w1": 0, "w2": 0, "w3": 0, "starts_w3": 1}
    assert scores.f1(np.array([1, 1, 3])) == 50
    assert to_runs(even_tags(5, 2)) == [(0, 1), (2, 3), (4, 4)]


def test_macro_f1_and_bleu_equal_their_libraries():
    predicted, gold = np.random.default_rng(0).integers(3, size=(2, 40))
    ours = scores.macro_f1(scores.class_counts(predicted, gold, 3).sum(0))
    assert ours == pytest.approx(100 * f1_score(gold, predicted, average="macro"))

    written = ["How to wrap an ankle?", "how to clean it", ""]
    real = ["How to wrap an injured ankle?", "How to clean it well?", "Why?"]
    counts = np.sum(
        [list(scores.bleu_counts(*p).values()) for p in zip(written, real, strict=True)], 0
    )
    for order in scores.ORDERS:
        theirs = sacrebleu.BLEU(lowercase=True, smooth_method="none", max_ngram_order=order)
        assert scores.bleu(counts, order) == pytest.approx(
            theirs.corpus_score(written, [real]).score
        )


def test_intervals_and_tests_of_counts():
    def ratio(counts):
        return counts[..., 0] / counts[..., 1]

    values, videos = np.random.default_rng(0).random(60), np.arange(60) // 3
    counts = np.column_stack([values, np.ones(60)])
    assert bootstrap_counts(ratio, counts, videos) == pytest.approx(
        bootstrap(values, videos), abs=0.005
    )
    # Of the 8 ways to swap three videos, only none and all give a gap as wide.
    gap = paired_counts(partial(ratio), [[1, 1]] * 3, [[0, 1]] * 3, list("abc"))
    assert (gap.difference.value, gap.p) == (1, pytest.approx(0.25, abs=0.015))


def test_no_held_out_video_or_filler_is_tagged_and_no_split_is_shared(public_tables, tmp_path):
    excluded = corpus.never_tagged(public_tables)
    tagged = {video.video_id for video, _ in corpus.pool_speech(public_tables, tmp_path)} - excluded
    assert len(tagged) > 800
    assert not tagged & {q.video_id for q in public_tables.questions}
    assert {q.video_id for q in public_tables.questions if q.split != "train"} <= excluded
    filler = set(public_tables.localizer_filler())
    for video in public_tables.pool:
        if video.video_id in tagged and video.text:
            assert part_of(video.video_id) != "tagger_filler"
            assert split_of(video.video_id) != "test" or video.text not in filler
    documents = corpus.punctuated(public_tables)
    assert sum(map(len, documents.values())) == len(set().union(*documents.values())) > 100
    assert len(corpus.question_pairs(public_tables, "test")) == 145

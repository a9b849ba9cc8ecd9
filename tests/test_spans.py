import math
from itertools import combinations

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from vidanswer.localize import spans
from vidanswer.localize.matches import word_matches
from vidanswer.localize.windows import lay_windows
from vidanswer.transcript import Span, spread

any_span = st.tuples(st.integers(0, 50), st.integers(0, 50)).map(lambda pair: Span(*sorted(pair)))


def tens(units):
    return 10.0 * torch.arange(units, dtype=torch.float64)[:, None] + torch.tensor([0, 10])


def test_iou_by_hand():
    assert Span(0, 10).iou(Span(5, 20)) == 0.25
    assert Span(0, 10).iou(Span(10, 20)) == Span(3, 3).iou(Span(3, 3)) == 0
    assert Span(-2, 30).within(20) == (0, 20)
    assert spread(["a", "b"], Span(1, 2)) == [("a", 1, 1.5), ("b", 1.5, 2)]


@given(any_span, any_span)
def test_both_ious_agree_and_are_symmetric(a, b):
    assert 0 <= a.iou(b) == b.iou(a) <= 1
    assert spans.iou(torch.tensor(a) * 1.0, torch.tensor(b) * 1.0) == pytest.approx(a.iou(b))


def test_span_scores_by_hand():
    logits = torch.tensor([[1.0, 0, 10], [2, 5, 20], [3, 7, -40]])  # start, end, inside
    scores = spans.score_spans(logits, torch.tensor([0.0, 100]), tens(3), inside_weight=0.1)
    assert scores.seconds.tolist() == [[0, 10], [0, 20], [10, 20], [10, 30], [20, 30]]
    assert scores.logits.tolist() == pytest.approx([2, 109, 9, 107, 6])


def test_the_loss_of_a_model_that_knows_nothing():
    scores = spans.score_spans(torch.zeros(2, 3), torch.zeros(2), tens(2), 0.1)
    assert spans.span_loss(scores, Span(0, 10), 0.06) == pytest.approx(math.log(3) + math.log(2))


def test_the_loss_pushes_towards_the_gold_span():
    logits = torch.zeros(4, 3, requires_grad=True)
    scores = spans.score_spans(logits, torch.zeros(4), tens(4), 0.1)
    spans.span_loss(scores, Span(10, 30), 0.06).backward()
    assert logits.grad[:, :2].argmin(0).tolist() == [1, 2]
    assert (logits.grad[:, 2] < 0).tolist() == [False, True, True, False]


def test_decoding_prefers_expected_iou_to_the_likeliest_span():
    seconds = torch.tensor([[0.0, 10], [50, 60], [50, 62], [50, 70]])
    scores = spans.SpanScores(seconds, torch.tensor([0.4, 0.2, 0.2, 0.2]).log(), None, None)
    (best, expected), (second, its_score) = spans.decode(scores, top=5)
    assert (best, second) == ((50, 62), (0, 10))
    assert [expected, its_score] == pytest.approx([0.2 * (10 / 12 + 1 + 12 / 20), 0.4])


@given(st.integers(1, 30), st.integers(1, 8), st.integers(0, 99))
def test_decoded_spans_are_distinct_ordered_and_inside_the_video(units, top, seed):
    logits = 3 * torch.randn(units, 3, generator=torch.Generator().manual_seed(seed))
    scores = spans.score_spans(logits, torch.zeros(6), tens(units), 0.1)
    found, expected = zip(*spans.decode(scores, top), strict=True)
    assert found[0] == spans.decode(scores, 1)[0][0]
    assert list(expected) == sorted(expected, reverse=True)
    assert all(0 <= span.start < span.end <= 10 * units for span in found)
    assert all(a.overlap(b) == 0 for a, b in combinations(found, 2))


@given(st.integers(1, 700), st.integers(1, 130), st.integers(0, 20))
def test_windows_read_every_token_with_its_context(tokens, most, context):
    positions, owner, place = lay_windows(tokens, most, context)
    every = torch.arange(tokens)
    assert torch.equal(positions[owner, place], every)
    assert 0 <= positions.min() <= positions.max() < tokens
    assert positions.shape[1] <= most + 2 * context
    assert (place >= every.clamp(max=context)).all()
    assert (positions.shape[1] - 1 - place >= every.flip(0).clamp(max=context)).all()


def test_word_matches_by_hand():
    question, idf = torch.tensor([0, 1]), torch.tensor([1.0, 3, 1])
    tokens, unit_of_token = torch.tensor([0, 1, 2, 2, 1, 2]), torch.tensor([0, 0, 1, 1, 2, 2])
    exact, _, pair, exact_within_three = word_matches(
        question, tokens, unit_of_token, torch.eye(3), idf
    ).T[:4]
    assert exact.tolist() == [1, 0, 0.75]
    assert pair.tolist() == [0.75, 0, 0]
    assert exact_within_three.tolist() == [1, 1, 0.75]

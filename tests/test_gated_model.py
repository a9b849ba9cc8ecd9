import math
from dataclasses import replace

import oracle
import pytest
import torch
from gated import build, random_clip
from hypothesis import given, settings
from hypothesis import strategies as st

from vidanswer.gated_qa import losses
from vidanswer.gated_qa.answering import Answered, answer, best_cut
from vidanswer.gated_qa.matches import frame_matches, part_membership
from vidanswer.gated_qa.passages import Layout, Passages
from vidanswer.gated_qa.selection import gated_span, likeliest_span

PAPER_VARIANTS = {
    "full": {},
    "apart": {"hypotheses": "apart"},
    "features": {"objects": "features", "frame_losses": ["bce"]},
    "single": {"attention": "single"},
    "single, one stream": {"attention": "single", "streams": ["captions"], "hypotheses": "apart"},
    "span": {"selection": "span", "streams": ["subtitles", "objects"]},
    "subtitles": {"streams": ["subtitles"]},
    "no subtitles": {"streams": ["objects", "captions"]},
    "question only": {"streams": []},
}
VARIANTS = PAPER_VARIANTS | {"ours": {"matches": True, "hypotheses": "apart"}}


def each(variants):
    return pytest.mark.parametrize("changes", variants.values(), ids=variants)


@each(PAPER_VARIANTS)
def test_outputs_and_gradients_equal_the_equations(changes):
    model, inputs = build(**changes)
    model.double()
    examples = [inputs.example(*random_clip(0)), inputs.example(*random_clip(1, 5, 1, 1))]
    reading = model.read(examples[0])
    for question in range(2):
        logits, frames = oracle.read(model, examples[0], question)
        torch.testing.assert_close(reading.logits[question], logits, atol=1e-5, rtol=1e-5)
        torch.testing.assert_close(reading.frames[question], frames, atol=1e-5, rtol=1e-5)

    fast, slow = model(examples)["loss"], oracle.loss(model, examples)
    assert fast.item() == pytest.approx(slow.item(), rel=1e-5)
    ours, theirs = (
        torch.autograd.grad(loss, list(model.parameters()), allow_unused=True)
        for loss in (fast, slow)
    )
    torch.testing.assert_close(ours, theirs, atol=1e-4, rtol=1e-4)


@each(VARIANTS)
def test_a_prediction_depends_on_no_other_question(changes):
    model, inputs = build(**changes)
    clip, questions = random_clip(2, questions=4)
    questions[1] = replace(questions[1], text=" ".join(f"long{i}" for i in range(60)))
    together = model.read(inputs.example(clip, questions))
    for i, question in enumerate(questions):
        alone = model.read(inputs.example(clip, [question]))
        torch.testing.assert_close(alone.logits[0], together.logits[i], atol=1e-4, rtol=1e-4)
        torch.testing.assert_close(alone.frames[0], together.frames[i], atol=1e-4, rtol=1e-4)


@each(VARIANTS)
def test_a_batch_is_the_mean_of_its_questions_whatever_their_lengths(changes):
    model, inputs = build(**changes)
    short, long = (
        inputs.example(*random_clip(3, 3, 1, 1)),
        inputs.example(*random_clip(4, 90, 30, 3)),
    )
    alone = [model([example])["loss"].item() for example in (short, long)]
    assert model([short, long])["loss"].item() == pytest.approx((alone[0] + 3 * alone[1]) / 4)


@each(VARIANTS)
@pytest.mark.parametrize(
    ("times", "inside", "lines"),
    [
        (((2.5, 3.5),), "00000000", 4),
        (((0, 15),), "11111111", 4),
        (((0, 2), (9, 12)), "11000110", 4),
        (((math.nan, math.nan),), "00000000", 4),
        (((7, 2),), "01110000", 0),
    ],
    ids=["none inside", "none outside", "two parts", "NaN", "no subtitles, ends swapped"],
)
def test_awkward_spans_give_finite_losses_and_gradients(changes, times, inside, lines):
    model, inputs = build(**{"frame_losses": ["bce", "bbce", "iofsm"]} | changes)
    clip, (question,) = random_clip(5, lines=lines, questions=1)
    example = inputs.example(clip, [replace(question, times=times)])
    assert "".join(str(int(label)) for label in example.inside[0]) == inside
    loss = model([example])["loss"]
    loss.backward()
    assert loss.isfinite()
    assert all(p.grad.isfinite().all() for p in model.parameters() if p.grad is not None)


def test_unknown_times_supervise_no_frame():
    model, inputs = build()
    clip, (question,) = random_clip(5, questions=1)
    example = inputs.example(clip, [replace(question, times=((math.nan, 3),))])
    choice_only = -model.read(example).logits.log_softmax(1)[0, question.answer]
    assert model([example])["loss"].item() == pytest.approx(choice_only.item())


def test_it_runs_in_bf16():
    model, inputs = build(**VARIANTS["ours"])
    examples = [inputs.example(*random_clip(0))]
    with torch.autocast("cpu", torch.bfloat16):
        loss = model(examples)["loss"]
    loss.backward()
    assert loss.item() == pytest.approx(model(examples)["loss"].item(), rel=0.05)


def test_frame_losses_by_hand():
    logits = torch.tensor([[0.8, 0.4, 0.2]]).logit()
    inside = torch.tensor([[True, False, False]])
    ln = math.log
    assert losses.bce(logits, inside).item() == pytest.approx(-(ln(0.8) + ln(0.6) + ln(0.8)))
    assert losses.mean_bce(logits, inside) == losses.bce(logits, inside) / 3
    assert losses.iofsm(logits, inside).item() == pytest.approx(1 + 0.3 - 0.8)
    assert losses.bbce(logits, inside).item() == pytest.approx(-ln(0.8) - (ln(0.6) + ln(0.8)) / 2)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.integers(1, 6), min_size=1, max_size=5), st.data())
def test_max_pool_takes_each_groups_own_words(lengths, data):
    members = st.lists(st.integers(0, len(lengths) - 1), min_size=1, max_size=3)
    groups = data.draw(st.lists(members, min_size=1, max_size=4))
    values = torch.randn(2, sum(lengths), 4, generator=torch.Generator().manual_seed(0))
    passages = values.split(lengths, 1)
    expected = [torch.cat([passages[p] for p in group], 1).amax(1) for group in groups]
    assert torch.equal(Layout.of(lengths, groups).max_pool(values), torch.stack(expected, 1))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.tuples(st.integers(-9, 9), st.integers(-9, 9)), min_size=1, max_size=8))
def test_the_likeliest_span_is_in_order_and_the_best(ends):
    first, last = map(int, likeliest_span(torch.tensor([ends], dtype=torch.float)))
    best = max(ends[i][0] + ends[j][1] for j in range(len(ends)) for i in range(j + 1))
    assert first <= last
    assert ends[first][0] + ends[last][1] == best


def test_a_gated_span_bridges_a_shallow_dip_at_any_level():
    gate = torch.tensor([[0.0, 0.9, 0.4, 1.0, 0.1, 0.0, 0.6]])
    assert tuple(map(int, gated_span(gate, 0.5))) == (1, 3)
    assert tuple(map(int, gated_span(gate / 10, 0.5))) == (1, 3)
    assert tuple(map(int, gated_span(gate, 0.8))) == (3, 3)


def test_grounding_uses_the_predicted_option_and_table_4_the_right_one():
    clip, (question,) = random_clip(0, seconds=12, questions=1)
    question = replace(question, answer=0, times=((1, 5),))
    gates = torch.full((5, 6), 0.1)
    gates[0, 1:3], gates[3, 4:] = 0.9, 0.8
    inside = torch.tensor([0, 1, 1, 0, 0, 0], dtype=torch.bool)

    def chosen(option):
        return Answered(clip, question, torch.eye(5)[option], gates.logit()[..., None], inside)

    wrong, right = chosen(3).row(0.5), chosen(0).row(0.5)
    assert (wrong["correct"], wrong["start"], wrong["end"], wrong["iou"]) == (0, 7, 12, 0)
    assert (right["correct"], right["start"], right["end"], right["iou"]) == (1, 1, 5, 1)
    assert (wrong["gate_inside"], wrong["gate_outside"]) == (0.9, 0.1)
    assert best_cut([chosen(3), chosen(0)], [0.5]) == (0.5, 50)


def test_an_answer_never_depends_on_the_gold():
    model, inputs = build(matches=True)
    clip, (question,) = random_clip(6, questions=1)
    told, untold = (
        next(answer(model, inputs, {clip.clip_id: clip}, [asked]))
        for asked in (question, replace(question, answer=None, times=()))
    )
    assert torch.equal(told.logits, untold.logits)
    assert told.span(0.5) == untold.span(0.5)
    assert math.isnan(untold.row(0.5)["correct"])


def test_matches_by_hand():
    a, b, c = torch.eye(3)
    # The question "a", with the options "a b" and "c"; a frame that shows a, and one that shows b.
    qa = Passages(torch.stack([a, a, b, c]), Layout.of([1, 2, 1], [[0, 1], [0, 2]]))
    stream = Passages(torch.stack([a, b]), Layout.of([1, 1]))
    parts = part_membership(qa, torch.tensor([False, True, True, True]))
    assert parts.tolist() == [[[1, 0, 0], [0, 1, 1], [0, 0, 1]], [[1, 0, 0], [0, 1, 0], [0, 1, 0]]]

    weights = parts / parts.sum(2, keepdim=True)
    meanings = weights @ qa.layout.by_group(qa.vectors)
    found = frame_matches(qa, parts, weights, meanings, stream).unflatten(2, (3, -1))
    # By option, frame and part: the question, the option, and its new words.
    assert found[..., 0].tolist() == [[[1, 0.5, 0], [0, 0.5, 1]], [[1, 0, 0], [0, 0, 0]]]
    assert found[0, 0, 1].tolist() == pytest.approx([0.5, 0.375, 0.25, 0.15, 1, 0.5])

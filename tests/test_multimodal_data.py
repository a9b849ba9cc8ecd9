import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from vidanswer.gated_qa.clips import Choice, Clip, ClipSet, Frame, Line
from vidanswer.localize.misses import are_twins, kinds_of_miss
from vidanswer.media.container import pictures
from vidanswer.sample.rendered import PAUSE, with_shown_steps
from vidanswer.sources import described
from vidanswer.sources.tables import Question
from vidanswer.transcript import Span, Transcript, spread

SPEECH = Transcript("v", tuple(spread([f"w{n}" for n in range(20)], Span(0, 20))))
ASKED = [Question(1, "val", "v", 20, "How?", a, b, "") for a, b in ((2, 9), (9, 15), (12, 18))]


@given(st.integers(0, 99), st.integers(1, 9))
def test_shown_steps_are_silent_and_spoken_answers_keep_their_words(seed, count):
    take = with_shown_steps(SPEECH, ASKED, count, np.random.default_rng(seed))
    heard = [take.transcript.text(question.answer) for question in take.questions]
    assert heard[:3] == [SPEECH.text(question.answer) for question in ASKED]
    assert [set(text.split()) for text in heard[3:]] == [{PAUSE}] * min(count, 4)
    assert take.transcript.end == 20 + sum(span.seconds for span in take.shown.values())


def test_a_rendered_video_shows_its_step_at_the_right_seconds(tmp_path):
    take = with_shown_steps(SPEECH, ASKED, 1, rng := np.random.default_rng(0))
    take._replace(shown={"open the first aid kit": Span(3, 7)}).film(tmp_path / "v.mp4", rng)
    seen = [np.asarray(picture, int) for _, picture in pictures(tmp_path / "v.mp4", 1)]
    assert len(seen) == take.transcript.end
    red = [second for second, x in enumerate(seen) if (x[..., 0] - x[..., 1] > 150).mean() > 0.05]
    assert red == [3, 4, 5, 6]


def test_clips_become_a_localization_task():
    frames = (Frame(0, captions=("A dog.",)), Frame(2, captions=("A cat.", "A mat.")))
    clip = Clip("c", "c", 4, frames, (Line(0, 0, "It runs."), Line(2, 2, "Sits.")))
    times = {0: ((1, 3),), 1: ((0, 1), (2, 3)), 3: ((3, 2),)}
    asked = [Choice(str(fold), "c", "Why?", (), times=t, fold=fold) for fold, t in times.items()]
    tables = described.as_tables(ClipSet({"c": clip}, asked))
    assert [(q.split, q.answer) for q in tables.questions] == [("test", (1, 3)), ("train", (2, 3))]
    assert tables.transcripts["c"].words == (("It", 0, 1), ("runs.", 1, 2), ("Sits.", 2, 4))
    assert described.nearest_captions(clip) == ["A dog."] * 2 + ["A cat. A mat."] * 2


def test_each_miss_gets_the_first_kind_that_fits():
    cases = [
        ((0, 10), (20, 30), 0.5, [], "Little speech"),
        ((20, 30), (41, 50), 2, [3], "Fine-grained"),
        ((40, 50), (0, 10), 2, [2], "Sibling procedure"),
        ((60, 70), (69, 79), 2, [], "Boundary"),
        ((80, 90), (200, 210), 2, [], "Elsewhere"),
        ((100, 110), (100, 102), 0, [], None),
    ]
    rows = pd.DataFrame(
        {"sample_id": n, "video_id": "v", "words_a_second": rate, "twins": twins}
        | dict(zip(("gold_start", "gold_end", "start", "end"), (*gold, *found), strict=True))
        | {"iou": Span(*gold).iou(Span(*found))}
        for n, (gold, found, rate, twins, _) in enumerate(cases, 1)
    )
    assert kinds_of_miss(rows).to_dict() == {n: case[-1] for n, case in enumerate(cases[:5])}
    words = {"rescue", "breathing", "infant"}
    others = ({*words, "trach", "tube"}, words, {"infant", "bath"})
    assert [are_twins(words, each) for each in others] == [True, False, False]

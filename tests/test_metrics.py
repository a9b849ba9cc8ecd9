import json

import pandas as pd
import pytest

import vidanswer
from vidanswer.metrics import bootstrap, localization_scores, paired_test


def row(sample_id, start, end, **more):
    return {"sample_id": sample_id, "answer_start_second": start, "answer_end_second": end, **more}


def test_a_threshold_that_is_just_met_counts():
    scores = localization_scores([0.3, 0.1 + 0.6 - 0.2, 0.69, 1.0], list("abcd"))
    assert [score.value for score in scores.values()] == pytest.approx([100, 75, 25, 62.25])


def test_the_interval_resamples_videos_not_questions():
    values = [0] * 50 + [1] * 50
    assert bootstrap(values, values) == (0.5, 0, 1, 100)
    _, low, high, _ = bootstrap(values, range(100))
    assert (low, high) == pytest.approx((0.5 - 1.96 * 0.05, 0.5 + 1.96 * 0.05), abs=0.011)


def test_the_paired_test_flips_whole_videos():
    assert paired_test([1] * 6, [0] * 6, range(6)).p == pytest.approx(2 / 2**6, abs=0.006)
    assert paired_test([1] * 6, [0] * 6, list("aaabbb")).p == pytest.approx(2 / 2**2, abs=0.02)
    assert paired_test([1, 2], [1, 2], [1, 2]) == ((0, 0, 0, 2), 1)


def test_pairs_go_by_position_whatever_the_index():
    ours, theirs = pd.Series([3, 5], index=[7, 8]), pd.Series([1, 1], index=[0, 7])
    assert paired_test(ours, theirs, ["a", "b"]).difference.value == 3


GOLD = [row(1, 0, 10, video_id="a"), row(2, 0, 10, video_id="a"), row(3, 0, 10, video_id="b")]
PREDICTED = [row("1", 0, 10), row(2, 0, 5), row(2, 0, 10), row(9, 0, 10)]


def test_score_counts_every_gold_question_and_reports_what_did_not_pair():
    report = vidanswer.score(PREDICTED, GOLD)
    assert (report.scores["mIoU"].value, report.scores["mIoU"].n) == (50, 3)
    assert (report.missing, report.duplicate, report.unknown) == (["3"], ["2"], ["9"])


def test_the_score_command(run, write):
    files = write("p.json", json.dumps(PREDICTED), "utf-16"), write("g.json", json.dumps(GOLD))
    code, out, err = run("score", *files)
    assert code == 0
    assert out.splitlines()[-1].split() == ["mIoU", "50.00", "[0.00,", "75.00]"]
    assert [line.split()[1] for line in err.splitlines()] == ["missing", "duplicate", "unknown"]
    assert json.loads(run("score", *files, "--json")[1])["missing"] == ["3"]


@pytest.mark.parametrize(
    ("predicted", "gold", "message"),
    [
        ([row(1, 5, 2)], GOLD, "predictions: entry 1: the answer ends before it starts"),
        ([row(1, 0, float("nan"))], GOLD, "predictions: entry 1: answer_end_second"),
        ([], [{"sample_id": 1}], "gold: entry 1: answer_start_second: Field required"),
        ([], GOLD + GOLD[:1], "gold: sample_id used more than once: 1"),
        ([], [], "gold: there are no questions"),
        ({"1": [0, 1]}, GOLD, "predictions: expected a JSON list"),
    ],
)
def test_bad_rows_are_named(predicted, gold, message):
    with pytest.raises(vidanswer.InputError, match=message):
        vidanswer.score(predicted, gold)

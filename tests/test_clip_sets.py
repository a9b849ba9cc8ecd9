import json
import math
from collections import defaultdict

import numpy as np
import openpyxl
import pytest
from gated import write_tvqa
from hypothesis import given
from hypothesis import strategies as st

from vidanswer.errors import InputError
from vidanswer.gated_qa import baselines
from vidanswer.gated_qa.clips import UNSCORED, Choice, Clip, ClipSet, Frame, Line, frame_seconds
from vidanswer.gated_qa.examples import by_clip, split
from vidanswer.gated_qa.objects import ObjectFolder
from vidanswer.gated_qa.results import result
from vidanswer.sample import clips as sample_clips
from vidanswer.sources import nextgqa, tvqa, tvqa_plus
from vidanswer.sources.clip_sets import ClipSetSettings, gather_clips, in_folds
from vidanswer.sources.download import Downloads
from vidanswer.transcript import Span


def bare(seconds, lines=()):
    return Clip("c", "c", seconds, tuple(map(Frame, frame_seconds(seconds))), lines)


@pytest.fixture
def official(tmp_path):
    return write_tvqa(tmp_path / "tvqa")


def test_a_frame_takes_its_two_nearest_subtitles_in_order():
    a, b, c = Line(0, 1, "a"), Line(3, 9, "b"), Line(10, 11, "c")
    assert bare(12, (a, b, c)).nearest_lines(4) == [a, b]
    assert bare(12, (a, b, c)).nearest_lines(8) == [b, c]
    assert bare(12, (c,)).nearest_lines(0) == [c]


@given(st.floats(0.01, 200))
def test_frames_tile_their_clip(seconds):
    clip = bare(seconds)
    spans = [clip.span_of(i, i) for i in range(len(clip.frames))]
    assert [span.start for span in spans] == [0, *(span.end for span in spans[:-1])]
    assert spans[-1].end == seconds
    assert all(s.start <= f.second < s.end for s, f in zip(spans, clip.frames, strict=True))


def test_overlaps_are_the_best_over_the_gold_parts():
    asked = Choice("q", "c", "?", ("a", "b"), 1, ((0, 1), (4, 12), (math.nan, 3)))
    row = result(bare(20), asked, 1, Span(3, 7))
    assert (row["correct"], row["iou"], row["iop"]) == (1, 3 / 9, 3 / 4)


def test_baselines_by_hand():
    clip = bare(10, (Line(0, 1, "The red kettle is Ann's."),))
    asked = Choice(
        "q", "c", "Which kettle?", ("the kettle is the one", "red", "blue"), 1, ((2.8, 6.4),)
    )
    assert (baselines.longest_option(asked), baselines.word_overlap(clip, asked)) == (0, 1)
    assert baselines.ceiling(clip, asked) == (3, 7)
    early = Choice("q", "c", "?", ("a",), 0, ((1, 3),))
    assert baselines.position_prior([(clip, early)]) == pytest.approx((0.1, 0.3))


def test_clips_start_after_the_earlier_ones_and_the_title_music():
    names = ["s01e01_seg02_clip_00", "s01e01_seg01_clip_01", "s01e01_seg01_clip_00"]
    starts = tvqa_plus.clip_starts(
        dict(zip([*names, "s01e02_seg01_clip_00"], [5, 40, 60, 9], strict=True))
    )
    assert [starts[name] for name in names] == [117, 60, 0]
    assert starts["s01e02_seg01_clip_00"] == 0


def test_a_script_is_tidied_and_cut_to_its_clip(tmp_path):
    book = openpyxl.Workbook()
    book.active.title = "results_human"
    for row in [
        ("start_time", "end_time", "dialog", "characters"),
        ("00:01:01,500", "00:01:03,000", "Hello.", "Sceme"),
        ("00:01:01,500", "00:01:03,000", "Hello.", "Ann (off)"),
        ("00:01:04,000", "00:01:05,000", 42, None),
        ("00:02:30,000", "00:02:31,000", "Later.", "Bo"),
        (None, None, "A stage direction", None),
    ]:
        book.active.append(row)
    book.save(tmp_path / "script.xlsx")
    clip = tvqa_plus.cut(
        "s01e01_seg01_clip_01", tvqa_plus.read_script(tmp_path / "script.xlsx"), 60, 6
    )
    assert clip.lines == (Line(1.5, 3, "Ann: Hello."), Line(4, 5, "42"))
    assert (clip.group, [frame.second for frame in clip.frames]) == ("s01e01", [0, 2, 4])


def test_narration():
    assert nextgqa.read_narration("0: A cat..\n2: It is 3: 1") == (
        Line(0, 0, "A cat."),
        Line(2, 2, "It is 3: 1."),
    )


@pytest.mark.parametrize(
    ("source", "questions", "clips", "unlabelled"),
    [("TVQA+", 2618, 374, None), ("NExT-GQA", 3358, 567, 92)],
)
def test_the_public_sets(reference, tmp_path, monkeypatch, source, questions, clips, unlabelled):
    monkeypatch.setenv("VIDANSWER_MIRROR", str(reference / "data"))
    found = gather_clips(ClipSetSettings(source=source), Downloads(tmp_path), tmp_path)
    assert (len(found.questions), len(found.clips)) == (questions, clips)
    assert all(clip.lines for clip in found.clips.values())
    assert_folds_are_apart(found)
    if unlabelled:
        frames = [(q, found.clips[q.clip_id].frames) for q in found.questions]
        inside = [any(a <= f.second <= b for a, b in q.spans for f in each) for q, each in frames]
        assert inside.count(False) == unlabelled


def assert_folds_are_apart(clip_set):
    scored_times = defaultdict(int)
    for fold in range(5):
        parts = split(clip_set.questions, fold)
        groups = [{clip_set.clips[q.clip_id].group for q in part} for part in parts]
        assert all(groups)
        assert sum(map(len, groups)) == len(set().union(*groups))
        for question in parts.scored:
            scored_times[question.question_id] += 1
    assert list(scored_times.values()) == [1] * len(clip_set.questions)


def test_the_sample_has_every_stream_and_survives_its_tables(tmp_path):
    sample = in_folds(sample_clips.load())
    assert_folds_are_apart(sample)
    frames = [frame for clip in sample.clips.values() for frame in clip.frames]
    assert all(f.captions and len(f.objects) == len(f.boxes) > 0 for f in frames)
    sample.save(tmp_path)
    assert ClipSet.load(tmp_path) == sample
    final = split(sample.questions, None)
    assert (len(final.training), len(final.stopping), final.scored) == (24, 6, [])
    with pytest.raises(InputError, match="no fold 5"):
        split(sample.questions, 5)


@given(st.lists(st.sampled_from("abc"), max_size=30), st.integers(1, 5))
def test_bundles_hold_each_question_once(clips, most):
    questions = [Choice(str(i), clip, "?", ()) for i, clip in enumerate(clips)]
    bundles = by_clip(questions, most)
    assert sorted(int(q.question_id) for bundle in bundles for q in bundle) == list(
        range(len(clips))
    )
    assert all(len(b) <= most and len({q.clip_id for q in b}) == 1 for b in bundles)


def test_the_official_files(official, tmp_path):
    found = tvqa.load(official)
    training, stopping, scored = split(found.questions, 0)
    assert len(training) + len(stopping) == 20 > len(training)
    assert [(q.fold, q.answer) for q in scored] == [(0, 1), (0, 2), (UNSCORED, None)]
    assert [q.spans for q in scored] == [[(1.5, 4.2)], [], [(1.5, 4.2)]]
    clip = found.clips[scored[0].clip_id]
    assert [(f.second, f.captions[0]) for f in clip.frames] == [
        (0, "frame 1"),
        (2, "frame 7"),
        (4, "frame 13"),
    ]
    found.save(tmp_path)
    assert [q.spans for q in ClipSet.load(tmp_path).questions] == [q.spans for q in found.questions]


def test_the_real_test_public_file(reference):
    (path,) = reference.glob("data/**/tvqa_test_public.jsonl")
    questions = tvqa.read_questions(path, "test_public")
    assert (len(questions), len({q.show for q in questions})) == (7623, 6)
    assert {q.fold for q in questions} == {UNSCORED}


def test_subtitles_as_srt_files(official):
    names = sorted(tvqa.load(official).clips)
    (official / tvqa.SUBTITLES).unlink()
    (official / "subtitles").mkdir()
    cue = "1\r\n00:00:01,000 --> 00:00:02,500\r\n(Ann:)<i>Hello</i>\r\nthere.\r\n"
    for name in names:
        (official / "subtitles" / f"{name}.srt").write_text(cue, "utf-8-sig", newline="")
    assert tvqa.load(official).clips[names[0]].lines == (Line(1, 2.5, "(Ann:)Hello there."),)
    (official / "subtitles" / f"{names[1]}.srt").write_text("")
    with pytest.raises(InputError, match=f"{names[1]}.srt: there are no subtitles"):
        tvqa.load(official)
    (official / "subtitles" / f"{names[0]}.srt").unlink()
    with pytest.raises(InputError, match=f"{names[0]}.srt: No such file"):
        tvqa.load(official)


def emptied(text):
    return "\n".join(json.dumps(json.loads(line) | {"sub": []}) for line in text.splitlines())


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        (tvqa.SUBTITLES, lambda text: "", "no subtitles for 23 clips"),
        (tvqa.SUBTITLES, emptied, "23 clips have empty subtitles"),
        ("tvqa_val.jsonl", lambda text: text[:-9], "line 2: not valid JSON"),
        ("tvqa_val.jsonl", lambda text: text.replace('"a3"', '"b3"'), "line 1: a3: Field required"),
        ("tvqa_val.jsonl", lambda text: text.replace("answer_idx", "x"), "has no answer_idx"),
        ("tvqa_train.jsonl", lambda text: "\n", "no questions"),
        ("indicesDictvalid.json", lambda text: "{}", "no indicesDict file lists"),
        ("densecap_dict_new.json", lambda text: "{}", "no captions for"),
    ],
)
def test_broken_official_files_are_errors(official, name, change, message):
    (official / name).write_text(change((official / name).read_text()))
    with pytest.raises(InputError, match=message):
        tvqa.load(official)


def test_object_features_keep_the_top_20_and_drop_padding(tmp_path):
    features = np.ones((2, 25, 300), np.float32)
    features[1, 3:] = 0
    np.save(tmp_path / "c.npy", features)
    frames = ObjectFolder(tmp_path, [bare(4)])(bare(4))
    assert [frame.shape for frame in frames] == [(20, 300), (3, 300)]


def test_pca_is_fitted_on_training_clips_alone(tmp_path):
    rng, training = np.random.default_rng(0), bare(40)
    scored = Clip("d", "d", 40, training.frames, ())
    np.save(tmp_path / "c.npy", rng.normal(size=(20, 20, 320)))
    np.save(tmp_path / "d.npy", rng.normal(5, size=(20, 20, 320)))
    read = ObjectFolder(tmp_path, [training])
    seen, unseen = (np.concatenate(read(clip)) for clip in (training, scored))
    assert seen.shape == unseen.shape == (400, 300)
    assert np.abs(seen.mean(0)).max() < 1e-3 < 1 < np.abs(unseen.mean(0)).max()


@pytest.mark.parametrize(
    ("array", "message"),
    [
        (np.array([np.ones((1, 300)), np.ones((2, 300))], dtype=object), "pickled.*allow_pickle"),
        (np.ones((3, 4, 300)), r"expected the shape \(2 frames"),
        (np.ones((2, 4, 500)), "8 objects of width 500 are too few"),
        (None, "No such file"),
    ],
)
def test_unusable_object_files_name_the_cause(tmp_path, array, message):
    if array is not None:
        np.save(tmp_path / "c.npy", array)
    with pytest.raises(InputError, match=message):
        ObjectFolder(tmp_path, [bare(4)])

import csv
import io
import json
from collections import Counter
from itertools import combinations

import pytest

from vidanswer.captions import CaptionFolder
from vidanswer.errors import InputError
from vidanswer.sources import medvidqa
from vidanswer.sources.download import Downloads
from vidanswer.sources.export import export
from vidanswer.sources.gather import DataSettings, gather
from vidanswer.sources.parts import part_of
from vidanswer.sources.tables import INSTRUCTIONAL, PoolVideo, Tables

SAMPLE = DataSettings(source="sample")
OWN = "1\n00:00:01,000 --> 00:00:02,000\nmy own words\n"


def test_test_captions_survive_their_defects(write):
    listing = (
        "{'(90.0, 91.0)': 'Right', '(0.0, 2.0)': 'hello there?, '(2.0, 4.0)': \"it's easy\", "
        "'(4.5, 4.9)': 'Right', '(4.0, 5.0)':  'Right', '(3.0, 3.5)': 'stray', '(5.0, 6.0)': 'bye'}"
    )
    table = io.StringIO()
    csv.writer(table).writerows(
        [
            ["video_id", "subtitles", "subtitle_timestamps"],
            ["#NAME?", "hello there?it's easy.Right.bye", listing],
        ]
    )
    path = write("test.csv", table.getvalue().encode().replace(b"bye", b"b\xa1ye"))
    assert medvidqa.read_test_cues(path) == {
        "-Zx3pWhMBjw": [(0, 2, "hello there?"), (2, 4, "it's easy"), (4, 5, "Right"), (5, 6, "bye")]
    }


def test_whisper_windows_are_merged_by_word_position(write):
    def window(video, text, first, stop, times):
        info = {"start_token": first, "end_token": stop, "total_tokens": 4}
        evidence = {"text": text, "window_info": info, "all_timestamps": times}
        return {"video_id": video, "text_evidence": evidence}

    log = [
        window("a", "wrong count", 0, 3, [[50, 60]]),
        {"nested": [window("a", "one two three", 0, 3, [[0, 1.5], [10, 11.5]])]},
        window("a", "three four", 2, 4, [[10, 13]]),
        window("incomplete", "one two three", 0, 3, [[0, 3]]),
    ]
    (transcript,) = medvidqa.read_whisper_logs([write("log.json", json.dumps(log))]).values()
    assert transcript.words == (
        ("one", 0, 1),
        ("two", 1, 10.5),
        ("three", 10.5, 11.5),
        ("four", 11.5, 13),
    )


def test_the_pool_is_divided_in_fifths_and_its_test_part_is_never_filler():
    parts = Counter(part_of(f"video{i}") for i in range(5000))
    assert parts == pytest.approx(
        {"healthvidqa_test": 1000, "tagger_filler": 1000, "healthvidqa_train": 3000}, rel=0.07
    )
    pool = [PoolVideo(part, "val", "", part, INSTRUCTIONAL, part) for part in sorted(parts)]
    pool.append(PoolVideo("x", "val", "", "cooking", "Non-medical", "tagger_filler"))
    assert Tables([], {}, pool).localizer_filler() == ["healthvidqa_train", "tagger_filler"]


def test_own_captions_replace_a_transcript_and_bad_ones_are_listed(write, tmp_path):
    write("ankle-sprain.en.srt", OWN)
    write("neck-stretches.srt", "")
    found = gather(SAMPLE, tmp_path, None)
    assert found.own_videos == {"ankle-sprain"}
    assert found.tables.transcripts["ankle-sprain"].text() == "my own words"
    assert len(found.tables.transcripts["neck-stretches"].words) > 200
    assert ["neck-stretches.srt: no speech" in line for line in found.unreadable] == [True]


def test_tables_are_stored_whole_and_always_as_the_same_bytes(tmp_path):
    tables = gather(SAMPLE, tmp_path, None).tables
    tables.save(tmp_path / "a")
    Tables.load(tmp_path / "a").save(tmp_path / "b")
    assert Tables.load(tmp_path / "a") == tables
    for path in (tmp_path / "a").iterdir():
        assert path.read_bytes() == (tmp_path / "b" / path.name).read_bytes()


@pytest.mark.parametrize("source", ["sample", "public"])
def test_splits_and_the_pool_share_no_video(source, request, tmp_path):
    public = source == "public"
    tables = (
        request.getfixturevalue("public_tables")
        if public
        else gather(SAMPLE, tmp_path, None).tables
    )
    groups = [{q.video_id for q in tables.split(split)} for split in medvidqa.SPLITS]
    groups.append({video.video_id for video in tables.pool if video.text})
    assert all(groups)
    assert not any(a & b for a, b in combinations(groups, 2))


def test_the_public_data_has_its_known_sizes(public_tables):
    def size(questions):
        return len(questions), len({q.video_id for q in questions})

    assert size(public_tables.captioned("test")) == (145, 48)
    assert size(public_tables.captioned("val")) == (94, 37)
    assert size([q for q in public_tables.split("train") if q.answer_text]) == (2614, 766)
    assert Counter(v.split for v in public_tables.pool) == {"train": 4217, "val": 300, "test": 750}


def test_the_test_cues_match_an_independent_copy(reference):
    expected = json.loads((reference / "expected" / "medvidqa_test_cues.json").read_bytes())
    found = medvidqa.read_test_cues(next(reference.glob("data/*/*/*/*/test_merged_clean.csv")))

    def letters(text):
        return "".join(filter(str.isalnum, text))

    moved = 0
    for video, cues in expected.items():
        assert [letters(cue.text) for cue in found[video]] == [letters(c["text"]) for c in cues]
        moved += sum(
            abs(a.start - b["start"]) > 0.01 for a, b in zip(found[video], cues, strict=True)
        )
    # A jingle or [Music] that stands in the file at several times cannot be placed for certain.
    assert moved <= 12


def test_exported_captions_read_back_exactly(public_tables, tmp_path):
    export(public_tables, "test", tmp_path)
    folder = CaptionFolder(tmp_path / "captions")
    assert len(list(folder)) == 48
    assert all(folder.read(video) == public_tables.transcripts[video] for video in folder)
    sizes = [
        len(json.loads((tmp_path / name).read_text())) for name in ("test.json", "test_all.json")
    ]
    assert sizes == [145, 155]


def test_the_official_source_uses_only_the_users_captions(reference, write, tmp_path, monkeypatch):
    monkeypatch.setenv("VIDANSWER_MIRROR", str(reference / "data"))
    settings, downloads = DataSettings(source="official"), Downloads(tmp_path / "raw")
    with pytest.raises(InputError, match="no captions for any train video"):
        gather(settings, tmp_path, downloads)
    videos = {q.split: q.video_id for q in medvidqa.load_questions(downloads, False)}
    for video in videos.values():
        write(f"{video}.srt", OWN)
    assert set(gather(settings, tmp_path, downloads).tables.transcripts) == set(videos.values())

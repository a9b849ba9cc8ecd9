import json
import shutil
import sqlite3
import subprocess
import sys

import pytest

import vidanswer
from vidanswer import InputError, Library, sample
from vidanswer.library import combined, index

WRAP = "How to wrap a sprained ankle with a bandage?"


def srt(text):
    return f"1\n00:00:01,000 --> 00:00:09,000\n{text}\n"


def matches(library, question):
    return [path.name for path, bm25 in library.search(question, 500) if bm25 > 0]


def test_the_right_video_then_the_moment(localizer):
    library = Library(sample.CAPTIONS)
    (answer,) = library.ask(localizer, WRAP)
    assert answer == localizer.ask(sample.CAPTIONS / "ankle-sprain.vtt", WRAP)[0]
    assert library.ask(localizer, "How to replace the timing belt on a tractor?") == []


@pytest.mark.parametrize(("top", "reads"), [(1, 1), (3, 3)])
def test_a_video_that_cannot_win_is_not_read(localizer, monkeypatch, top, reads):
    library, read, ask = Library(sample.CAPTIONS), [], localizer.ask
    everything = library.moments(localizer, WRAP, 3, top, always=False)
    monkeypatch.setattr(localizer, "ask", lambda *a, **k: read.append(1) or ask(*a, **k))
    assert library.ask(localizer, WRAP, top) == everything[:top]
    assert len(read) <= reads


def test_scores_fall_with_retrieval_by_hand():
    assert combined(0.8, bm25=9, best_bm25=9) == 0.8
    assert combined(0.8, bm25=4, best_bm25=9, power=2) == 0.2


def test_the_index_follows_added_changed_and_deleted_files(write, tmp_path, monkeypatch):
    write("kept.srt", srt("stretching the neck"))
    changed, deleted = write("sub/changed.srt", srt("apples")), write("deleted.srt", srt("pears"))
    assert matches(Library(tmp_path), "apple stretches") == ["changed.srt", "kept.srt"]

    changed.write_text(srt("lemons"))
    deleted.unlink()
    write("added.srt", srt("plums"))
    read, original = [], index.read_transcript
    monkeypatch.setattr(index, "read_transcript", lambda p: read.append(p.name) or original(p))
    library = Library(tmp_path)
    assert read == ["added.srt", "changed.srt"]
    assert matches(library, "apples pears") == []
    assert matches(library, 'lemons" OR (plums* NEAR') == ["added.srt", "changed.srt"]


def test_an_unreadable_file_is_reported_each_time_and_stops_nothing(run, write, tmp_path):
    shutil.copy(sample.CAPTIONS / "ankle-sprain.vtt", tmp_path)
    write("broken.srt", "no times here")
    assert len(Library(tmp_path).unreadable) == 1
    code, out, err = run("ask", tmp_path, WRAP, "--json")
    assert (code, json.loads(out)["answers"][0]["video"]) == (0, "ankle-sprain")
    assert "broken.srt: not a caption file" in err


def test_a_folder_with_nothing_to_read(tmp_path):
    with pytest.raises(InputError, match="no readable caption, video or audio file"):
        Library(tmp_path)


def test_a_kill_mid_write_loses_only_the_last_batch(write, tmp_path, monkeypatch):
    for number in range(130):
        write(f"{number:03}.srt", srt(f"word{number} shared"))
    script = f"""
import os
from vidanswer.library import index
read = index.read_transcript
index.read_transcript = lambda path: os._exit(9) if path.stem == "120" else read(path)
index.Index({str(tmp_path)!r})
"""
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 9
    read, original = [], index.read_transcript
    monkeypatch.setattr(index, "read_transcript", lambda p: read.append(p.stem) or original(p))
    found = matches(Library(tmp_path), "shared")
    assert (read[0], len(read)) == ("100", 30)
    assert sorted(found) == [f"{number:03}.srt" for number in range(130)]


def test_another_format_is_rebuilt_and_a_damaged_index_is_named(write, tmp_path):
    write("a.srt", srt("apples"))
    file = Library(tmp_path).file
    with sqlite3.connect(file) as database:
        database.executescript("DELETE FROM speech; PRAGMA user_version = 99")
    assert matches(Library(tmp_path), "apples") == ["a.srt"]
    file.write_bytes(b"not a database" * 99)
    with pytest.raises(InputError, match="safe to delete"):
        Library(tmp_path)


def test_trec_corpus_format(localizer):
    questions = [{"question_id": "Q1", "question": WRAP}]
    (row,) = vidanswer.predict_corpus(questions, sample.CAPTIONS, localizer, videos=2).rows
    best, second = row["relevant_videos"]
    assert (row["question_id"], best["video_id"]) == ("Q1", "ankle-sprain")
    assert list(best) == ["video_id", "relevant_score", "answer_start_second", "answer_end_second"]
    assert best["relevant_score"] > second["relevant_score"]

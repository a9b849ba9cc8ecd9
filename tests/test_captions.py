import json
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vidanswer.captions import CaptionFolder, read_transcript
from vidanswer.captions.cues import Cue, to_transcript
from vidanswer.captions.formats import parse_cues
from vidanswer.captions.write import to_vtt
from vidanswer.errors import InputError
from vidanswer.transcript import Word

# The same speech, in every form.
SPEECH = (
    Word("hold", 1, 2),
    Word("the", 2, 3),
    Word("ice", 3, 4),
    Word("then", 4, 4.5),
    Word("rest", 4.5, 5),
)
SRT = """1
00:00:01,000 --> 00:00:04,000
hold the ice

2
00:00:04,000 --> 00:00:05,000
then rest
"""
FORMS = {
    "plain.srt": SRT,
    "upper.SRT": SRT,
    "misnamed.txt": SRT,
    "untidy.srt": "\n\n00:01.0 --> 00:04 X1:4 X2:6\n<i>hold</i> the\n{\\an8}ice\n\n"
    "00:04,00 --> 00:04,00\n\n0:00:04.00 --> 0:00:05,0\nthen rest",
    "unordered.srt": "\n\n".join(reversed(SRT.split("\n\n"))),
    "no-blank-lines.srt": SRT.replace("\n\n", "\n"),
    "double-spaced.srt": SRT.replace("\n", "\n\n"),
    "sounds.srt": SRT.replace("hold", "(door closes)\n>> [Music] ♪ hold (laughs)"),
    "rich.vtt": "WEBVTT - title\nKind: captions\n\nSTYLE\n::cue { color: red }\n\n"
    "NOTE not\nspoken\n\nintro\n00:01.000 --> 00:04.000 align:start\n"
    "<v Dr. Lee><c.red>hold</c>&nbsp;the --> ice</v>\n\nNOTE\nnor this\n\n"
    "second id\n00:04.000 --> 00:05.000\nthen rest\n",
    "youtube.en.vtt": "WEBVTT\nKind: captions\nLanguage: en\n\n"
    "00:00:01.000 --> 00:00:03.990 align:start position:0%\n \n"
    "hold<00:00:02.000><c> the</c><00:00:03.000><c> ice</c>\n\n"
    "00:00:03.990 --> 00:00:04.000 align:start position:0%\nhold the ice\n \n\n"
    "00:00:04.000 --> 00:00:05.000 align:start position:0%\nhold the ice\n"
    "then<00:00:04.500><c> rest</c>\n",
    "rolling.srt": SRT.replace("then rest", "hold the ice\nthen rest"),
    "rolling-with-fillers.srt": "1\n00:00:01,000 --> 00:00:03,990\n\nhold the ice\n\n"
    "2\n00:00:03,990 --> 00:00:04,000\nhold the ice\n \n\n"
    "3\n00:00:04,000 --> 00:00:05,000\nhold the ice\nthen rest\n",
    "a.sbv": "0:00:01.000,0:00:04.000\nhold the ice\n\n0:00:04.000,0:00:05.000\nthen rest\n",
    "a.ass": "[Script Info]\nScriptType: v4.00+\n\n[Events]\n"
    "Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text\n"
    "Comment: 0,0:00:00.00,0:00:01.00,Default,,0,0,0,,not spoken\n"
    "Dialogue: 0,0:00:01.00,0:00:04.00,Default,,0,0,0,,{\\i1}hold the\\Nice\n"
    "Dialogue: 0,0:00:04.00,0:00:05.00,Default,,0,0,0,,then rest\n",
    "a.ttml": '<?xml version="1.0" encoding="utf-8"?><tt xmlns="http://www.w3.org/ns/ttml"><body>'
    '<div><p begin="00:00:01.000" end="00:00:04.000">hold <span>the</span><br/>ice</p>'
    '<p begin="4s" dur="1s">then rest</p></div></body></tt>',
    "ticks.dfxp": '<tt xmlns:p="x" p:tickRate="10" p:frameRate="25"><body><div begin="10t">'
    '<p begin="0t" end="30t">hold the ice</p><p begin="00:00:02:25" end="4000ms">then rest</p>'
    "</div></body></tt>",
    "ends-too-soon.srt": SRT.replace("--> 00:00:04", "--> 00:00:00"),
    "api.json": json.dumps(
        [
            {"text": "hold the ice", "start": 1, "duration": 3.8},
            {"text": "then rest", "start": 4, "duration": 1},
        ]
    ),
    "a.json3": json.dumps(
        {
            "events": [
                {"tStartMs": 0, "dDurationMs": 9000, "id": 1},
                {
                    "tStartMs": 1000,
                    "segs": [{"utf8": "hold"}, {"utf8": " the ice", "tOffsetMs": 1000}],
                },
                {"tStartMs": 3990, "dDurationMs": 10, "aAppend": 1, "segs": [{"utf8": "\n"}]},
                {"tStartMs": 4000, "dDurationMs": 1000, "segs": [{"utf8": "then rest"}]},
            ]
        }
    ),
    "a.srv1": '<transcript><text start="1">hold the ice</text>'
    '<text start="4" dur="1">then rest</text></transcript>',
    "a.srv3": '<timedtext format="3"><body><p t="1000" d="5000"><s>hold</s><s t="1000"> the</s>'
    '<s t="2000"> ice</s></p><p t="3990" a="1">\n</p><p t="4000" d="1000">then rest</p></body>'
    "</timedtext>",
    "whisper.json": json.dumps(
        {
            "segments": [
                {"start": 1, "end": 4, "text": " hold the ice"},
                {"start": 4, "end": 5, "text": " then rest", "words": []},
            ]
        }
    ),
    "whisperx.json": json.dumps(
        {
            "segments": [
                {
                    "start": 1,
                    "end": 5,
                    "text": "hold the ice then rest",
                    "words": [
                        {"word": "hold", "start": 1, "end": 2},
                        {"word": "the"},
                        {"word": "ice"},
                        {"word": "then", "start": 4, "end": 4.5},
                        {"word": "rest"},
                    ],
                }
            ]
        }
    ),
    "ours.json": json.dumps({"words": [word._asdict() for word in SPEECH]}),
}


def said(path):
    return read_transcript(path).text()


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_words_at_the_same_times(write, name):
    assert read_transcript(write(name, FORMS[name])).words == SPEECH


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("text", ["don\u2019t rush", "café naïve £5 45°", "hold"])
def test_encodings_and_line_ends(write, text, encoding, line_end):
    content = SRT.replace("hold", text).replace("\n", line_end)
    assert said(write("a.srt", content, encoding)) == f"{text} the ice then rest"


def test_a_last_chunk_without_an_end_lasts_as_long_as_its_words(write):
    chunks = [{"timestamp": [0, 2], "text": "sit"}, {"timestamp": [2, None], "text": "a b c d e f"}]
    assert read_transcript(write("a.json", json.dumps({"chunks": chunks}))).end == 2 + 6 / 2.4


def test_a_countdown_is_not_taken_for_cue_numbers(write):
    content = "00:01,0 --> 00:02,0\n3\n\n00:02,0 --> 00:03,0\nand\n2\n\n7\n00:03,0 --> 00:04,0\n1\n"
    assert said(write("a.srt", content)) == "3 and 2 1"


def test_entities_are_text(write):
    content = SRT.replace("hold the", "salt &amp; &lt;b&gt; it&#39;s")
    assert said(write("a.srt", content)) == "salt & <b> it's ice then rest"


@pytest.mark.parametrize(
    "texts",
    [
        ["and breathe", "and breathe", "and breathe"],
        ["lift the leg\nand breathe", "and breathe\nnow lower it"],
        ["one two three\nfour", "five\nsix seven eight", "six seven eight\nnine", "ten\neleven"],
    ],
)
def test_a_speaker_who_repeats_a_line_is_heard_twice(texts):
    cues = [Cue(2 * i, 2 * i + 2, text) for i, text in enumerate(texts)]
    assert to_transcript("v", cues).text().split() == " ".join(texts).split()


def test_a_line_that_rolls_on_after_a_pause_is_not_said_again():
    cues = [
        Cue(0, 3, "lift the leg"),
        Cue(8.99, 9, "lift the leg"),
        Cue(9, 10, "lift the leg\nrest"),
    ]
    assert to_transcript("v", cues).words[2:] == (("leg", 2, 3), ("rest", 9, 10))


def test_a_real_repeat_survives_inside_rolling_captions():
    lines = ["lift the leg", "and breathe", "and breathe", "now rest"]
    shown = [lines[0], *map("\n".join, pairwise(lines))]
    cues = [Cue(2 * i, 2 * i + 2, text) for i, text in enumerate(shown)]
    assert to_transcript("v", cues).text() == " ".join(lines)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no speech"),
        ("WEBVTT\n\n00:01.000 --> 00:02.000\n[Music]\n", "no speech"),
        ("Hold the ice on it.\nThen rest.\n", "no cue times"),
        ('{"text": "hold the ice"}', "no list of text with times"),
        ('[{"text": "hold the ice"}]', "no times"),
        ('[{"text": "hold", "start": "soon"}]', "malformed"),
        ('[{"text": "hold", "start": NaN}]', "impossible times"),
        ('[{"text": "hold", "start": 1', "not valid JSON"),
        ("<html><body>404</body></html>", "root <html>"),
        (SRT.replace("00:00:05,000", "00:00:0x,000"), "line 6: cannot read the times"),
        (SRT.replace("00:00:04,000 --> 00:00:05,000\n", ""), "line 5: cue 2 has no times"),
        (bytes(range(256)) * 9, "not text"),
    ],
)
def test_what_cannot_be_read_gives_one_line_with_the_file_and_the_cause(write, content, cause):
    with pytest.raises(InputError, match=rf"^\S*bad\.srt: [^\n]*{cause}[^\n]*$"):
        read_transcript(write("bad.srt", content))


def test_a_folder_finds_each_video_and_prefers_english(write, tmp_path):
    write("-abc.de.vtt", FORMS["rich.vtt"].replace("hold", "halte"))
    write("-abc.en-US.srt", SRT)
    write("-abc.info.json", "{}")
    write("._-abc.vtt", b"\0")
    write("Ice, part 1.5 [x_9].en.VTT", FORMS["rich.vtt"])
    folder = CaptionFolder(tmp_path)
    assert list(folder) == ["-abc", "Ice, part 1.5 [x_9]"]
    assert folder.read("-abc").words == folder.read("x_9").words == SPEECH
    with pytest.raises(InputError, match="no caption file for the video 'abc'"):
        folder.read("abc")


milliseconds = st.integers(0, 4_000_000).map(lambda ms: ms / 1000)
texts = st.lists(st.sampled_from(["a", "B,", "it's", "&", "&lt;b", "12", "é"]), max_size=14)
cue_lists = st.lists(
    st.builds(lambda t, d, words: Cue(t, t + d, " ".join(words)), milliseconds, milliseconds, texts)
)


@given(cue_lists)
def test_words_never_overlap_and_survive_a_round_trip(cues):
    transcript = to_transcript("v", cues)
    edges = [second for word in transcript.words for second in word[1:]]
    assert edges == sorted(edges)
    again = to_transcript("v", parse_cues(to_vtt(transcript)))
    assert [word.text for word in again.words] == [word.text for word in transcript.words]
    if all(word.start < word.end for word in transcript.words):
        assert again == transcript


@given(st.sampled_from(sorted(FORMS.values())), st.data())
def test_a_damaged_file_is_read_or_refused_but_never_crashes(content, data):
    cut = data.draw(st.integers(0, len(content)))
    damaged = content[:cut] + data.draw(st.text('{}[]<>:,"\n0x-', max_size=3)) + content[cut + 2 :]
    try:
        words = to_transcript("v", parse_cues(damaged)).words
    except InputError:
        return
    assert all(0 <= word.start <= word.end for word in words)


@pytest.mark.parametrize(
    ("name", "count"),
    [("webvtt-py/youtube_dl.vtt", 8), ("youtube-transcript-api/transcript.xml.static", 20)],
)
def test_other_projects_files(reference, name, count):
    assert len(read_transcript(reference / "captions" / name).words) == count

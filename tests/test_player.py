from html.parser import HTMLParser

import pytest

from vidanswer import Answer, Answers, Span, player
from vidanswer.transcript import spread
from vidanswer.videos import Video

MARKUP = "<script>alert(1)</script>"


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = {}, ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags[tag] = dict(attributes)

    def handle_data(self, data):
        self.text += data


def answers(name, words, media=None, question="How?"):
    video = Video(name, tuple(spread(words, Span(0, 400))), media)
    return Answers(question, [Answer(name, 65.5, 200, 0.5, "", video, [(Span(0, 400), 0.5)])])


def test_captions_questions_and_names_stay_text():
    page = Page(answers(MARKUP, [MARKUP] * 4, question=MARKUP)._repr_html_())
    assert "script" not in page.tags
    assert page.text.count(MARKUP) == 6


def test_a_long_transcript_is_folded_but_whole():
    words = [f"w{i}" for i in range(800)]
    shown = Page(answers("talk", words)._repr_html_()).text.replace("…", " ").split()
    assert shown[-800:] == words


def test_a_small_file_is_in_the_page_and_a_large_one_is_linked(write, tmp_path, monkeypatch):
    found = answers("talk", ["a"], write("media/a #1.mp4", b"abc"))
    video = Page(found._repr_html_()).tags["video"]
    assert video["src"] == "data:video/mp4;base64,YWJj"
    assert video["onloadedmetadata"] == "this.currentTime = 65.5"
    monkeypatch.setattr(player, "EMBED_BYTES", 2)
    found.save_html(tmp_path / "page.html")
    assert Page((tmp_path / "page.html").read_text()).tags["video"]["src"] == "media/a%20%231.mp4"


@pytest.mark.parametrize(
    ("name", "link"),
    [
        ("-a1B2c3D4eQ", "https://www.youtube.com/watch?v=-a1B2c3D4eQ&t=65s"),
        ("Ice it [a1B2c3D4e5w]", "https://www.youtube.com/watch?v=a1B2c3D4e5w&t=65s"),
        ("knee-braces", None),
    ],
)
def test_an_id_alone_links_to_that_second_on_youtube(name, link):
    assert Page(answers(name, ["a"])._repr_html_()).tags.get("a", {}).get("href") == link

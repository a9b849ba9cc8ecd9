"""A transcript as WebVTT, with word times, so that reading it back gives the same transcript."""

import html

from vidanswer.captions.cues import clock
from vidanswer.transcript import Transcript, Word

CUE_WORDS = 10


def to_vtt(transcript: Transcript) -> str:
    cues: list[list[Word]] = []
    for word in transcript.words:
        if cues and len(cues[-1]) < CUE_WORDS and cues[-1][-1].end == word.start:
            cues[-1].append(word)
        else:
            cues.append([word])
    return "WEBVTT\n" + "".join(
        f"\n{clock(first.start)} --> {clock([first, *rest][-1].end)}\n{_escaped(first)}"
        + "".join(f" <{clock(word.start)}>{_escaped(word)}" for word in rest)
        + "\n"
        for first, *rest in cues
    )


def _escaped(word: Word) -> str:
    return html.escape(word.text, quote=False)

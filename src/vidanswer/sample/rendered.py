"""Synthetic videos of the sample's transcripts, in which some steps are only shown.

A shown step is a drawing, over a pause in the speech. Every pause sounds the same, so only the
pictures can tell which step is which. The questions are model-written.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import av
import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw
from pydantic import PositiveInt

from vidanswer import sample
from vidanswer.captions import CaptionFolder
from vidanswer.schema import Checkpoint, Section
from vidanswer.sources import medvidqa
from vidanswer.sources.tables import Question
from vidanswer.transcript import Span, Transcript, Word, spread

SIDE = 128  # pixels
SHOWN_SECONDS = (6, 14)
# Automatic captions mark a pause with a word, and a reader can point only at words.
PAUSE = "music"
ASKING = ("How to {}?", "How do I {}?", "What is the way to {}?")
# Shapes on a grid of 10 by 10: the kind, its box, and its colour.
Shape = tuple[str, tuple[float, float, float, float], str]
PRESENTER: list[Shape] = [("ellipse", (1, 6, 9, 14), "teal"), ("ellipse", (3, 1, 7, 6), "tan")]
STEPS: dict[str, list[Shape]] = {
    "put on gloves": [("rectangle", (2, 5, 8, 9), "royalblue")]
    + [("ellipse", (x, 0, x + 1.3, 7), "royalblue") for x in (2, 3.6, 5.2, 6.7)],
    "wash my hands": [("rectangle", (1, 1, 7, 2.5), "grey"), ("rectangle", (5.5, 1, 7, 4), "grey")]
    + [("ellipse", (5.7, y, 6.8, y + 1.4), "deepskyblue") for y in (4.5, 6.3, 8.1)],
    "set a timer": [
        ("ellipse", (0, 0, 10, 10), "black"),
        ("ellipse", (1, 1, 9, 9), "white"),
        ("rectangle", (4.8, 2, 5.2, 5), "black"),
        ("rectangle", (5, 4.8, 8, 5.2), "red"),
    ],
    "take a pill": [
        ("ellipse", (0, 3, 4, 7), "crimson"),
        ("ellipse", (6, 3, 10, 7), "gold"),
        ("rectangle", (2, 3, 5, 7), "crimson"),
        ("rectangle", (5, 3, 8, 7), "gold"),
    ],
    "phone for help": [
        ("rectangle", (2.5, 0, 7.5, 10), "black"),
        ("rectangle", (3, 1, 7, 8), "limegreen"),
    ],
    "open the first aid kit": [
        ("rectangle", (0, 2, 10, 9), "red"),
        ("rectangle", (4.2, 3, 5.8, 8), "white"),
        ("rectangle", (2.5, 4.7, 7.5, 6.3), "white"),
    ],
}


class RenderingSettings(Section):
    videos_a_split: PositiveInt | None  # of the sample's; null is all
    takes: PositiveInt  # of each, with other steps shown at other times
    shown_steps: PositiveInt
    encoder: Checkpoint
    side: PositiveInt  # of the picture that the encoder sees, in pixels


class Take(NamedTuple):
    transcript: Transcript
    questions: list[Question]  # one about a shown step has no `answer_text`
    shown: dict[str, Span]

    def pictures(self, rng: Generator) -> Iterator[Image.Image]:
        """One a second, each with its own light and framing."""
        for second in range(math.ceil(self.transcript.end)):
            step = [name for name, span in self.shown.items() if span.start <= second < span.end]
            picture = Image.new("RGB", (SIDE, SIDE), tuple(rng.integers(190, 250, 3).tolist()))
            size = rng.uniform(0.5, 0.9) * SIDE
            corner, pen = np.tile(rng.uniform(0, SIDE - size, 2), 2), ImageDraw.Draw(picture)
            for kind, box, colour in STEPS[step[0]] if step else PRESENTER:
                getattr(pen, kind)((corner + size * np.array(box) / 10).tolist(), fill=colour)
            yield picture

    def film(self, path: Path, rng: Generator) -> None:
        with av.open(path, "w") as file:
            track = file.add_stream("mpeg4", rate=1, width=SIDE, height=SIDE, bit_rate=100_000)
            for picture in self.pictures(rng):
                file.mux(track.encode(av.VideoFrame.from_image(picture)))
            file.mux(track.encode())


def takes(settings: RenderingSettings, rng: Generator) -> Iterator[Take]:
    """The takes of one video share its split."""
    captions = CaptionFolder(sample.CAPTIONS)
    for split in medvidqa.SPLITS:
        asked = medvidqa.read_questions(sample.FOLDER / f"{split}.json", split, {})
        for video in sorted({q.video_id for q in asked})[: settings.videos_a_split]:
            own = [q for q in asked if q.video_id == video]
            for number in range(settings.takes):
                speech = Transcript(f"{video}-{number}", captions.read(video).words)
                yield with_shown_steps(speech, own, settings.shown_steps, rng)


def with_shown_steps(speech: Transcript, asked: list[Question], count: int, rng: Generator) -> Take:
    """Pause the speech for `count` steps, each at an edge of an answer and never inside one."""
    edges = {0.0, *(second for q in asked for second in q.answer)}
    free = sorted(edge for edge in edges if not any(q.start < edge < q.end for q in asked))
    at = np.sort(rng.choice(free, min(count, len(free), len(STEPS)), replace=False))
    lengths = rng.integers(*SHOWN_SECONDS, len(at))

    def moved(start: float, end: float) -> Span:
        delay = int(lengths[at <= (start + end) / 2].sum())
        return Span(start + delay, end + delay)

    starts = at + lengths.cumsum() - lengths
    shown = {
        step: Span(float(start), float(start + length))
        for step, start, length in zip(
            rng.choice(list(STEPS), len(at), replace=False).tolist(), starts, lengths, strict=True
        )
    }
    words = [Word(word.text, *moved(word.start, word.end)) for word in speech.words]
    words += [w for span in shown.values() for w in spread([PAUSE] * round(span.seconds), span)]
    video = Transcript(speech.video, tuple(sorted(words, key=lambda word: word.start + word.end)))
    spoken = [(q.text, moved(*q.answer), speech.text(q.answer)) for q in asked]
    silent = [(str(rng.choice(ASKING)).format(step), span, "") for step, span in shown.items()]
    about = replace(asked[0], video_id=video.video, video_seconds=video.end)
    questions = [
        replace(about, text=text, start=span.start, end=span.end, answer_text=said)
        for text, span, said in spoken + silent
    ]
    return Take(video, questions, shown)

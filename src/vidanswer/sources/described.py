"""Multiple-choice clips as a localization task, with described frames in place of pictures."""

import json
import math
from itertools import pairwise

from vidanswer.gated_qa.clips import Clip, ClipSet
from vidanswer.healthvidqa.settings import Backbone
from vidanswer.schema import Section
from vidanswer.sources.download import Downloads
from vidanswer.sources.tables import Question, Tables
from vidanswer.transcript import Span, Transcript, spread

SPLIT_OF_FOLD = {0: "test", 1: "val"}  # as in paper B's fixed split; the other folds train


class DescribedSettings(Section):
    clip_set: str  # one of the profile's `clip_sets`
    encoder: Backbone  # whose mean state of a frame's captions stands for the frame


def as_tables(clip_set: ClipSet) -> Tables:
    """The questions that have one span. Their options are not used."""
    clips = clip_set.clips
    spoken = [q for q in clip_set.questions if clips[q.clip_id].lines]
    single = [q for q in spoken if len(q.spans) == 1 and q.spans[0].seconds > 0]
    questions = [
        Question(n, SPLIT_OF_FOLD.get(q.fold, "train"), q.clip_id, seconds, q.text, *q.spans[0], "")
        for n, q in enumerate(single, 1)
        for seconds in [clips[q.clip_id].seconds]
    ]
    transcripts = {q.video_id: _speech(clips[q.video_id]) for q in questions}
    return Tables(questions, transcripts, [])


def nextgqa_captions(downloads: Downloads) -> dict[str, list[str]]:
    """A sentence for each second of each video. Its clips keep only every other one."""
    return json.loads(downloads.one("*/action_captions_*").read_bytes())


def nearest_captions(clip: Clip) -> list[str]:
    """For each second, what the nearest frame is said to show."""
    return [
        " ".join(min(clip.frames, key=lambda frame: abs(frame.second - second)).captions)
        for second in range(math.ceil(clip.seconds))
    ]


def _speech(clip: Clip) -> Transcript:
    """A line of narration has no length of its own, so each line lasts until the next."""
    edges = pairwise([*(line.start for line in clip.lines), clip.seconds])
    timed = zip(clip.lines, (Span(a, max(a, b)) for a, b in edges), strict=True)
    words = (word for line, span in timed for word in spread(line.text.split(), span))
    return Transcript(clip.clip_id, tuple(words))

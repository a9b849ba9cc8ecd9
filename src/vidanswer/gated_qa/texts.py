"""The texts that a clip and a question are read as. Each distinct one is embedded once."""

from collections.abc import Iterator

from vidanswer.gated_qa.clips import MAX_OBJECTS, Clip, ClipSet, Frame


def spoken(clip: Clip, frame: Frame) -> list[str]:
    return [line.text for line in clip.nearest_lines(frame.second)]


def described(frame: Frame) -> str:
    """A frame's dense captions, as one passage."""
    return " ".join(
        caption if caption.endswith(".") else f"{caption}." for caption in frame.captions
    )


def clip_texts(clip: Clip) -> Iterator[str]:
    for frame in clip.frames:
        yield from (*spoken(clip, frame), described(frame), *frame.objects[:MAX_OBJECTS])


def all_texts(clip_set: ClipSet) -> list[str]:
    texts = {text for clip in clip_set.clips.values() for text in clip_texts(clip)}
    texts |= {text for asked in clip_set.questions for text in (asked.text, *asked.options)}
    return sorted(texts | {""})

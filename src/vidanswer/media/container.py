"""The subtitles, the sound and the pictures inside a media file."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path

import av
import numpy as np
import pysubs2
from av.container import InputContainer
from av.subtitles.subtitle import AssSubtitle
from numpy.typing import NDArray
from PIL.Image import Image

from vidanswer.captions.cues import Cue
from vidanswer.errors import InputError, NoSpeechError

SAMPLE_RATE = 16_000
MAX_HOURS = 30
ENGLISH_OR_UNMARKED = ("en", "eng", "und", None)


def subtitle_cues(path: Path) -> list[Cue]:
    """The first English or unmarked text track. Forced tracks caption only a few lines."""
    with _opened(path) as file:
        tracks = [
            track
            for track in file.streams.subtitles
            if track.language in ENGLISH_OR_UNMARKED
            and track.codec_context.codec.text_sub
            and not track.disposition & av.stream.Disposition.forced
        ]
        cues = []
        for packet in file.demux(tracks[0]) if tracks else ():
            if packet.pts is None or packet.time_base is None:
                continue
            start = max(0.0, float(packet.pts * packet.time_base) - _origin(file))
            end = start + float(packet.duration * packet.time_base) if packet.duration else None
            for line in packet.decode():
                if isinstance(line, AssSubtitle):  # FFmpeg gives every text format as ASS fields
                    text = line.ass.decode(errors="replace").split(",", 8)[-1]
                    cues.append(Cue(start, end, pysubs2.SSAEvent(text=text).plaintext))
        return cues


def duration(path: Path) -> float | None:
    with _opened(path) as file:
        return file.duration / av.time_base if file.duration else None


def sound(path: Path, block_seconds: int) -> Iterator[NDArray[np.float32]]:
    """The first audio track from second 0, mono, a block at a time. Gaps in it become silence."""
    with _opened(path) as file:
        if not file.streams.audio:
            raise NoSpeechError(f"{path}: it has no captions and no audio track")
        track, graph = file.streams.audio[0], av.filter.Graph()
        graph.link_nodes(
            graph.add_abuffer(template=track),
            graph.add("asetpts", f"PTS-{_origin(file)}/TB"),
            graph.add("aresample", f"{SAMPLE_RATE}:async=1:first_pts=0"),
            graph.add("aformat", "sample_fmts=flt:channel_layouts=mono"),
            graph.add("asetnsamples", f"n={block_seconds * SAMPLE_RATE}:p=0"),
            graph.add("abuffersink"),
        ).configure()
        for frame in chain(file.decode(track), [None]):  # None flushes the last block
            graph.push(frame)
            with suppress(av.BlockingIOError, av.EOFError):
                while isinstance(block := graph.pull(), av.AudioFrame):
                    yield np.asarray(block.to_ndarray()[0], dtype=np.float32)


def picture_seconds(path: Path) -> float:
    """When the last picture ends. A browser's recording does not say, so its packets are read."""
    with _opened(path) as file:
        track = _picture_track(file, path)
        if file.duration:
            return file.duration / av.time_base
        ends = (
            float((packet.pts + (packet.duration or 1)) * packet.time_base)
            for packet in file.demux(track)
            if packet.pts is not None and packet.time_base
        )
        return max(ends, default=0.0) - _origin(file)


def pictures(path: Path, every_seconds: float) -> Iterator[tuple[float, Image]]:
    """What is on the screen at 0 s and at each interval after it, upright, one at a time."""
    end, taken, shown = picture_seconds(path), 0, None
    with _opened(path) as file:
        track = _picture_track(file, path)
        track.thread_type = "AUTO"
        for frame in chain(file.decode(track), [None]):  # the last picture stays until the end
            until = end if frame is None else min((frame.time or 0) - _origin(file), end)
            while shown and (taken * every_seconds < until - 1e-6 or not (frame or taken)):
                width = round(shown.width * (track.sample_aspect_ratio or 1))
                image = shown.to_image(width=width, height=shown.height)
                yield taken * every_seconds, image.rotate(shown.rotation, expand=True)
                taken += 1
            shown = frame
    if not taken:
        raise InputError(f"{path}: none of its pictures could be decoded")


def _picture_track(file: InputContainer, path: Path) -> av.VideoStream:
    """A sound file's cover art is none."""
    for track in file.streams.video:
        if not track.disposition & av.stream.Disposition.attached_pic:
            return track
    raise InputError(f"{path}: it has no video track")


def _origin(file: InputContainer) -> float:
    """The timestamp that a player shows as 0:00."""
    return max(0, file.start_time or 0) / av.time_base


@contextmanager
def _opened(path: Path) -> Iterator[InputContainer]:
    try:
        # An absolute path cannot be taken for a URL; and a playlist may name only local files.
        with av.open(str(path.resolve()), options={"protocol_whitelist": "file"}) as file:
            if (file.duration or 0) / av.time_base > MAX_HOURS * 3600:
                raise InputError(f"{path}: longer than {MAX_HOURS} hours; split it into parts")
            yield file
    except av.FFmpegError as error:
        raise InputError(f"{path}: not a readable video or audio file ({error.strerror})") from None

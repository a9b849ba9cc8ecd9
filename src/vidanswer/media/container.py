"""The subtitles and the sound inside a media file."""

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

from vidanswer.captions.cues import Cue
from vidanswer.errors import InputError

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
            raise InputError(f"{path}: it has no captions and no audio track")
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

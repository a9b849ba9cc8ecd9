"""A file's speech as cues, transcribed once and then found again by the file's content."""

import json
import os
from pathlib import Path

from vidanswer.cache import cache_folder, content_digest
from vidanswer.captions.cues import Cue

FORMAT = 1
WHISPER = "openai/whisper-base"
WHISPER_REVISION = "e37978b90ca9030d5170a5c07aadb050351a65bb"


def transcribe(path: Path) -> list[Cue]:
    stored = (
        cache_folder(f"speech-{FORMAT}") / f"{content_digest(path)}-{WHISPER_REVISION[:8]}.json"
    )
    if not stored.exists():
        from vidanswer.media.whisper import listen  # slow, and a stored transcript needs none of it

        partial = stored.with_suffix(f".{os.getpid()}.tmp")
        partial.write_text(json.dumps(list(listen(path, WHISPER, WHISPER_REVISION))))
        partial.replace(stored)
    return [Cue(*cue) for cue in json.loads(stored.read_bytes())]

"""A file's speech as cues, transcribed once and then found again by the file's content."""

import json
from pathlib import Path

from vidanswer.cache import made_once
from vidanswer.captions.cues import Cue

FORMAT = 1
WHISPER = "openai/whisper-base"
WHISPER_REVISION = "e37978b90ca9030d5170a5c07aadb050351a65bb"


def transcribe(path: Path) -> list[Cue]:
    def write(target: Path) -> None:
        from vidanswer.media.whisper import listen  # slow, and a stored transcript needs none of it

        target.write_text(json.dumps(list(listen(path, WHISPER, WHISPER_REVISION))))

    stored = made_once(f"speech-{FORMAT}", path, f"{WHISPER_REVISION[:8]}.json", write)
    return [Cue(*cue) for cue in json.loads(stored.read_bytes())]

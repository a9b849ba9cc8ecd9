"""Caption files, as users bring them, to a `Transcript`."""

from vidanswer.captions.files import CaptionFolder, read_transcript

__all__ = ["CaptionFolder", "read_transcript"]

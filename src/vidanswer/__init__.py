"""Find the moment in a video that answers a question.

localizer = vidanswer.Localizer.load()
video = vidanswer.read_transcript("first-aid.vtt")
localizer.ask(video, "How do I wrap a sprained ankle?")
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from vidanswer.answers import Answer, Answers
    from vidanswer.batch import predict, predict_corpus
    from vidanswer.errors import InputError
    from vidanswer.frame_features import extract_features
    from vidanswer.gated_qa.chooser import Chooser
    from vidanswer.healthvidqa.build import build
    from vidanswer.library import Library
    from vidanswer.localize.localizer import Localizer
    from vidanswer.scoring import score
    from vidanswer.transcript import Span, Transcript, Word
    from vidanswer.video_clips import read_clip
    from vidanswer.videos import read_transcript

__all__ = [
    "Answer",
    "Answers",
    "Chooser",
    "InputError",
    "Library",
    "Localizer",
    "Span",
    "Transcript",
    "Word",
    "build",
    "extract_features",
    "predict",
    "predict_corpus",
    "read_clip",
    "read_transcript",
    "score",
]

# Imported on first use, so that what needs no model does not wait for torch.
_HOMES = {
    "answers": ("Answer", "Answers"),
    "batch": ("predict", "predict_corpus"),
    "errors": ("InputError",),
    "frame_features": ("extract_features",),
    "gated_qa.chooser": ("Chooser",),
    "healthvidqa.build": ("build",),
    "library": ("Library",),
    "localize.localizer": ("Localizer",),
    "scoring": ("score",),
    "transcript": ("Span", "Transcript", "Word"),
    "video_clips": ("read_clip",),
    "videos": ("read_transcript",),
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"vidanswer.{module}"), name)
    raise AttributeError(f"module 'vidanswer' has no attribute {name!r}")

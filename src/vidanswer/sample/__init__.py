"""The embedded sample: model-written transcripts of no real video. It is not medical advice."""

from pathlib import Path

FOLDER = Path(__file__).with_name("data")
CAPTIONS = FOLDER / "captions"

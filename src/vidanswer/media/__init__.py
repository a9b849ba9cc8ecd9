"""Reading video and audio files. Needs the `media` extra."""

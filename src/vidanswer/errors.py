"""The errors that users can put right."""


class InputError(ValueError):
    """A file or an argument cannot be used. The message names it and the cause, on one line."""


class NoSpeechError(InputError):
    """A media file is whole, but nothing is said in it."""

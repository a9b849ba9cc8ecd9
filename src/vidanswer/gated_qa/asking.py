"""A user's question and options, checked before any model is loaded."""

from collections.abc import Sequence

from vidanswer.errors import InputError
from vidanswer.gated_qa.clips import Choice

MAX_OPTIONS = 26


def checked_choice(question: str, options: Sequence[str]) -> Choice:
    if isinstance(options, str) or not 2 <= len(options) <= MAX_OPTIONS:
        raise InputError(f"give 2 to {MAX_OPTIONS} options")
    for role, text in (("the question", question), *(("an option", each) for each in options)):
        if not any(map(str.isalnum, text)):
            raise InputError(f"{role} has no words in it")
    return Choice("", "", question.strip(), tuple(option.strip() for option in options))

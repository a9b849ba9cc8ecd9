"""Reading a user's text file, however it was saved."""

import json
import re
from pathlib import Path
from typing import Any

import charset_normalizer

from vidanswer.errors import InputError

# Word-timed JSON for a day of speech is about a third of this.
MAX_BYTES = 128 * 2**20
# What English is saved in. Given more to choose from, a short file is easily taken for another.
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


def read_text(path: Path) -> str:
    """The file's text, with `\\n` line ends and no byte-order mark."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path}: too large for a text file (over {MAX_BYTES // 2**20} MB)")
        decoded = charset_normalizer.from_path(path, cp_isolation=ENCODINGS).best()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    if decoded is None:
        raise InputError(f"{path}: not text in UTF-8, UTF-16 or Windows-1252")
    return re.sub(r"\r+\n|\r", "\n", str(decoded))


def parse_json(text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"not valid JSON: {error.msg} at line {error.lineno}") from None

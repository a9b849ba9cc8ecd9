"""Where indexes and transcriptions are kept. Everything there can be made again."""

import hashlib
import os
from collections.abc import Callable
from pathlib import Path

import platformdirs

from vidanswer.errors import InputError

CACHE = "VIDANSWER_CACHE"


def cache_folder(name: str) -> Path:
    folder = Path(os.environ.get(CACHE) or platformdirs.user_cache_dir("vidanswer")) / name
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder}: {error.strerror}. Set {CACHE} to a writable folder") from None
    return folder


def content_digest(path: Path) -> str:
    """The key to what was made from a file, under whatever name it has now."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def made_once(kind: str, source: Path, ending: str, write: Callable[[Path], object]) -> Path:
    """The cached file that `write` makes from `source`. It appears whole or not at all."""
    stored = cache_folder(kind) / f"{content_digest(source)}-{ending}"
    if not stored.exists():
        partial = stored.with_suffix(f".{os.getpid()}{stored.suffix}")
        write(partial)
        partial.replace(stored)
    return stored

"""Finding the videos in a folder whose words best match a question.

The index is an SQLite full-text table in the user's cache. Each batch of files is one transaction,
so a kill loses only that batch's work. It holds nothing that the files do not.
"""

import hashlib
import os
import re
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import islice
from os import PathLike
from pathlib import Path

from tqdm import tqdm

from vidanswer.cache import cache_folder
from vidanswer.captions import CaptionFolder
from vidanswer.errors import InputError
from vidanswer.videos import is_media, read_transcript

FORMAT = 1
SCHEMA = f"""
    BEGIN IMMEDIATE;
    DROP TABLE IF EXISTS files;
    DROP TABLE IF EXISTS speech;
    CREATE TABLE files (id INTEGER PRIMARY KEY, path BLOB UNIQUE, version TEXT);
    CREATE VIRTUAL TABLE speech USING fts5(text, tokenize = 'porter unicode61');
    PRAGMA user_version = {FORMAT};
    COMMIT;
"""
FILES_A_TRANSACTION = 100
# How many of the best matches are worth the localizer's time.
CANDIDATES = 3
# Common in questions but not in speech, so that in a small library BM25 would take them for topics.
ASKING_WORDS = {
    *("how", "what", "when", "where", "which", "who", "why"),
    *("can", "could", "do", "does", "should", "would", "i", "me", "my"),
}


class Index:
    """Every caption, video and audio file in a folder and the folders below it."""

    def __init__(self, folder: str | PathLike[str]) -> None:
        self.folder = Path(folder)
        if not self.folder.is_dir():
            raise InputError(f"{folder}: not a folder")
        name = hashlib.sha256(os.fsencode(self.folder.resolve())).hexdigest()[:24]
        self.file = cache_folder("libraries") / f"{name}.sqlite"
        self.unreadable: list[str] = []  # one line for each file that is left out
        self.refresh()

    def refresh(self) -> None:
        """Follow the files that were added, changed or deleted. Opening the index does this."""
        self.unreadable = []
        versions = {
            os.fsencode(path.relative_to(self.folder)): _version(path) for path in self._files()
        }
        with self._database() as database:
            known = database.execute("SELECT id, path, version FROM files").fetchall()
            stale = [(row,) for row, path, version in known if versions.get(path) != version]
            database.executemany("DELETE FROM files WHERE id = ?", stale)
            database.executemany("DELETE FROM speech WHERE rowid = ?", stale)
            database.commit()
            new = sorted(versions.items() - {(path, version) for _, path, version in known})
            spoken = self._read(tqdm(new, "Indexing", unit="file", leave=False, disable=None))
            while batch := list(islice(spoken, FILES_A_TRANSACTION)):
                with database:  # read first, so that the lock is never held while Whisper runs
                    for row in batch:
                        _add(database, *row)
            if not database.execute("SELECT 1 FROM files").fetchone():
                why = f" ({self.unreadable[0]})" if self.unreadable else ""
                raise InputError(f"{self.folder}: no readable caption, video or audio file{why}")

    def search(self, question: str, count: int) -> list[tuple[Path, float]]:
        """The `count` best files by BM25, with their scores. Those with no match come last."""
        asked = set(re.findall(r"[^\W_]+", question.lower()))
        if not asked:
            raise InputError("the question has no words")
        words = " OR ".join(f'"{word}"' for word in sorted(asked - ASKING_WORDS or asked))
        with self._database() as database:
            ranked = "SELECT rowid, rank FROM speech WHERE speech MATCH ? ORDER BY rank LIMIT ?"
            query = f"SELECT path, -rank FROM ({ranked}) AS best JOIN files ON id = best.rowid"
            found = dict(database.execute(f"{query} ORDER BY rank, path", (words, count)))
            for (path,) in database.execute("SELECT path FROM files ORDER BY 1 LIMIT ?", (count,)):
                found.setdefault(path, 0.0)
        return [(self.folder / os.fsdecode(path), bm25) for path, bm25 in found.items()][:count]

    def _files(self) -> Iterator[Path]:
        """One file for each video: its captions if it has any."""

        def note(error: OSError) -> None:
            self.unreadable.append(f"{error.filename}: {error.strerror}")

        for parent, folders, names in os.walk(self.folder, onerror=note):
            folders[:] = [name for name in folders if not name.startswith(".")]
            captions = CaptionFolder(parent)
            yield from map(captions.path, captions)
            for path in (Path(parent, name) for name in names if not name.startswith(".")):
                if is_media(path) and path.stem not in captions:
                    yield path

    def _read(self, files: Iterable[tuple[bytes, str]]) -> Iterator[tuple[bytes, str, str]]:
        for path, version in files:
            try:
                yield path, version, read_transcript(self.folder / os.fsdecode(path)).text()
            except InputError as error:
                self.unreadable.append(str(error))

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self.file, timeout=60)) as database, database:
                if database.execute("PRAGMA user_version").fetchone()[0] != FORMAT:
                    database.executescript(SCHEMA)
                yield database
        except sqlite3.DatabaseError as error:
            raise InputError(
                f"{self.file}: cannot use the index ({error}). It is safe to delete"
            ) from None


def _add(database: sqlite3.Connection, path: bytes, version: str, text: str) -> None:
    added = database.execute("INSERT OR IGNORE INTO files VALUES (NULL, ?, ?)", (path, version))
    if added.rowcount:  # or else another process has just indexed it
        database.execute("INSERT INTO speech (rowid, text) VALUES (?, ?)", (added.lastrowid, text))


def _version(path: Path) -> str:
    """Text that changes whenever the file does."""
    try:
        stat = path.stat()
    except OSError:
        return "unreadable"  # reading it will say why
    return f"{stat.st_size} {stat.st_mtime_ns} {stat.st_ctime_ns}"

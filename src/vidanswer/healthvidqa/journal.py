"""What `build` has done so far, in SQLite: a batch is recorded whole or not at all."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from vidanswer.errors import InputError
from vidanswer.healthvidqa.dataset import Found

FORMAT = 1
SCHEMA = f"""
CREATE TABLE IF NOT EXISTS made_with (models TEXT);
CREATE TABLE IF NOT EXISTS videos (video TEXT PRIMARY KEY, stamp TEXT, found TEXT, problem TEXT);
CREATE TEMP TABLE listed (video TEXT PRIMARY KEY, path BLOB, stamp TEXT);
PRAGMA user_version = {FORMAT};
"""


class Task(NamedTuple):
    video: str
    path: str
    stamp: str  # changes when the file does


class Done(NamedTuple):
    video: str
    stamp: str
    found: str  # a `Found` as JSON, or empty
    problem: str  # why the file could not be read, or empty


class Journal:
    """One process at a time may hold it."""

    def __init__(self, path: Path, models: str) -> None:
        self.db = sqlite3.connect(path, timeout=1)
        try:
            self._open(path, models)
        except InputError:
            self.close()
            raise
        except sqlite3.DatabaseError as error:
            self.close()
            busy = "locked" in str(error)
            raise InputError(f"{path}: {'another build is using it' if busy else error}") from None

    def _open(self, path: Path, models: str) -> None:
        self.db.execute("PRAGMA locking_mode = EXCLUSIVE")
        if self.db.execute("PRAGMA user_version").fetchone()[0] > FORMAT:
            raise InputError(f"{path}: made by a newer vidanswer; upgrade to resume it")
        self.db.executescript(SCHEMA)
        with self.db:
            self.db.execute("DELETE FROM made_with WHERE NOT EXISTS (SELECT 1 FROM videos)")
            if (before := self.db.execute("SELECT models FROM made_with").fetchone()) is None:
                self.db.execute("INSERT INTO made_with VALUES (?)", (models,))
            elif before != (models,):
                raise InputError(f"{path.parent}: built with other models; name another folder")

    def expect(self, tasks: Iterable[Task]) -> int:
        """Say which files there are now. Returns how many of them need work."""
        rows = ((t.video, t.path.encode(errors="surrogateescape"), t.stamp) for t in tasks)
        with self.db:
            self.db.executemany("INSERT INTO listed VALUES (?, ?, ?)", rows)
        return self.db.execute(f"SELECT count(*) {_PENDING}").fetchone()[0]

    def pending(self, size: int) -> Iterator[list[Task]]:
        """Batches of the files that are new, changed, or were unreadable."""
        query, after = f"SELECT video, path, listed.stamp {_PENDING} AND video > ?", ""
        while rows := self.db.execute(f"{query} ORDER BY video LIMIT ?", (after, size)).fetchall():
            yield [Task(v, path.decode(errors="surrogateescape"), stamp) for v, path, stamp in rows]
            after = rows[-1][0]

    def record(self, batch: Iterable[Done]) -> None:
        with self.db:
            self.db.executemany("INSERT OR REPLACE INTO videos VALUES (?, ?, ?, ?)", batch)

    def found(self) -> Iterator[Found]:
        """For the files that are there now, in order of their ids."""
        for (text,) in self.db.execute(f"SELECT found {_LISTED} WHERE found != '' ORDER BY video"):
            yield Found.from_lists(json.loads(text))

    def problems(self) -> list[str]:
        query = f"SELECT problem {_LISTED} WHERE problem != '' ORDER BY video"
        return [problem for (problem,) in self.db.execute(query)]

    def close(self) -> None:
        self.db.close()


_LISTED = "FROM videos JOIN listed USING (video)"
_PENDING = (
    "FROM listed LEFT JOIN videos USING (video) "
    "WHERE (videos.stamp IS NOT listed.stamp OR problem != '')"
)

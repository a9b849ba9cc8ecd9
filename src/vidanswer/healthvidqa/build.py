"""`vidanswer build`: the pipeline over a folder of captions, here or on a Ray cluster."""

import hashlib
import importlib.util
import json
from collections.abc import Iterable, Iterator
from contextlib import closing
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from tqdm import tqdm

from vidanswer.cache import content_digest
from vidanswer.captions import CaptionFolder, read_transcript
from vidanswer.captions.files import BRACKETED_ID
from vidanswer.errors import InputError
from vidanswer.healthvidqa.dataset import NAMES, Tagger, write_dataset
from vidanswer.healthvidqa.journal import Done, Journal, Task
from vidanswer.sources.parts import SPLITS
from vidanswer.transcript import Transcript

EXCLUDED, JOURNAL, UNREADABLE = "excluded.json", "progress.sqlite", "unreadable.txt"
SHIPPED = Path(__file__).with_name("shipped")
BATCH_VIDEOS = 8
EXTRAS = {"build": ("peft", "sklearn", "torchcrf"), "ray": ("ray",)}


class Built(NamedTuple):
    statistics: dict[str, Any]
    unreadable: list[str]  # a line for each file, with the cause
    excluded: list[str]  # videos that the models were judged or trained on


class Worker:
    """The one per-batch function. It holds the models, so a process makes one and keeps it."""

    def __init__(self, models: Path, tagger: Tagger) -> None:
        from vidanswer.healthvidqa.pipeline import Pipeline

        self.pipeline, self.tagger = Pipeline(models, [tagger]), tagger

    def __call__(self, batch: Iterable[Task]) -> list[Done]:
        done = []
        for video, path, stamp in batch:
            try:
                words = read_transcript(path).words
                Transcript(str(path), words).check_length()
            except InputError as error:
                done.append(Done(video, stamp, "", _storable(str(error))))
                continue
            found = self.pipeline(Transcript(video, words))[self.tagger]
            done.append(Done(video, stamp, json.dumps(found), ""))
        return done


def build(
    captions: str | PathLike[str],
    out: str | PathLike[str],
    models: str | PathLike[str] | None = None,
    tagger: Tagger = "crf",
    ray_address: str | None = None,
) -> Built:
    """Write a data set into `out`. Run it again to resume, or to follow changes in `captions`."""
    out, models, folder = Path(out), Path(models or SHIPPED).resolve(), CaptionFolder(captions)
    _check(folder, out, models, tagger, ["build", "ray"] if ray_address else ["build"])
    never = set(json.loads((models / EXCLUDED).read_bytes()))
    files = {_video_id(name): folder.path(name) for name in reversed(list(folder))}
    out.mkdir(parents=True, exist_ok=True)
    with closing(Journal(out / JOURNAL, _digest(models, tagger))) as journal:
        left = journal.expect(_task(video, files[video]) for video in files.keys() - never)
        with tqdm(total=left, desc="Building", unit="video", delay=1) as bar:
            for batch in _work(journal, models, tagger, ray_address) if left else ():
                journal.record(batch)
                bar.update(len(batch))
        source = "The speech and its times come from a folder of caption files."
        statistics = write_dataset(journal.found(), out, tagger, source)
        unreadable = journal.problems()
    (out / UNREADABLE).write_text("".join(f"{line}\n" for line in unreadable), "utf-8")
    return Built(statistics, unreadable, sorted(never & files.keys()))


def _work(
    journal: Journal, models: Path, tagger: Tagger, address: str | None
) -> Iterator[list[Done]]:
    if address:
        from vidanswer.healthvidqa.cluster import on_cluster

        return on_cluster(address, journal, models, tagger)
    return map(Worker(models, tagger), journal.pending(BATCH_VIDEOS))


def _check(folder: CaptionFolder, out: Path, models: Path, tagger: str, extras: list[str]) -> None:
    if not list(folder):
        raise InputError(f"{folder.folder}: there are no caption files in it")
    if tagger not in NAMES:
        raise InputError(f"the tagger is one of {', '.join(NAMES)}, not {tagger!r}")
    for extra in extras:
        if not all(map(importlib.util.find_spec, EXTRAS[extra])):
            raise InputError(
                f'this needs an extra: run pip install ".[{extra}]" in a clone of vidanswer'
            )
    if not (models / EXCLUDED).is_file():
        raise InputError(
            f"{models}: the pipeline's models are not there. Name the folder that "
            "`dvc repro healthvidqa` made, or none for the shipped ones"
        )
    if out.exists() and out.samefile(folder.folder):
        raise InputError(f"{out}: is the captions' folder; name another to write")
    ours = (*(f"{split}.json" for split in SPLITS), "README.md", UNREADABLE)
    taken = [name for name in ours if (out / name).exists()]
    if taken and not (out / JOURNAL).exists():
        raise InputError(f"{out}: its {taken[0]} would be overwritten; name another folder")


def _video_id(name: str) -> str:
    """From yt-dlp's `<title> [<id>]` too, when that ends in a YouTube id."""
    found = BRACKETED_ID.search(name)
    return found[1] if found and len(found[1]) == 11 else _storable(name)


def _task(video: str, path: Path) -> Task:
    stat = path.stat() if path.exists() else path.lstat()  # a dead link is reported when it is read
    return Task(video, str(path.absolute()), f"{stat.st_size} {stat.st_mtime_ns}")


def _digest(models: Path, tagger: Tagger) -> str:
    used = sorted(
        p
        for name in ("selector", "splitter", "generator", tagger)
        for p in (models / name).glob("*")
    )
    return hashlib.sha256(" ".join([tagger, *map(content_digest, used)]).encode()).hexdigest()


def _storable(text: str) -> str:
    """A file's name need not be UTF-8."""
    return text.encode(errors="backslashreplace").decode()

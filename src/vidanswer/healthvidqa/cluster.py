"""`build` on Ray Data. Each node needs vidanswer, and the captions and models at the same paths."""

import json
import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import ray

from vidanswer.errors import InputError
from vidanswer.healthvidqa.build import BATCH_VIDEOS, Worker
from vidanswer.healthvidqa.dataset import Tagger
from vidanswer.healthvidqa.journal import Done, Journal, Task


class _Actor:
    """A row is a whole batch, as JSON."""

    def __init__(self, models: Path, tagger: Tagger) -> None:
        self.worker = Worker(models, tagger)

    def __call__(self, row: dict[str, Any]) -> dict[str, Any]:
        return {"item": json.dumps(self.worker(Task(*task) for task in json.loads(row["item"])))}


def on_cluster(
    address: str, journal: Journal, models: Path, tagger: Tagger
) -> Iterator[list[Done]]:
    """One worker for each GPU, or else for each CPU. Only this process writes the journal."""
    batches = [json.dumps(batch) for batch in journal.pending(BATCH_VIDEOS)]
    try:
        session = ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except (ConnectionError, ValueError) as error:
        raise InputError(f"no Ray cluster at {address}: {str(error).splitlines()[0]}") from None
    with session:
        ray.data.DataContext.get_current().enable_progress_bars = False
        resources = ray.cluster_resources()
        workers = min(int(resources.get("GPU") or resources["CPU"]), len(batches))
        done = ray.data.from_items(batches, override_num_blocks=min(len(batches), 10_000)).map(
            _Actor,
            fn_constructor_args=(models, tagger),
            compute=ray.data.ActorPoolStrategy(size=workers),
            num_gpus=1 if resources.get("GPU") else 0,
        )
        for row in done.iter_rows():
            yield [Done(*each) for each in json.loads(row["item"])]

"""Loading a pinned checkpoint: quietly, and with no network once it has been downloaded."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import snapshot_download, try_to_load_from_cache
from transformers.utils import logging

from vidanswer.errors import InputError


def best_device() -> str:
    return "cuda" if torch.cuda.is_available() else "cpu"


@contextmanager
def pretrained(
    name: str, revision: str, *more_files: str, tokenizer: bool = True
) -> Iterator[dict[str, Any]]:
    """Gives the arguments for `from_pretrained`, and turns a failure into one line.

    Left to itself, transformers asks the hub about optional files on every load, which takes
    minutes to fail offline. `more_files` are those needed beside the weights and the tokenizer.
    """
    needed = ["config.json", "model.safetensors", *more_files]
    needed += ["tokenizer.json", "tokenizer_config.json"] if tokenizer else []
    source: str | Path = name
    if not Path(name).is_dir():
        found = [try_to_load_from_cache(name, file, revision=revision) for file in needed]
        if all(isinstance(path, str) for path in found):
            source = Path(str(found[0])).parent
    try:
        with quiet_transformers():
            yield {"pretrained_model_name_or_path": str(source), "revision": revision}
    except OSError as error:
        raise InputError(
            f"could not load {name}, which is downloaded from huggingface.co on first use: "
            f"{str(error).splitlines()[0]}"
        ) from None


def pretrained_folder(name: str, revision: str) -> Path:
    """The checkpoint's files, for a library that cannot be given a revision."""
    with pretrained(name, revision) as source:
        if (folder := Path(source["pretrained_model_name_or_path"])).is_dir():
            return folder
        files = ["config.json", "model.safetensors", "tokenizer*.json"]
        return Path(snapshot_download(name, revision=revision, allow_patterns=files))


@contextmanager
def quiet_transformers() -> Iterator[None]:
    """We leave out a checkpoint's head and upper layers on purpose, so its load report is noise."""
    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()

"""Several networks that answer as one.

An ensemble is a folder whose `model.json` has format 2, with its networks in the folders 1, 2, ...
A folder of format 1 is an ensemble of one.
"""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

from pydantic import Discriminator, PositiveInt, RootModel

from vidanswer.arrays import MANIFEST, read_manifest
from vidanswer.errors import InputError
from vidanswer.localize import weights
from vidanswer.localize.model import SpanModel
from vidanswer.localize.units import Cutter


class Network(NamedTuple):
    model: SpanModel
    cutter: Cutter


class Manifest(weights.Decoding):
    format: Literal[2]
    networks: PositiveInt


class EitherManifest(RootModel):
    root: Annotated[weights.Manifest | Manifest, Discriminator("format")]


def save(networks: Sequence[Path], folder: Path, temperature: float, offsets: int) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    for number, network in enumerate(networks, 1):
        shutil.copytree(network, folder / str(number))
    Manifest(format=2, networks=len(networks), temperature=temperature, offsets=offsets).save(
        folder
    )


def load(folder: Path) -> tuple[list[Network], weights.Decoding]:
    manifest = read_manifest(folder, EitherManifest).root
    folders = [folder]
    if isinstance(manifest, Manifest):
        folders = [folder / str(number + 1) for number in range(manifest.networks)]
    networks = [Network(*weights.load(each)[:2]) for each in folders]
    grids = {(model.settings.unit_words, model.settings.max_span_units) for model, _ in networks}
    if len(grids) > 1:
        raise InputError(
            f"{folder / MANIFEST}: its networks must have the same unit_words and max_span_units"
        )
    return networks, manifest


def files(folder: Path) -> list[Path]:
    """Those that decide which span is found."""
    return sorted(folder.rglob("model.*"))

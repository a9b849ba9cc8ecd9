"""The pinned public files: downloaded once, and never used unless their checksum is right."""

import os
import shutil
from fnmatch import fnmatch
from pathlib import Path

import pooch

from vidanswer.errors import InputError

HOST = "https://raw.githubusercontent.com"
MIRROR = "VIDANSWER_MIRROR"
REGISTRY = Path(__file__).with_name("registry.txt")
TIMEOUT_SECONDS = 30


class Downloads:
    """The registry's files, kept in `folder` under `<owner>/<repo>/<commit>/<path>`."""

    def __init__(self, folder: Path, registry: Path = REGISTRY) -> None:
        self.folder = folder
        self.checksums = dict(line.split() for line in registry.read_text().splitlines())
        self.source = (os.environ.get(MIRROR) or HOST).rstrip("/")

    def all(self, pattern: str) -> list[Path]:
        """Every file whose registry path matches a glob pattern."""
        return [self._fetch(name) for name in self.checksums if fnmatch(name, pattern)]

    def one(self, pattern: str) -> Path:
        (path,) = self.all(pattern)
        return path

    def _fetch(self, name: str) -> Path:
        target, origin = self.folder / name, f"{self.source}/{name}"
        remote = self.source.startswith(("http://", "https://"))
        pooch.get_logger().setLevel("WARNING")
        try:  # pooch writes a temporary file, and moves it into place once it has checked it
            pooch.retrieve(
                origin,
                f"sha256:{self.checksums[name]}",
                fname=target.name,
                path=target.parent,
                downloader=pooch.HTTPDownloader(timeout=TIMEOUT_SECONDS) if remote else _copy,
            )
        except OSError as error:
            raise InputError(
                f"could not fetch {origin} ({_cause(error)}). Try again, or set {MIRROR} to a "
                f"folder or base URL that holds {name}"
            ) from None
        except ValueError:
            raise InputError(
                f"{origin} has the wrong checksum: it is cut short, or is not the pinned file. "
                f"Try again, or set {MIRROR} to a folder or base URL with an intact copy"
            ) from None
        return target


def _copy(source: str, target: str, _: object) -> None:
    shutil.copyfile(Path(source).expanduser(), target)


def _cause(error: OSError) -> str:
    if (response := getattr(error, "response", None)) is not None:
        return f"HTTP {response.status_code}"
    return error.strerror or "the host is unreachable, or the download was cut short"

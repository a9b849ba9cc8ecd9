import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60)
settings.load_profile("seeded")

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="session")
def reference():
    """The folder around the data mirror, which has other projects' test files and known results."""
    folder = Path(os.environ.get("VIDANSWER_MIRROR") or ROOT.parent / "shared" / "data").parent
    if not (folder / "expected").is_dir():
        pytest.skip("needs the third-party reference files, beside the VIDANSWER_MIRROR folder")
    return folder


@pytest.fixture
def write(tmp_path):
    def write(name, content, encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return write

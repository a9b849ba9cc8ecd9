import os
import re
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

import vidanswer
from vidanswer import cli, sample

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60)
settings.load_profile("seeded")

ROOT = Path(__file__).parents[1]


def launch(processes, *command, cwd):
    """`accelerate launch` on loopback. `--multi_gpu` is its launcher of local processes."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = f"--multi_gpu --num_processes {processes} --main_process_ip 127.0.0.1"
    accelerate = [sys.executable, "-m", "accelerate.commands.launch", *options.split()]
    done = subprocess.run(
        [*accelerate, "--main_process_port", str(port), *map(str, command)],
        cwd=cwd,
        env=os.environ
        | {"CUDA_VISIBLE_DEVICES": "", "GLOO_SOCKET_IFNAME": socket.if_nameindex()[0][1]},
        capture_output=True,
        text=True,
        timeout=400,
    )
    assert done.returncode == 0, done.stdout + done.stderr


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


@pytest.fixture(autouse=True, scope="session")
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("VIDANSWER_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def localizer():
    """The shipped model. Its encoder is downloaded on first use."""
    return vidanswer.Localizer.load()


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """A random two-layer BERT that knows the sample's words."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    text = " ".join(path.read_text().lower() for path in sample.CAPTIONS.iterdir())
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(set(re.findall("[a-z]+", text)))]
    folder = tmp_path_factory.mktemp("encoder")
    BertTokenizer(vocab={word: i for i, word in enumerate(words)}).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "intermediate_size": 32, "num_attention_heads": 2}
    BertModel(BertConfig(vocab_size=len(words), num_hidden_layers=2, **sizes)).save_pretrained(
        folder
    )
    return folder


@pytest.fixture(scope="session")
def public_tables(reference, tmp_path_factory):
    from vidanswer.sources.download import Downloads
    from vidanswer.sources.gather import DataSettings, gather

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("VIDANSWER_MIRROR", str(reference / "data"))
        downloads = Downloads(tmp_path_factory.mktemp("raw"))
    return gather(DataSettings(source="public"), tmp_path_factory.mktemp("none"), downloads).tables


@pytest.fixture
def run(monkeypatch, capsys):
    """Call the command in this process. Returns its exit code, stdout and stderr."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["vidanswer", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            cli.main()
        out, err = capsys.readouterr()
        code = stop.value.code
        return (1, out, f"{err}{code}\n") if isinstance(code, str) else (code, out, err)

    return run


@pytest.fixture
def fp32(monkeypatch):
    """For exact comparisons, on hardware where a pretrained network would compute in bf16."""
    monkeypatch.setattr("vidanswer.healthvidqa.backbone.has_fast_bf16", lambda: False)

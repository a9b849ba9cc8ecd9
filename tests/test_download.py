import hashlib
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from vidanswer.errors import InputError
from vidanswer.sources.download import Downloads

NAME, CONTENT = "owner/repo/commit/file.json", b"the pinned bytes" * 100


@pytest.fixture
def server():
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            served.requests.append(self.path)
            self.send_response(served.status)
            self.send_header("Content-Length", str(len(CONTENT)))
            self.end_headers()
            self.wfile.write(served.body)

    served = HTTPServer(("127.0.0.1", 0), Handler)
    served.status, served.body, served.requests = 200, CONTENT, []
    served.url = f"http://127.0.0.1:{served.server_port}/"
    threading.Thread(target=served.serve_forever, args=(0.01,), daemon=True).start()
    yield served
    served.shutdown()
    served.server_close()


@pytest.fixture
def fetch(write, tmp_path, monkeypatch):
    registry = write("registry.txt", f"{NAME} {hashlib.sha256(CONTENT).hexdigest()}\n")

    def fetch(mirror):
        monkeypatch.setenv("VIDANSWER_MIRROR", str(mirror))
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        return Downloads(tmp_path / "raw", registry).one("*/file.json")

    return fetch


def left_behind(tmp_path):
    return [path for path in (tmp_path / "raw").rglob("*") if path.is_file()]


def test_a_file_is_downloaded_once_and_again_if_it_is_damaged(server, fetch):
    assert fetch(server.url).read_bytes() == fetch(server.url).read_bytes() == CONTENT
    assert server.requests == [f"/{NAME}"]
    fetch(server.url).write_bytes(b"damaged")
    assert fetch(server.url).read_bytes() == CONTENT


@pytest.mark.parametrize(
    ("status", "body", "cause"),
    [(200, CONTENT[:99], "cut short"), (200, CONTENT[::-1], "checksum"), (404, CONTENT, "404")],
    ids=["truncated", "altered", "absent"],
)
def test_a_bad_download_says_what_to_do_and_leaves_nothing(
    server, fetch, tmp_path, status, body, cause
):
    server.status, server.body = status, body
    with pytest.raises(InputError, match=f"{NAME}.*{cause}.*set VIDANSWER_MIRROR"):
        fetch(server.url)
    assert left_behind(tmp_path) == []


def test_an_unreachable_host(fetch, tmp_path):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))  # ours, and not listening
        with pytest.raises(InputError, match=r"unreachable.*set VIDANSWER_MIRROR"):
            fetch(f"http://127.0.0.1:{silent.getsockname()[1]}")
    assert left_behind(tmp_path) == []


def test_a_mirror_folder_is_verified_too(fetch, write, tmp_path):
    with pytest.raises(InputError, match="No such file"):
        fetch(tmp_path / "mirror")
    write(f"mirror/{NAME}", b"something else")
    with pytest.raises(InputError, match="wrong checksum"):
        fetch(tmp_path / "mirror")
    write(f"mirror/{NAME}", CONTENT)
    assert fetch(tmp_path / "mirror").read_bytes() == CONTENT

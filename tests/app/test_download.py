"""Fetching a model, from a stand-in for the hub on loopback."""

import errno
import hashlib
import json
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from huggingface_hub import constants

from agent.llm.embedded import (
    DEFAULT_MODELS,
    EmbeddedError,
    EmbeddedServer,
    default_model,
    fetch_model,
)

WEIGHTS = bytes(range(256)) * 400
NAME = "band/models/tiny.gguf"


QWEN, SMOL = DEFAULT_MODELS


@pytest.fixture
def files():
    return {"tiny.gguf": WEIGHTS, "config.json": json.dumps({"model_type": "qwen3"}).encode()}


@pytest.fixture
def hub(files, tmp_path, monkeypatch):
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            name = self.path.rpartition("/")[2]
            start = int(self.headers.get("Range", "bytes=0-")[6:-1])
            body = files.get(name, b"")
            self.send_response(404 if name not in files else 206 if start else 200)
            self.send_header("ETag", hashlib.sha256(body).hexdigest())
            self.send_header("Content-Length", str(len(body) - start))
            self.end_headers()
            if self.command == "GET":
                asked.append((name, start))
                self.wfile.write(body[start:])

        do_GET = do_HEAD

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        template = address + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setenv("TRUETRACK_CACHE", str(tmp_path))
        yield asked
        server.shutdown()


def leave_unfinished(tmp_path, content):
    (tmp_path / "models").mkdir()
    (tmp_path / "models" / "band--models--tiny.gguf.part").write_bytes(content)


def test_a_model_is_downloaded_once_and_its_size_is_told_first(hub):
    steps = []

    file = fetch_model(NAME, lambda *step: steps.append(step))

    assert file.read_bytes() == WEIGHTS
    assert steps[0] == ("downloading", 0, len(WEIGHTS))
    assert fetch_model(NAME) == file
    assert hub == [("tiny.gguf", 0)]


def test_an_interrupted_download_goes_on_from_where_it_stopped(hub, tmp_path):
    leave_unfinished(tmp_path, WEIGHTS[:5000])

    assert fetch_model(NAME).read_bytes() == WEIGHTS
    assert hub == [("tiny.gguf", 5000)]


def test_a_damaged_download_is_thrown_away(hub, tmp_path):
    leave_unfinished(tmp_path, b"x" * 5000)

    with pytest.raises(EmbeddedError, match="damaged"):
        fetch_model(NAME)
    assert fetch_model(NAME).read_bytes() == WEIGHTS


def test_a_full_disk_is_named_with_the_way_out(hub, monkeypatch):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "open", full)

    with pytest.raises(EmbeddedError, match=r"is full.*TRUETRACK_CACHE"):
        fetch_model(NAME)


def test_another_family_is_refused_before_its_weights_are_fetched(hub):
    steps = []

    with pytest.raises(EmbeddedError, match="Only SmolLM2"):
        fetch_model("band/models", lambda *step: steps.append(step))
    assert hub == [("config.json", 0)]
    assert steps == []  # Else the size of this small file would be announced as the model's.


@pytest.mark.parametrize(
    ("name", "way_out"),
    [
        ("band/models/absent.gguf", "check the name"),
        ("band/models/big-00001-of-00002.gguf", "split GGUF"),
        ("qwen3", "--base-url"),
        ("models/absent.gguf", "no model file"),
        ("../../absent.gguf", "no model file"),
    ],
)
def test_a_wrong_name_is_explained(hub, name, way_out):
    with pytest.raises(EmbeddedError, match=way_out):
        fetch_model(name)


def test_a_file_that_is_no_model_is_explained(hub):
    with pytest.raises(EmbeddedError, match="whole GGUF"):
        EmbeddedServer(fetch_model(NAME))


def test_the_default_is_the_first_that_is_cached_or_else_the_first_that_the_hub_serves(
    hub, files, tmp_path
):
    files["model.safetensors"] = WEIGHTS
    assert default_model() == SMOL

    files[QWEN.rpartition("/")[2]] = WEIGHTS
    assert default_model() == QWEN

    (tmp_path / "models").mkdir()
    (tmp_path / "models" / f"{SMOL.replace('/', '--')}.Q4_0.gguf").touch()
    assert default_model() == SMOL

    fetch_model(QWEN)
    files.clear()
    assert fetch_model().read_bytes() == WEIGHTS


def test_a_default_that_a_space_preloaded_is_used_where_it_lies(hub, tmp_path):
    owner, repo, name = QWEN.split("/")
    folder = tmp_path / "hub" / f"models--{owner}--{repo}"
    for path, content in (folder / "refs/main", "abc"), (folder / "snapshots/abc" / name, "GGUF"):
        path.parent.mkdir(parents=True)
        path.write_text(content)

    assert (fetch_model().read_text(), hub) == ("GGUF", [])


def test_offline_with_nothing_cached_names_the_variable(hub, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)

    with pytest.raises(EmbeddedError, match="HF_HUB_OFFLINE"):
        fetch_model()


def test_a_lone_part_of_a_split_file_is_explained(tmp_path):
    (part := tmp_path / "big-00002-of-00002.gguf").write_bytes(WEIGHTS)

    with pytest.raises(EmbeddedError, match="split GGUF"):
        EmbeddedServer(part)


def test_a_system_without_the_engine_is_told_what_to_use_before_any_download(hub, monkeypatch):
    monkeypatch.setitem(sys.modules, "xllamacpp", None)

    with pytest.raises(EmbeddedError, match="--base-url"):
        fetch_model(NAME)
    assert hub == []

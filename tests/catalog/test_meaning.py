"""The sentence encoder: the real one, and its download from a stand-in for the hub."""

import hashlib
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from huggingface_hub import constants

from catalog_data import Filters
from catalog_data.ranking import ENCODER
from catalog_data.ranking.encoder import MODEL, Encoder
from catalog_data.ranking.meaning import Meaning
from tests.catalog.helpers import titles


@pytest.fixture
def model(monkeypatch):
    monkeypatch.delenv("TRUETRACK_RANKING")
    return ENCODER.get() or pytest.skip("The encoder could not be fetched.")


def test_a_text_is_encoded_the_same_in_any_company(model):
    beach, in_chinese, tax, _ = model.encode(
        ["a quiet beach", "安静的海滩", "tax law", "la " * 300]
    )

    assert beach @ model.encode(["a quiet beach"])[0] == pytest.approx(1, abs=1e-4)
    assert beach @ in_chinese > 0.8 and beach @ tax < 0.3


def test_the_stored_vectors_are_this_models_and_cover_the_scenes(model, monkeypatch):
    fresh = model.encode(["heist"])[0]
    monkeypatch.setattr(model, "encode", lambda texts: pytest.fail(f"Not stored: {texts}"))

    assert Meaning(model, []).encode(["heist"])[0] @ fresh > 0.999


def test_words_that_no_table_has_rank_by_meaning(model, read):
    catalog = read("title,mood\nAshes,Somber\nKite,Bright\nSpider,Bright\nMoss,Calm\nHeat,Action\n")

    for about, title in ("she weeps at his grave", "Ashes"), ("蜘蛛", "Spider"):
        result = catalog.search(Filters(about=about))
        assert (titles(result)[0], result.ranked_by) == (title, "meaning")
    assert catalog.search(Filters(about="tax law amendments")).weak


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """Serves files that are no model, once its gate is open."""
    gate, body = threading.Event(), b"{}" * 500

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            gate.wait(10)
            start = int(self.headers.get("Range", "bytes=0-")[6:-1])
            self.send_response(206 if start else 200)
            self.send_header("ETag", hashlib.sha256(body).hexdigest())
            self.send_header("Content-Length", str(len(body) - start))
            self.end_headers()
            self.wfile.write(body[start:] if self.command == "GET" else b"")

        do_HEAD = do_GET

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        template = f"http://127.0.0.1:{server.server_port}/{{repo_id}}/{{revision}}/{{filename}}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
        monkeypatch.setenv("TRUETRACK_CACHE", str(tmp_path))
        monkeypatch.delenv("TRUETRACK_RANKING")
        yield gate
        server.shutdown()


def test_a_download_goes_on_tells_its_progress_and_a_bad_one_leaves_words(hub, caplog, tmp_path):
    (folder := tmp_path / "models" / MODEL.replace("/", "--")).mkdir(parents=True)
    (folder / "model.safetensors.part").write_bytes(b"{}" * 200)
    encoder, told = Encoder(), []
    encoder.progress = lambda *step: told.append(step)
    hub.set()

    assert encoder.get() is None
    assert (told[0], told[-1], encoder.state) == ((400, 1000), (1000, 1000), "unavailable")
    assert "ranked by their words" in caplog.text


def test_in_the_background_no_search_waits(hub, bundled, monkeypatch):
    encoder = Encoder()
    monkeypatch.setattr("catalog_data.ranking.ranker.ENCODER", encoder)

    encoder.load_in_background()
    result = bundled.search(Filters(about="a heist"))

    assert result.ranked_by == "words" and encoder.state in ("loading", "downloading")
    hub.set()
    while encoder.state != "unavailable":
        time.sleep(0.02)

"""Many visitors on one server, through the calls that the page's script makes. No browser."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import httpx
import pytest

from catalog_data import Catalog
from tests.scripted import ScriptedModel
from tests.web.driving import REQUEST, both_sides
from truetrack.settings import Settings
from truetrack.web.gate import MAX_CALL_BYTES
from truetrack.web.server import serving
from truetrack.web.tabs import ladder

ROUTE = "/gradio_api/component_server/"
PATIENCE = 60


class Visitor:
    def __init__(self, client, key):
        self.client, self.key = client, key
        components = client.get("/config").json()["components"]
        component = next(each["id"] for each in components if each["type"] == "html")
        self.address = {"component_id": component, "session_hash": key}
        self.act("open")

    def call(self, do, **arguments):
        return self.address | {"fn_name": "act", "data": {"do": do, "arguments": arguments}}

    def act(self, do, **arguments):
        """The reply once all that the action started has finished."""
        return self._last(self.client.post(ROUTE, json=self.call(do, **arguments)))

    def upload(self, *contents):
        data = self.address | {"fn_name": "receive", "do": "catalog.upload", "key": self.key}
        files = [("file", ("mine.csv", content)) for content in contents]
        return self._last(self.client.post(ROUTE, data=data, files=files))

    def _last(self, response):
        reply = response.raise_for_status().json()
        return self.act("wait") if reply["busy"] else reply


@pytest.fixture(scope="module")
def model():
    return ScriptedModel(both_sides())


@pytest.fixture(scope="module")
def client(model):
    with ExitStack() as cleanup:
        cleanup.enter_context(pytest.MonkeyPatch.context()).setattr(
            "truetrack.web.server.MAX_UPLOAD_BYTES", MAX_CALL_BYTES
        )
        settings = Settings(base_url=cleanup.enter_context(model.served()), model="scripted")
        page, _ = cleanup.enter_context(serving(settings))
        with httpx.Client(base_url=page.local_url, timeout=PATIENCE, trust_env=False) as client:
            yield client


@pytest.fixture
def visitor(client, request):
    return Visitor(client, request.node.name)


@pytest.mark.parametrize(
    ("slow", "do", "arguments"),
    [
        ("search", "refine.search", {"budget": "900"}),
        ("search", "refine.more", {}),
        ("search", "ladder.climb", {"text": REQUEST}),
        ("sample", "ask.open_panel", {"panel": "refine"}),
        ("browse", "shell.show", {"tab": "catalog"}),
        ("overview", "shell.show", {"tab": "catalog"}),
        ("problems", "catalog.get_problems", {}),
        ("titled", "paste.check", {"text": '1. "Rope and Ladder"', "request": ""}),
    ],
)
def test_a_slow_catalog_holds_up_no_other_visitor(
    client, visitor, monkeypatch, slow, do, arguments
):
    visitor.upload(b"title,price\nRope and Ladder,12\n")
    entered, served = threading.Event(), threading.Event()
    usual = getattr(Catalog, slow)

    def held(catalog, *arguments, **options):
        if catalog.name == "mine.csv":
            entered.set()
            served.wait(2 * PATIENCE)
        return usual(catalog, *arguments, **options)

    monkeypatch.setattr(Catalog, slow, held)
    with ThreadPoolExecutor() as thread:
        own = thread.submit(visitor.act, do, **arguments)
        try:
            assert entered.wait(PATIENCE)
            other = Visitor(client, f"beside {visitor.key}").act("refine.search", budget="900")
        finally:
            served.set()

    assert 'class="total"' in other["html"]
    assert 'id="notice"' not in own.result()["html"]


def test_an_oversized_call_is_refused_even_with_no_stated_length(client, visitor):
    body = json.dumps(visitor.call("ask.send", text="x" * MAX_CALL_BYTES)).encode()
    headers = {"Content-Type": "application/json"}

    assert client.post(ROUTE, content=body, headers=headers).status_code == 413
    assert client.post("/gradio_api/call/ask", content=body, headers=headers).status_code == 413
    assert client.post(ROUTE, content=iter([body]), headers=headers).is_client_error


def test_the_upload_limit_is_for_all_files_together(visitor):
    with pytest.raises(httpx.HTTPStatusError, match="413"):
        visitor.upload(*[b"x" * (MAX_CALL_BYTES // 2)] * 5)


@pytest.mark.parametrize("headers", [{"Content-Type": "text/plain"}, {}])
def test_a_post_that_any_site_could_make_reaches_no_model(client, visitor, model, headers):
    asked = len(model.requests)

    body = json.dumps(visitor.call("ask.send", text=REQUEST))
    response = client.post(ROUTE, content=body, headers=headers)

    visitor.act("wait")
    assert (response.status_code, len(model.requests)) == (415, asked)


def test_a_tab_that_cannot_be_drawn_does_not_end_the_visit(visitor, monkeypatch):
    monkeypatch.setattr(ladder, "offered", lambda session: 1 / 0)

    assert "Something went wrong" in visitor.act("shell.show", tab="ladder")["html"]
    assert 'class="total"' in visitor.act("ask.send", text=REQUEST)["html"]


def test_an_unknown_action_is_refused_by_name(visitor):
    assert "cannot be used: ask.sing" in visitor.act("ask.sing")["html"]


def test_the_browser_is_not_left_with_the_names_of_files(visitor):
    assert visitor.upload(b"title\nRope and Ladder\n")["memory"]["shortlists"] == {}

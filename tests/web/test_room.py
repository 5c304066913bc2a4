"""Many visitors on one server, through the calls that the page's script makes. No browser."""

import json
import re
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from catalog_data import Catalog
from tests.scripted import refuses
from tests.web.asking import JAZZ_CALL, Halting
from tests.web.calling import PATIENCE, Visitor, coming_from, served
from tests.web.driving import REQUEST
from truetrack.models import State, Unavailable
from truetrack.web import limits, room
from truetrack.web.gate import MAX_CALL_BYTES
from truetrack.web.tabs import ladder

HEADER = b"ref,title,artist,price\n"
ROWS = b"a,Haul the Kettle,Salt,40\nb,Barnacle Waltz,Salt,25\nc,Barnacle Waltz,Tar,10\n"
STRANGER = coming_from("203.0.113.7")


@pytest.fixture(scope="module")
def client():
    with served() as client:
        yield client


@pytest.fixture
def visitor(client):
    return Visitor(client)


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
            other = Visitor(client).act("refine.search", budget="900")
        finally:
            served.set()

    assert 'class="total"' in other["html"]
    assert 'id="notice"' not in own.result()["html"]


def test_an_oversized_call_is_refused_even_with_no_stated_length(client, visitor):
    body = json.dumps(visitor.call("ask.send", text="x" * MAX_CALL_BYTES)).encode()
    headers = {"Content-Type": "application/json"}

    for path in ("/visit", "/api/ask", "/mcp", "/gradio_api/call/ask"):
        assert client.post(path, content=body, headers=headers).status_code == 413
        assert client.post(path, content=iter([body]), headers=headers).is_client_error


def test_a_public_visitor_has_the_smaller_upload_limit(client, visitor, monkeypatch):
    monkeypatch.setattr(limits, "PUBLIC_UPLOAD_BYTES", len(HEADER))

    assert "Haul the Kettle" in str(shortlist_all(visitor))
    with pytest.raises(httpx.HTTPStatusError, match="413"):
        Visitor(client, STRANGER).upload(HEADER + ROWS)


@pytest.mark.parametrize("headers", [{"Content-Type": "text/plain"}, {}])
def test_a_post_that_any_site_could_make_reaches_no_model(client, visitor, headers):
    asked = len(client.model.requests)

    body = json.dumps(visitor.call("ask.send", text=REQUEST))
    response = client.post("/visit", content=body, headers=headers)

    visitor.act("wait")
    assert (response.status_code, len(client.model.requests)) == (415, asked)


def test_a_call_that_is_sent_again_is_done_once_and_still_gives_its_download(client, visitor):
    request, export = visitor.call("ask.send", text=REQUEST), visitor.call("catalog.get_template")
    visitor.send(request)
    asked = len(client.model.requests)

    visitor.send(request)

    assert len(client.model.requests) == asked
    assert visitor.send(export)["download"] == visitor.send(export)["download"]
    assert "download" not in visitor.act("wait")


def test_while_a_call_is_written_only_the_lines_that_change_are_sent(client, monkeypatch):
    model = Halting()
    monkeypatch.setattr(room.Session, "model", model)
    visitor = Visitor(client)
    visitor.act("ask.compare_with", arm="")
    page = client.post("/visit", json=visitor.call("ask.send", text=REQUEST)).json()

    while page["busy"] and JAZZ_CALL[:15] not in page["html"]:
        page = client.post("/visit", json=visitor.call("wait") | {"has": page["drawing"]}).json()
    model.go_on.set()

    assert len(page["html"]) < 500


def test_text_in_a_call_is_not_taken_for_a_file(visitor):
    reply = visitor.act("catalog.upload", name="mine.csv", content="title\nRope and Ladder\n")

    assert "cannot be used" in reply["html"] and reply["place"]["upload"] is None


def test_the_page_and_its_drawings_are_compressed(client):
    responses = client.get("/"), client.post("/visit", json={"do": "open"})

    assert [response.headers["Content-Encoding"] for response in responses] == ["gzip"] * 2


def test_a_token_is_made_by_the_server_alone(client):
    assert Visitor(client, token="chosen").token != "chosen"
    assert client.post("/visit", json={"do": "wait", "token": "chosen"}).json() == {"gone": True}


@pytest.mark.parametrize(
    "place", [3, {"work": [["ask.sing", {}], ["shell.show", {"tub": 1}]]}, {"work": [[]] * 99}]
)
def test_a_place_that_cannot_be_used_does_not_lock_its_visitor_out(client, place):
    assert 'id="tab-ask"' in Visitor(client, place=place).first["html"]


def test_a_tab_that_cannot_be_drawn_does_not_end_the_visit(visitor, monkeypatch):
    monkeypatch.setattr(ladder, "offered", lambda session: 1 / 0)

    assert "Something went wrong" in visitor.act("shell.show", tab="ladder")["html"]
    assert 'class="total"' in visitor.act("ask.send", text=REQUEST)["html"]


def test_an_unknown_action_is_refused_by_name(visitor):
    assert "cannot be used: ask.sing" in visitor.act("ask.sing")["html"]


def test_the_browser_is_not_left_with_the_names_of_files(visitor):
    assert visitor.upload(b"title\nRope and Ladder\n")["memory"]["shortlists"] == {}


def shortlist_all(visitor):
    visitor.upload(HEADER + ROWS)
    found = visitor.act("refine.search")
    for track in set(re.findall(r'data-track="([^"]+)"', found["html"])):
        reply = visitor.act("shortlist.add", track=track)
    return reply["memory"]["shortlists"]["mine.csv"]


def shortlisted(reply, name="mine.csv"):
    return sorted(tuple(entry[1:3]) for entry in reply["memory"]["shortlists"][name])


ALL = [("Barnacle Waltz", "Salt"), ("Barnacle Waltz", "Tar"), ("Haul the Kettle", "Salt")]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("mine.csv", HEADER + b"z,New at the Top,Salt,5\n" + ROWS),
        ("mine.csv", HEADER.replace(b"ref", b"id") + ROWS),
        ("mine (1).csv", HEADER + ROWS),
    ],
)
def test_a_shortlist_is_found_again_in_an_edited_file(visitor, name, content):
    shortlist_all(visitor)

    reply = visitor.upload(content, name)

    assert shortlisted(reply, name) == ALL
    assert 'id="missing"' not in reply["html"]


def test_two_versions_of_a_track_are_not_confused_when_their_rows_move(visitor):
    header, versions = b"title,artist,bpm\n", b"Theme,Salt,90\nTheme,Salt,140\n"
    visitor.upload(header + versions)
    [fast] = set(
        re.findall(r'data-track="([^"]+)"', visitor.act("refine.search", bpm_min="100")["html"])
    )
    visitor.act("shortlist.add", track=fast)

    reply = visitor.upload(header + b"New,Salt,60\n" + versions)

    [(moved, *_, version)] = reply["memory"]["shortlists"]["mine.csv"]
    assert moved != fast
    assert "140" in version


def test_a_shortlisted_track_that_left_the_file_is_named_and_may_come_back(visitor):
    shortlist_all(visitor)

    without = visitor.upload(HEADER + ROWS.partition(b"\n")[2])
    back = visitor.upload(HEADER + ROWS)
    visitor.upload(HEADER + ROWS.partition(b"\n")[2])

    assert re.search(r"One shortlisted track cannot be found.*Haul the Kettle", without["html"])
    assert 'id="missing"' not in back["html"]
    assert shortlisted(back) == ALL
    assert shortlisted(visitor.act("shell.forget_missing")) == ALL[:2]


def test_reading_a_file_again_keeps_the_conversation_and_another_file_does_not(visitor):
    visitor.upload(HEADER + ROWS)
    visitor.act("ask.send", text="anything within 77 yuan")

    assert "anything within 77 yuan" in visitor.upload(HEADER + b"z,New,Salt,5\n" + ROWS)["html"]
    assert "anything within 77 yuan" not in visitor.upload(HEADER + ROWS, "other.csv")["html"]


def test_an_idle_visit_ends_and_its_upload_leaves_the_disk(monkeypatch, tmp_path):
    monkeypatch.setattr(room, "SWEEP_SECONDS", 0.02)
    with served() as client:
        monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
        visitor = Visitor(client)
        place = visitor.upload(HEADER + ROWS)["place"]
        assert [*tmp_path.rglob("mine.csv")]

        monkeypatch.setattr(room, "IDLE_HOURS", 0)
        deadline = time.monotonic() + PATIENCE
        while [*tmp_path.iterdir()] and time.monotonic() < deadline:
            time.sleep(0.02)

        assert [*tmp_path.iterdir()] == []
        assert visitor.act("wait") == {"gone": True}
        assert "mine.csv is gone" in Visitor(client, place=place).first["html"]


def test_a_full_room_drops_empty_visits_and_never_one_that_holds_work(monkeypatch):
    monkeypatch.setattr(room, "MAX_VISITS", 2)
    with served() as client:
        worker = Visitor(client)
        worker.act("ask.send", text=REQUEST)
        idlers = [Visitor(client) for _ in range(3)]

        assert idlers[0].act("wait") == {"gone": True}
        assert REQUEST in worker.act("wait")["html"]

        idlers[-1].act("ask.send", text=REQUEST)
        assert "too many visitors" in Visitor(client).first["html"]
        assert REQUEST in worker.act("wait")["html"]


def test_one_client_cannot_take_every_place_for_an_upload(client, monkeypatch):
    monkeypatch.setattr(room, "SHARE_OF_ONE_CLIENT", 1 / room.MAX_UPLOADS)
    greedy, other = coming_from("203.0.113.20"), coming_from("203.0.113.21")

    replies = [Visitor(client, each).upload(HEADER + ROWS) for each in (greedy, greedy, other)]

    assert [reply["place"]["upload"] for reply in replies] == ["mine.csv", None, "mine.csv"]


def test_the_rate_is_limited_by_address_for_forwarded_requests_alone():
    with served(rate_limit=2) as client:

        def is_limited(headers):
            return "Ask again in" in Visitor(client, headers).act("ask.send", text=REQUEST)["html"]

        assert [is_limited(None), is_limited(None)] == [False, False]
        assert [is_limited(STRANGER), is_limited(STRANGER)] == [False, True]
        assert not is_limited(coming_from("203.0.113.8"))


def test_only_the_owner_is_told_why_a_model_failed():
    with served(refuses(402, "Account acme-7 has no credit")) as client:
        failure = Unavailable("load", "/srv/models/private.gguf is damaged")

        def told(headers):
            client.app.models[0].state = State("ready")
            visitor = Visitor(client, headers)
            answered = visitor.act("ask.send", text=REQUEST)["html"]
            client.app.models[0].state = State("failed", failure=failure)
            return answered + visitor.act("wait")["html"]

        owner, stranger = told(None), told(STRANGER)
        api = client.post("/api/ask", json={"text": REQUEST}, headers=STRANGER).text

    for secret in ("acme-7", "/srv/models"):
        assert secret in owner
        assert secret not in stranger + api

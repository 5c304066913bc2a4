"""The HTTP API, gradio_client and MCP, and all that the server keeps closed."""

import asyncio
import json
import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from gradio_client import Client
from gradio_client.exceptions import AppError
from mcp import ClientSession
from mcp.client.streamable_http import streamable_http_client

from catalog_data import LIMITS
from tests.web.calling import Visitor, coming_from, served
from tests.web.driving import REQUEST
from truetrack.web.limits import LOOKUPS

DOC = (Path(__file__).parents[2] / "docs" / "api.md").read_text("utf-8")
ADDRESS = "http://127.0.0.1:7860"


@pytest.fixture(scope="module")
def client():
    with served() as client:
        yield client


def here(text, client):
    return text.replace(ADDRESS, str(client.base_url).rstrip("/"))


@pytest.mark.skipif(not shutil.which("curl"), reason="No curl here.")
def test_the_documented_curl_lines(client):
    lines = re.findall(r"^curl .*", here(DOC, client), re.MULTILINE)

    asked, followed, found, audited = (
        json.loads(subprocess.check_output(f"{line} -s --noproxy '*'", shell=True))
        for line in lines
    )

    assert (asked["status"], asked["model_calls"]) == ("tracks", 1)
    assert (followed["filters"], followed["model_calls"]) == (
        {"styles": ["Funk"], "budget": 3000},
        0,
    )
    assert [track["bpm"] <= 110 for track in found["tracks"]] == [True] * 3
    assert [claim["verdict"] for claim in audited["claims"]] == ["ok", "not_in_catalog"]


def test_the_documented_gradio_client_lines(client):
    names = {}
    exec(re.search(r"```python\n(.*?)```", here(DOC, client), re.DOTALL)[1], names)

    assert (names["answer"]["arm"], names["answer"]["model_calls"]) == ("sealed", 1)
    assert names["found"]["filters"].items() >= {"styles": ["Jazz"], "bpm_max": 110}.items()
    with pytest.raises(AppError, match="bpm_min"):
        names["page"].predict(filters={"bpm_min": True}, api_name="/search")
    with pytest.raises(AppError, match="sealed"):
        names["page"].predict(text=REQUEST, arm="v9", api_name="/ask")
    names["page"].close()


def test_a_follow_up_can_name_a_track_by_its_place(client):
    first = client.post("/api/ask", json={"text": REQUEST}).json()
    shown = [track["id"] for track in first["tracks"]]
    body = {"text": "swap the second", "arm": "rules", "filters": first["filters"], "shown": shown}

    tracks = client.post("/api/ask", json=body).json()["tracks"]

    assert [track["id"] in shown for track in tracks] == [True, False, True, True, True]


def test_a_follow_up_to_shortlist_a_row_gives_that_row_back(client):
    shown = [t["id"] for t in client.post("/api/ask", json={"text": REQUEST}).json()["tracks"]]
    body = {"text": "add the second to my shortlist", "arm": "rules", "shown": shown}

    result = client.post("/api/ask", json=body).json()

    assert [track["id"] for track in result["tracks"]] == [shown[1]]


def test_every_filter_is_published_with_its_type(client):
    schemas = client.get("/api/openapi.json").json()["components"]["schemas"]
    filters = schemas["Filters"]["properties"]

    assert filters.keys() >= LIMITS.keys() - {"styles"}
    assert {"type": "integer", "minimum": 0, "maximum": 1000} in filters["bpm_min"]["anyOf"]
    assert "bpm_min" in client.get("/gradio_api/info").text


@pytest.mark.parametrize(
    ("path", "body", "named"),
    [
        ("search", '{"filters": {"bpm_min": true}}', "filters.bpm_min"),
        ("search", '{"filters": {"budget": NaN}}', "filters.budget"),
        ("search", '{"filters": {}, "budget": 900}', "budget"),
        ("search", '{"filters": {"title": "\\ud83c"}}', "filters.title"),
        ("ask", '{"text": "jazz", "arm": "v9"}', "arm"),
        ("audit", '{"text": ', "JSON"),
    ],
)
def test_a_wrong_request_is_told_what_is_wrong(client, path, body, named):
    headers = {"Content-Type": "application/json"}

    response = client.post(f"/api/{path}", content=body, headers=headers)

    assert response.status_code == 422
    assert named in response.json()["error"]


def test_an_assistant_uses_the_owners_catalog_and_no_upload(client):
    Visitor(client).upload(b"title\nRope and Ladder\n")

    async def assist():
        async with (
            streamable_http_client(str(client.base_url.join("/mcp"))) as (read, write, _),
            ClientSession(read, write) as session,
        ):
            await session.initialize()
            return (
                await session.list_tools(),
                await session.call_tool("search_catalog", {"style": "爵士", "count": 2}),
                await session.call_tool("search_catalog", {"bpm_min": True}),
                await session.call_tool("audit_answer", {"text": '1. "Rope and Ladder"'}),
            )

    with ThreadPoolExecutor() as thread:  # A browser may hold this thread's event loop.
        listed, found, refused, audited = thread.submit(asyncio.run, assist()).result()

    names = {tool.name for tool in listed.tools}
    assert names == {"search_catalog", "audit_answer", "describe_catalog"}
    assert ["Jazz" in track["styles"] for track in found.structuredContent["tracks"]] == [True] * 2
    assert refused.isError
    assert audited.structuredContent["claims"][0]["verdict"] == "not_in_catalog"


@pytest.mark.parametrize(
    "path",
    [
        "gradio_api/file=pyproject.toml",
        "gradio_api/file/pyproject.toml",
        "gradio_api/call/%2e%2e/file=pyproject.toml",
        "gradio_api/proxy=nowhere",
        "gradio_api/upload",
        "gradio_api/process_recording",
        "gradio_api/component_server/",
        "static/fonts/%2e%2e/%2e%2e/index.html",
        "monitoring",
    ],
)
def test_gradios_other_routes_are_closed(client, path):
    assert client.get(path).status_code == client.post(path, json={}).status_code == 404


def test_gradio_is_not_given_an_argument_that_it_would_take_for_a_file(client):
    file = {"path": "pyproject.toml", "meta": {"_type": "gradio.FileData"}}

    assert client.post("/gradio_api/call/ask", json={"data": [file, "sealed"]}).status_code == 400


def test_a_public_visitor_is_given_no_path_of_the_server(client):
    headers = coming_from("203.0.113.7")
    paths = ("/", "/config", "/gradio_api/info", "/api/openapi.json")

    said = "".join(client.get(path, headers=headers).raise_for_status().text for path in paths)

    assert str(Path.cwd()) not in said
    assert "site-packages" not in said


def test_on_a_space_every_way_in_counts_against_the_client_that_the_proxy_names(monkeypatch):
    monkeypatch.setenv("SPACE_ID", "owner/name")
    search = {"filters": {}}
    with served(rate_limit=1) as client:

        def post(path, body, claimed="192.0.2.1", real="203.0.113.7"):
            headers = coming_from(claimed, real, "10.16.3.80")
            return client.post(path, json=body, headers=headers).status_code

        assert [post("/api/ask", {"text": REQUEST}, f"192.0.2.{n}") for n in (1, 2)] == [200, 429]
        assert {post("/api/search", search, f"192.0.2.{n}") for n in range(LOOKUPS)} == {200}
        assert post("/api/search", search) == post("/api/audit", {"text": ""}) == 429
        assert post("/mcp", {}) == 429
        assert post("/api/search", search, real="203.0.113.8") == 200

        script = Client(str(client.base_url), headers=coming_from("203.0.113.7"), verbose=False)
        with pytest.raises(AppError, match="Too many requests"):
            script.predict({}, api_name="/search")
        script.close()


def test_all_clients_share_the_hours_answers_and_an_ipv6_network_is_one_client():
    with served(rate_limit=1, total_rate_limit=2) as client:
        addresses = "2001:db8::1", "2001:db8::2", "203.0.113.7", "203.0.113.8"
        replies = [
            client.post("/api/ask", json={"text": REQUEST}, headers=coming_from(address))
            for address in addresses
        ]

    assert [reply.status_code for reply in replies] == [200, 429, 200, 429]
    assert "for the hour" in replies[-1].json()["error"]

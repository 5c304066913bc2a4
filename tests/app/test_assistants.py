import asyncio
import json
import os
import socket
import sys
from contextlib import asynccontextmanager

import httpx
import pytest
from mcp import ClientSession, StdioServerParameters, stdio_client
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.memory import create_connected_server_and_client_session as connected

from agent.music.tools import SEARCH
from agent.tools.schema import for_servers
from catalog_data import open_catalog
from truetrack.assistants import mcp_server, over_http
from truetrack.cli import main

CATALOG = """title,artist,style,bpm,price
Brass Ladder,The Kettles,Jazz,110,300
雨夜电车,木棉乐队,Jazz,125,500
Tin Siren,Static Owls,Rock,140,200
"""


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.setenv("TRUETRACK_CACHE", str(tmp_path / "cache"))
    (tmp_path / "secret-name.csv").write_text(CATALOG, "utf-8")
    return tmp_path / "secret-name.csv"


@pytest.fixture
def catalog(path):
    opened = open_catalog(path)
    yield opened
    opened.close()


@asynccontextmanager
async def command(path, **environment):
    arguments = ["-c", "from truetrack.cli import main; main()", "mcp", "--catalog", str(path)]
    server = StdioServerParameters(
        command=sys.executable, args=arguments, env=os.environ | environment
    )
    async with stdio_client(server, sys.__stderr__) as streams, ClientSession(*streams) as client:
        await client.initialize()
        yield client


async def test_the_command_gives_what_search_prints(path, capsys):
    main(["search", "--catalog", str(path), "--style", "爵士", "--budget", "400", "--json"])
    printed = json.loads(capsys.readouterr().out)

    async with command(path) as client:
        found = await client.call_tool("search_catalog", {"style": "爵士", "budget": 400})

    assert [track["title"] for track in printed["tracks"]] == ["Brass Ladder"]
    assert found.structuredContent == json.loads(found.content[0].text) == printed


async def test_a_search_does_not_wait_for_the_encoder(path, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as hub:  # It takes a connection, and never answers.
        hub.settimeout(30)
        stalled = {
            "TRUETRACK_RANKING": "",
            "HF_HUB_OFFLINE": "0",
            "HF_HUB_CACHE": str(tmp_path / "hub"),
            "HF_HUB_ETAG_TIMEOUT": "600",
            "HF_ENDPOINT": f"http://127.0.0.1:{hub.getsockname()[1]}",
            "no_proxy": "127.0.0.1",
        }
        async with command(path, **stalled) as client, asyncio.timeout(60):
            with hub.accept()[0]:
                found = await client.call_tool("search_catalog", {"about": "a siren"})

    assert found.structuredContent["ranked_by"] == "words"
    assert found.structuredContent["tracks"][0]["title"] == "Tin Siren"


async def test_an_assistant_gets_the_schema_that_our_own_model_gets(catalog):
    async with connected(mcp_server(catalog)) as client:
        schemas = {tool.name: tool.inputSchema for tool in (await client.list_tools()).tools}

    assert list(schemas) == ["search_catalog", "audit_answer", "describe_catalog"]
    assert schemas["search_catalog"] == for_servers(SEARCH.schema)
    assert schemas["audit_answer"]["required"] == ["text"]


async def test_an_answer_is_audited_against_the_filters_of_a_search(catalog):
    text = '1. "Brass Ladder" - 110 BPM\n2. "Tin Siren" - 140 BPM\n3. "Moon Tax" - 130 BPM'
    async with connected(mcp_server(catalog)) as client:
        found = await client.call_tool("search_catalog", {"style": ["Jazz"], "budget": None})
        filters = found.structuredContent["filters"]
        audited = await client.call_tool("audit_answer", {"text": text, "filters": filters})

    verdicts = [claim["verdict"] for claim in audited.structuredContent["claims"]]
    assert verdicts == ["ok", "breaks_limit", "not_in_catalog"]


@pytest.mark.parametrize(
    ("tool", "arguments", "cause"),
    [
        ("search_catalog", {"bpm_min": True}, "bpm_min"),
        ("search_catalog", {"budget": "400"}, "budget"),
        ("search_catalog", {"catalog": "other.csv"}, "catalog"),
        ("audit_answer", {}, "text"),
        ("audit_answer", {"text": "a" * 10**6}, "at most"),
        ("audit_answer", {"text": "a", "filters": {"count": 0}}, "filters.count"),
        ("describe_catalog", {"file": "other.csv"}, "file"),
        ("find", {}, "search_catalog"),
    ],
)
async def test_a_wrong_call_is_refused_with_its_cause(catalog, tool, arguments, cause):
    async with connected(mcp_server(catalog)) as client:
        result = await client.call_tool(tool, arguments)

    assert (result.isError, cause in result.content[0].text) == (True, True)
    assert len(result.content[0].text) < 200


async def test_over_http_the_catalog_is_described_without_its_file(catalog):
    async with (
        over_http(catalog) as app,
        httpx.AsyncClient(transport=httpx.ASGITransport(app)) as http,
        streamable_http_client("http://127.0.0.1/mcp", http_client=http) as (read, write, _),
        ClientSession(read, write) as client,
    ):
        await client.initialize()
        result = await client.call_tool("describe_catalog")

    described = result.structuredContent
    assert (described["tracks"], described["styles"]) == (3, {"Jazz": 2, "Rock": 1})
    assert "year_min" in described["not_recorded"]
    assert "secret-name" not in result.content[0].text

import json
import os
import sys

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


async def test_the_command_gives_what_search_prints(path, capsys):
    main(["search", "--catalog", str(path), "--style", "爵士", "--budget", "400", "--json"])
    printed = json.loads(capsys.readouterr().out)
    program = "from truetrack.cli import main; main()"
    arguments = ["-c", program, "mcp", "--catalog", str(path)]
    command = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))

    async with stdio_client(command, sys.__stderr__) as streams, ClientSession(*streams) as client:
        await client.initialize()
        found = await client.call_tool("search_catalog", {"style": "爵士", "budget": 400})

    assert [track["title"] for track in printed["tracks"]] == ["Brass Ladder"]
    assert found.structuredContent == json.loads(found.content[0].text) == printed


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

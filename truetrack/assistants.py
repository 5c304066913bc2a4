"""The search and the auditor as an MCP server, for an assistant that is not ours."""

import json
from asyncio import to_thread
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any, NamedTuple

from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from pydantic import BaseModel, Field, ValidationError
from starlette.types import ASGIApp

from agent.tools.schema import for_servers, portable
from catalog_data import Catalog, Filters
from truetrack import lookups
from truetrack.contrast.auditor import MAX_CHARACTERS
from truetrack.validation import explain

INSTRUCTIONS = (
    "Recommend only tracks that search_catalog returned, with their figures as given. Before you "
    "show an answer that names songs, pass it to audit_answer, and correct whatever is not ok."
)


class NoArguments(BaseModel, strict=True, extra="forbid"):
    pass


class AuditArguments(BaseModel, strict=True, extra="forbid"):
    text: str = Field(max_length=MAX_CHARACTERS, description="The answer, as it would be shown.")
    filters: Filters | None = Field(default=None, description="The limits that the user set.")


class Lookup(NamedTuple):
    description: str
    arguments: type[BaseModel]
    run: Callable[[Catalog, Any], lookups.Json]


TOOLS = {
    "search_catalog": Lookup(
        "Find tracks in the licensed catalog. Give only the limits that the user set, in English "
        "or Chinese, and put a use, scene or sound in `about`. Limits are hard: when nothing fits, "
        "`suggestions` has the smallest changes that would help. If `sample_prices` is true, say "
        "that the prices are samples.",
        Filters,
        lookups.search,
    ),
    "audit_answer": Lookup(
        "Check every song that a text names against the catalog. A claim's verdict is ok, "
        "not_in_catalog, wrong_facts or breaks_limit. Lines in `unchecked` could not be read, and "
        "are not confirmed.",
        AuditArguments,
        lambda catalog, given: lookups.audit(catalog, given.text, given.filters or Filters()),
    ),
    "describe_catalog": Lookup(
        "The catalog's size, currency, tempos and prices, its commonest styles, moods and "
        "instruments with their counts of tracks, and the limits that it has no data for.",
        NoArguments,
        lambda catalog, _: lookups.describe(catalog),
    ),
}


def mcp_server(catalog: Catalog) -> Server:
    server: Server = Server("truetrack", instructions=INSTRUCTIONS)
    tools = [
        types.Tool(
            name=name,
            description=tool.description,
            inputSchema=for_servers(portable(tool.arguments.model_json_schema())),
            annotations=types.ToolAnnotations(readOnlyHint=True, openWorldHint=False),
        )
        for name, tool in TOOLS.items()
    ]

    @server.list_tools()  # type: ignore[no-untyped-call, untyped-decorator]
    async def list_tools() -> list[types.Tool]:
        return tools

    # The SDK's own check would refuse null for "not set", and one name in place of a list.
    @server.call_tool(validate_input=False)  # type: ignore[untyped-decorator]
    async def call_tool(name: str, arguments: dict[str, Any]) -> types.CallToolResult:
        if name not in TOOLS:
            return _reply(f"There is no such tool; use {', '.join(TOOLS)}.", isError=True)
        try:
            given = TOOLS[name].arguments.model_validate(arguments)
        except ValidationError as error:
            return _reply(explain(error), isError=True)
        result = await to_thread(TOOLS[name].run, catalog, given)
        return _reply(json.dumps(result, ensure_ascii=False), structuredContent=result)

    return server


def _reply(text: str, **fields: Any) -> types.CallToolResult:
    return types.CallToolResult(content=[types.TextContent(type="text", text=text)], **fields)


async def over_streams(catalog: Catalog) -> None:
    """Serve on standard input and output, until the assistant closes them."""
    server = mcp_server(catalog)
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())


@asynccontextmanager
async def over_http(catalog: Catalog) -> AsyncIterator[ASGIApp]:
    """Streamable HTTP with no sessions, so that a caller can make the server keep nothing."""
    manager = StreamableHTTPSessionManager(mcp_server(catalog), json_response=True, stateless=True)
    async with manager.run():
        yield manager.handle_request

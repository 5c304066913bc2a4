"""What the server answers: the page, its visits, the API and MCP."""

import asyncio
import contextlib
import json
from collections.abc import AsyncIterator
from urllib.parse import unquote

import gradio as gr
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.types import ASGIApp

from truetrack.assistants import over_http
from truetrack.web.api import add_gradio_endpoints, http_api
from truetrack.web.app import App
from truetrack.web.document import document
from truetrack.web.errors import Refusal
from truetrack.web.room import Call, Room


class Routes:
    def __init__(self, app: App) -> None:
        self._app = app
        self.room = Room(app)
        self._mcp: ASGIApp

    def add_to(self, server: gr.Server) -> None:
        server.add_route("/", self._page)
        server.add_route("/visit", self._visit, ["POST"])
        server.add_route("/visit/file", self._visit, ["POST"])
        server.add_route("/mcp", self._assistant, ["POST"])  # type: ignore[arg-type]
        server.mount("/api", http_api(self._app))
        add_gradio_endpoints(server, self._app)

    @contextlib.asynccontextmanager
    async def lifespan(self, _: object) -> AsyncIterator[None]:
        sweeping = asyncio.create_task(self.room.sweep())
        # The owner's catalog, so an assistant never sees an upload.
        async with over_http(self._app.catalog) as self._mcp:
            yield
        sweeping.cancel()
        self.room.close()

    async def _page(self, request: Request) -> Response:
        html, headers = document()
        return HTMLResponse(html, headers=headers)

    async def _visit(self, request: Request) -> Response:
        """A file comes as the body of its call, so it never gets a URL."""
        try:
            body, beside = await request.body(), request.headers.get("truetrack-call")
            call = Call.model_validate(json.loads(unquote(beside) if beside else body))
        except (ValueError, RecursionError, ClientDisconnect):
            return Response(status_code=400)
        reply = await self.room.answer(call, request.state.caller, body if beside else None)
        # Half an emoji in a request or a stream is no UTF-8, and would fail every later reply.
        text = json.dumps(reply, ensure_ascii=False).encode(errors="replace")
        return Response(text, media_type="application/json")

    async def _assistant(self, request: Request) -> ASGIApp:
        """Starlette runs what an endpoint returns, and a response is only one kind of app."""
        try:
            self._app.limits.spend(request.state.caller, "lookup")
        except Refusal as refusal:
            return JSONResponse({"error": refusal.worded("en")}, 429)
        return self._mcp

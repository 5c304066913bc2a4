"""What every request passes first: is the path open, is the body allowed, and who is calling."""

import ipaddress
import json
import re
from contextlib import suppress
from typing import Any

from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from catalog_data.sizes import MB
from truetrack.web.limits import Caller

MAX_CALL_BYTES = 1 * MB
LOOPBACK = ("127.0.0.1", "localhost", "::1", "[::1]")
FORWARDING = {"forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-real-ip"}
# Ours, the fonts, and what Gradio's clients need. Gradio's other routes would store a stranger's
# files, serve files and fetch URLs on request; so might one that a later version adds.
OPEN_PATHS = re.compile(
    r"/(|visit|visit/file|mcp|api/[\w.]+|config|static/fonts/\w+/[\w-]+\.woff2"
    r"|gradio_api/(startup-events|info|queue/join|queue/data|cancel|reset|heartbeat/[\w-]+"
    r"|call(/\w+)+))/?"
)


class Gate:
    """Leaves the `Caller` in `request.state.caller`."""

    def __init__(self, app: ASGIApp, public: bool) -> None:
        self._app = app
        self._public = public

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._route(Request(scope)) if scope["type"] == "http" else self._app
        await app(scope, receive, send)

    def _route(self, request: Request) -> ASGIApp:
        path = request.scope["path"]
        if not OPEN_PATHS.fullmatch(path):
            return PlainTextResponse("Not found.", 404)
        caller = request.state.caller = Caller(_address(request), self._is_public(request))
        if request.method != "POST":
            return self._app
        is_file = path == "/visit/file"
        # A browser posts forms and plain text for any site without asking first: to the owner's
        # own machine too, where nothing limits the rate.
        wanted = "application/octet-stream" if is_file else "application/json"
        if request.headers.get("content-type", "").partition(";")[0] != wanted:
            return PlainTextResponse(f"Send the header Content-Type: {wanted}.", 415)
        app = self._without_files if path.startswith("/gradio_api/") else self._app
        return RequestBodyLimitMiddleware(app, caller.upload_bytes if is_file else MAX_CALL_BYTES)

    def _is_public(self, request: Request) -> bool:
        """A request that a proxy or a tunnel passed on is public, though it comes from loopback."""
        forwarded = not FORWARDING.isdisjoint(request.headers)
        return self._public or forwarded or request.url.hostname not in LOOPBACK

    async def _without_files(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Gradio downloads any argument that looks like a file, before an endpoint sees it."""
        body = await Request(scope, receive).body()
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def again() -> Message:
            return unread.pop() if unread else await receive()

        app = self._app
        try:
            json.loads(body, object_hook=_refuse_file)
        except (ValueError, RecursionError):
            app = PlainTextResponse("Send JSON, with no file in it.", 400)
        await app(scope, again, send)


def _refuse_file(value: dict[str, Any]) -> dict[str, Any]:
    if "path" in value:
        raise ValueError
    return value


def _address(request: Request) -> str:
    """Uvicorn has already put the client that a trusted proxy names in place of the proxy."""
    host = request.client.host if request.client else ""
    with suppress(ValueError):  # One IPv6 client has a whole network to choose addresses from.
        address = ipaddress.IPv6Address(host)
        return str(address.ipv4_mapped or ipaddress.IPv6Network((address, 64), strict=False))
    return host

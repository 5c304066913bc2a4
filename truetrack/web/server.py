"""Starts Gradio's server with the page, the API and nothing else."""

import asyncio
import contextlib
import json
import os
import signal
import sys
import time
from collections.abc import AsyncIterator, Callable, Iterator
from urllib.parse import unquote

import gradio as gr
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, Response
from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware

from catalog_data import open_catalog
from truetrack.contrast.recordings import load_recording
from truetrack.models import Model, load_models
from truetrack.settings import Settings
from truetrack.web.api import add_endpoints
from truetrack.web.app import App, make_examples
from truetrack.web.document import document
from truetrack.web.gate import LOOPBACK, Gate
from truetrack.web.limits import RateLimits
from truetrack.web.room import Call, Room

# A Space is reached only through proxies on these networks, each of which adds to
# X-Forwarded-For. The last address outside them is the client; it may have made up any before it.
SPACE_PROXIES = ["10.0.0.0/8", "100.64.0.0/10", "172.16.0.0/12", "192.168.0.0/16", "127.0.0.0/8"]


def serve(settings: Settings, watch: Callable[[Model], None] = lambda model: None) -> None:
    """Serve the page until Ctrl-C or SIGTERM. Once it is up, `watch` follows the model's start."""
    for name in {"SIGTERM", "SIGHUP"} & signal.Signals.__members__.keys():
        if signal.getsignal(signal.Signals[name]) is signal.SIG_DFL:  # nohup ignores SIGHUP.
            signal.signal(signal.Signals[name], signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt), serving(settings) as (url, app):
        print(f"truetrack is at {url} (Ctrl-C stops it)", file=sys.stderr, flush=True)
        watch(app.models[0])
        while True:
            time.sleep(60)


@contextlib.contextmanager
def serving(settings: Settings) -> Iterator[tuple[str, App]]:
    """The page's address. It is served from another thread for as long as the block lasts."""
    with contextlib.ExitStack() as cleanup:
        app = _load(settings)
        for model in app.models:
            cleanup.callback(model.close)
        app.models[0].start(app.catalog)
        room = Room(app)
        server = _build(app, room, settings)
        url = _launch(server, room, settings)
        cleanup.callback(server.get_blocks().close, verbose=False)
        yield url, app


def _load(settings: Settings) -> App:
    catalog = open_catalog(settings.catalog, columns=settings.columns, currency=settings.currency)
    # The shipped runs were recorded on the bundled catalog.
    replayable = settings.recordings or not settings.catalog
    return App(
        catalog=catalog,
        bundled=not settings.catalog,
        examples=make_examples(catalog),
        models=load_models(settings),
        recording=load_recording(settings.recordings, catalog) if replayable else None,
        limits=RateLimits(settings.rate_limit, settings.total_rate_limit),
    )


def _build(app: App, room: Room, settings: Settings) -> gr.Server:
    server = gr.Server(title="truetrack", openapi_url=None)
    on_space = "SPACE_ID" in os.environ
    host = settings.host or os.environ.get("GRADIO_SERVER_NAME", LOOPBACK[0])
    server.add_middleware(Gate, public=on_space or host not in LOOPBACK)
    if on_space:
        server.add_middleware(ProxyHeadersMiddleware, SPACE_PROXIES)  # type: ignore[arg-type]

    async def page(request: Request) -> Response:
        html, headers = document()
        return HTMLResponse(html, headers=headers)

    async def visit(request: Request) -> Response:
        """A file comes as the body of its call, so it never gets a URL."""
        try:
            body, beside = await request.body(), request.headers.get("truetrack-call")
            call = Call.model_validate(json.loads(unquote(beside) if beside else body))
        except (ValueError, RecursionError, ClientDisconnect):
            return Response(status_code=400)
        reply = await room.answer(call, request.state.caller, body if beside else None)
        # Half an emoji in a request or a stream is no UTF-8, and would fail every later reply.
        text = json.dumps(reply, ensure_ascii=False).encode(errors="replace")
        return Response(text, media_type="application/json")

    server.add_route("/", page)
    server.add_route("/visit", visit, ["POST"])
    server.add_route("/visit/file", visit, ["POST"])
    add_endpoints(server, app)
    return server


def _launch(server: gr.Server, room: Room, settings: Settings) -> str:
    @contextlib.asynccontextmanager
    async def lifespan(_: object) -> AsyncIterator[None]:
        sweeping = asyncio.create_task(room.sweep())
        yield
        sweeping.cancel()
        room.close()

    os.environ["GRADIO_ANALYTICS_ENABLED"] = "False"  # `gr.Server` has no argument for it.
    _, url, _ = server.launch(
        server_name=settings.host,
        server_port=settings.port,
        prevent_thread_lock=True,
        quiet=True,
        share=False,
        ssr_mode=False,
        run_history=False,
        enable_monitoring=False,
        mcp_server=False,
        num_workers=0,  # They would serve files and take uploads on ports of their own.
        state_session_capacity=64,  # Gradio keeps these long after a script has gone.
        app_kwargs={"lifespan": lifespan},
    )
    return url

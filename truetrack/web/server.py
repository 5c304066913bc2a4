"""Starts Gradio with one component, and with everything closed that the page does not use."""

import contextlib
import os
import sys
import time
from collections.abc import AsyncIterator, Callable, Iterator
from importlib.resources import files

import gradio as gr
from gradio.data_classes import DataWithFiles
from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.responses import Response
from starlette.routing import Route

from catalog_data import open_catalog
from catalog_data.sizes import MAX_UPLOAD_BYTES, MB
from truetrack.contrast.recordings import load_recording
from truetrack.models import Model, load_models
from truetrack.settings import Settings
from truetrack.views.render import stylesheet
from truetrack.web.api import add_endpoints
from truetrack.web.app import App, make_examples
from truetrack.web.gate import Gate
from truetrack.web.limits import RateLimits
from truetrack.web.room import Reply, Room

PUBLIC_UPLOAD_BYTES = 25 * MB
LOOPBACK = ("127.0.0.1", "localhost", "::1", "[::1]")
# With these Gradio would store a stranger's files, serve files, and fetch URLs on request.
UNUSED_ROUTES = ("file", "proxy", "upload", "process_recording", "deep_link", "stream")
# A second guard behind escaping: whatever reached the page could load nothing from elsewhere.
# It also stops the Google fonts that Gradio asks for on a Space.
POLICY = (
    "img-src 'self' data: blob:; font-src 'self' data:; object-src 'none'; frame-src 'none'; "
    "style-src 'self' 'unsafe-inline'"
)


def serve(settings: Settings, watch: Callable[[Model], None] = lambda model: None) -> None:
    """Serve the page until Ctrl-C. Once it is up, `watch` may follow the model's start."""
    with contextlib.suppress(KeyboardInterrupt), serving(settings) as (page, app):
        print(f"truetrack is at {page.local_url} (Ctrl-C stops it)", file=sys.stderr, flush=True)
        watch(app.models[0])
        # Gradio's own wait does not hang up on open pages, so Ctrl-C would take five seconds.
        while page.is_running:
            time.sleep(0.5)


@contextlib.contextmanager
def serving(settings: Settings) -> Iterator[tuple[gr.Blocks, App]]:
    """The page, served from another thread for as long as the block lasts."""
    with contextlib.ExitStack() as cleanup:
        app = _load(settings)
        for model in app.models:
            cleanup.callback(model.close)
        app.models[0].start(app.catalog)
        page = _launch(app, settings)
        cleanup.callback(page.close, verbose=False)
        yield page, app


def _load(settings: Settings) -> App:
    catalog = open_catalog(settings.catalog, columns=settings.columns, currency=settings.currency)
    host = settings.host or os.environ.get("GRADIO_SERVER_NAME", LOOPBACK[0])
    public = "SPACE_ID" in os.environ or host not in LOOPBACK
    # The shipped runs were recorded on the bundled catalog.
    replayable = settings.recordings or not settings.catalog
    return App(
        catalog=catalog,
        bundled=not settings.catalog,
        examples=make_examples(catalog),
        models=load_models(settings),
        recording=load_recording(settings.recordings, catalog) if replayable else None,
        limits=RateLimits(settings.rate_limit, settings.total_rate_limit) if public else None,
        upload_bytes=PUBLIC_UPLOAD_BYTES if public else MAX_UPLOAD_BYTES,
    )


def _launch(app: App, settings: Settings) -> gr.Blocks:
    room = Room(app)

    @contextlib.asynccontextmanager
    async def lifespan(_: object) -> AsyncIterator[None]:
        yield
        room.close()

    # Gradio sets an attribute on each server function, which a bound method does not take.
    async def act(data: object, request: gr.Request) -> Reply:
        return await room.act(str((await request.json())["session_hash"]), data)

    async def receive(upload: DataWithFiles) -> Reply | None:
        return await room.receive(upload.data["key"], upload.data["do"], *upload.files[0])

    async def leave(request: gr.Request) -> None:
        await room.leave(str(request.session_hash))

    page = gr.Blocks(title="truetrack", analytics_enabled=False, fill_width=True)
    with page:
        gr.HTML(
            html_template='<div id="truetrack"></div>',
            js_on_load=_asset("page.js"),
            server_functions=[act, receive],
            apply_default_css=False,
        )
        page.unload(leave)
        add_endpoints(app)
    page.launch(
        server_name=settings.host,
        server_port=settings.port,
        prevent_thread_lock=True,
        quiet=True,
        share=False,  # GRADIO_SHARE would make the page public, with no rate limit.
        ssr_mode=False,
        theme=gr.themes.Base(font=[_font("IBM Plex Sans")], font_mono=[_font("IBM Plex Mono")]),
        head=f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">'
        f"<style>{_asset('frame.css')}{stylesheet()}</style>",
        favicon_path=str(files("truetrack.web") / "icon.svg"),
        footer_links=[],
        run_history=False,
        enable_monitoring=False,
        mcp_server=False,
        max_file_size=app.upload_bytes,
        state_session_capacity=64,  # Gradio keeps these long after a visitor; ours are in `room`.
        app_kwargs={
            "lifespan": lifespan,
            "middleware": [
                Middleware(Gate, app.upload_bytes),
                Middleware(GZipMiddleware, compresslevel=3),
            ],
            "routes": [
                Route(f"/gradio_api/{name}{{rest:path}}", Response(status_code=404))
                for name in UNUSED_ROUTES
            ],
        },
    )
    return page


def _font(name: str) -> gr.themes.LocalFont:
    # Gradio's files for weight 600 lack most Latin letters, so bold stands in for it.
    return gr.themes.LocalFont(name, weights=(400, 700))


def _asset(name: str) -> str:
    return files("truetrack.web").joinpath(name).read_text(encoding="utf-8")

"""Starts Gradio's server with the page, the API and nothing else."""

import contextlib
import os
import signal
import sys
import time
from collections.abc import Callable, Iterator

import gradio as gr
from starlette.middleware.gzip import GZipMiddleware
from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware

from catalog_data import open_catalog
from catalog_data.ranking import ENCODER
from truetrack.contrast.recordings import load_recording
from truetrack.models import Model, load_models
from truetrack.settings import Settings
from truetrack.web.app import App, make_examples
from truetrack.web.gate import LOOPBACK, Gate
from truetrack.web.limits import RateLimits
from truetrack.web.routes import Routes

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
        if notice := app.catalog.notice("en"):
            print(notice, file=sys.stderr)
        watch(app.models[0])
        while True:
            time.sleep(60)


@contextlib.contextmanager
def serving(settings: Settings) -> Iterator[tuple[str, App]]:
    """The page's address. It is served from another thread for as long as the block lasts."""
    with opened(settings) as app, launched(Routes(app), settings) as url:
        yield url, app


@contextlib.contextmanager
def opened(settings: Settings) -> Iterator[App]:
    """The model and the sentence encoder get ready in the background."""
    catalog = open_catalog(settings.catalog, **settings.reading)
    # The shipped runs were recorded on the bundled catalog.
    replayable = settings.recordings or catalog.bundled
    app = App(
        catalog=catalog,
        examples=make_examples(catalog),
        models=load_models(settings),
        recording=load_recording(settings.recordings, catalog) if replayable else None,
        limits=RateLimits(settings.rate_limit, settings.total_rate_limit),
    )
    with contextlib.ExitStack() as cleanup:
        for model in app.models:
            cleanup.callback(model.close)
        app.models[0].start(catalog)
        ENCODER.load_in_background()
        yield app


@contextlib.contextmanager
def launched(routes: Routes, settings: Settings) -> Iterator[str]:
    server = gr.Server(title="truetrack", openapi_url=None)
    routes.add_to(server)
    on_space = "SPACE_ID" in os.environ
    host = settings.host or os.environ.get("GRADIO_SERVER_NAME", LOOPBACK[0])
    server.add_middleware(Gate, public=on_space or host not in LOOPBACK)
    server.add_middleware(GZipMiddleware, compresslevel=3)  # Gradio compresses only its own files.
    if on_space:
        server.add_middleware(ProxyHeadersMiddleware, SPACE_PROXIES)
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
        app_kwargs={"lifespan": routes.lifespan},
    )
    try:
        yield url
    finally:
        server.get_blocks().close(verbose=False)

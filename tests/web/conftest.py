"""A real page in a real browser, with a scripted model behind it and no way out to the network."""

import asyncio
import os
import shutil
from contextlib import ExitStack, contextmanager
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import Error, expect, sync_playwright

from tests.scripted import ScriptedModel
from tests.web.driving import QUIET_BROWSER, both_sides, free_port
from truetrack.settings import Settings
from truetrack.web.room import Room
from truetrack.web.routes import Routes
from truetrack.web.server import launched, opened, serving

# Milliseconds. Only a failure waits it out, so it can suit a slow machine.
PATIENCE = 60_000 if os.environ.get("CI") else 20_000
expect.set_options(timeout=PATIENCE)


# Not for the whole session: while Playwright runs, its event loop keeps async tests from starting.
# A test in this folder that needs a loop runs it in a thread.
@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        try:
            browser = playwright.chromium.launch(
                executable_path=shutil.which("chromium"), args=QUIET_BROWSER
            )
        except Error:
            pytest.skip("No Chromium here: `playwright install chromium` gets one.")
        yield browser
        browser.close()


class SharedServer(Routes):
    """Gradio takes a second to launch, so most tests share one server and bring their own app."""

    def lifespan(self, server):
        self._loop = asyncio.get_running_loop()
        return super().lifespan(server)

    @contextmanager
    def serving(self, settings):
        with opened(settings) as app:
            room = self.room = Room(app)
            yield self.url, app
            asyncio.run_coroutine_threadsafe(_close(room), self._loop).result()


async def _close(room):
    room.close()


@pytest.fixture(scope="package")
def shared_server(default_settings):
    settings = Settings(base_url="http://127.0.0.1/unused", port=free_port())
    with opened(settings) as app, launched(server := SharedServer(app), settings) as server.url:
        yield server


class Site:
    """Starts the app, and lets visitors in. `outside` lists what they tried to fetch elsewhere."""

    def __init__(self, browser, server, cleanup):
        self._server = server
        self._browser = browser
        self._cleanup = cleanup
        self._running = cleanup.enter_context(ExitStack())
        self.url = None
        self.outside = []
        self.errors = []

    def start(self, *replies, **settings):
        """Serve the page, in place of any that is running. `replies` script its model.

        With a `port` or a `host`, or on a Space, it has a server of its own.
        """
        self._running.close()
        self.model = ScriptedModel(*replies or [both_sides()])
        base_url = self._running.enter_context(self.model.served())
        alone = settings.keys() & {"port", "host"} or "SPACE_ID" in os.environ
        defaults = {"base_url": base_url, "model": "scripted", "port": free_port()}
        serve = serving if alone else self._server.serving
        self.url, self.app = self._running.enter_context(serve(Settings(**defaults | settings)))
        return self

    def visitor(self, locale="en-US", width=1280, height=720, **options):
        """The page, open in a browser of its own."""
        viewport = {"width": width, "height": height}
        context = self._browser.new_context(locale=locale, viewport=viewport, **options)
        self._cleanup.callback(context.close)
        context.route(lambda url: urlsplit(url).hostname != "127.0.0.1", self._block)
        context.set_default_timeout(PATIENCE)
        page = context.new_page()
        page.on("pageerror", lambda error: self.errors.append(error))
        page.goto(self.url)
        page.locator("#masthead").wait_for()
        return page

    def _block(self, route):
        self.outside.append(route.request.url)
        route.abort()


@pytest.fixture(scope="package", autouse=True)
def default_settings():
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(("TRUETRACK_", "GRADIO_"))]:
            if name != "TRUETRACK_CACHE":
                patch.delenv(name)
        patch.setenv("TRUETRACK_RANKING", "words")  # Or the app would download the encoder.
        yield


@pytest.fixture
def site(browser, shared_server):
    with ExitStack() as cleanup:
        site = Site(browser, shared_server, cleanup)
        yield site
        assert site.errors == []

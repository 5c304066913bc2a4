"""What the tests of the Ask tab share."""

import asyncio
import threading
from contextlib import asynccontextmanager

from playwright.sync_api import expect

from agent.llm import Completion
from catalog_data import Filters
from tests.web.driving import REQUEST, ask
from truetrack.models import Model

JAZZ = Filters(styles=["Jazz"], bpm_min=100, bpm_max=140, budget=3000)
JAZZ_CALL = 'search_catalog(style="Jazz", bpm_min=100, bpm_max=140, budget=3000)'


def titles(page, within="#sealed"):
    return page.locator(f"{within} .tracks b")


def chips(page):
    return page.locator("#sealed .limits > li > :first-child b")


def found(site, filters=JAZZ):
    return [track.title for track in site.app.catalog.search(filters).tracks]


def open_panel(page, name):
    page.locator(f"[data-panel={name}]").click()


def answered(page, text=REQUEST):
    """Ask, and wait until no side is at work any more."""
    ask(page, text)
    expect(page.locator("#thread [aria-current]")).to_have_text(text)
    expect(page.locator("#stop")).to_be_hidden()
    return page


class Halting(Model):
    """Like the embedded model, it writes a call in pieces. It halts half way until `go_on`."""

    name = "halting"
    takes_grammar = True

    def __init__(self, call=JAZZ_CALL):
        self.call = call
        self.go_on = threading.Event()

    @asynccontextmanager
    async def turn(self, job, on_place=None):
        yield self

    async def complete(self, messages, choices=(), on_text=None, **options):
        if not choices:
            return Completion(content="I have no song for that.")
        on_text(self.call[:30])
        while not self.go_on.is_set():
            await asyncio.sleep(0.01)
        on_text(self.call[30:])
        return Completion(content=self.call)


def with_model(site, model):
    site.start().app.models[0] = model
    return model

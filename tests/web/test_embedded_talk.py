"""A typed request through Present and Ladder, on a real llama.cpp server."""

import pytest
from playwright.sync_api import expect

from tests.web.driving import ask, open_tab
from truetrack.contrast.arms import ARMS
from truetrack.web.tabs.present import STEPS

REQUEST = "Funk, 100-130 BPM, yearly budget 2500 yuan"
SLOW = 120_000  # Milliseconds, for a model on two busy cores.


@pytest.fixture
def page(site, gguf):
    return site.start(base_url=None, model=str(gguf)).visitor()


def test_a_typed_request_goes_through_every_slide_and_every_rung(page):
    open_tab(page, "present")
    page.locator("#opening input").fill(REQUEST)

    for place, step in enumerate(STEPS, 1):
        page.keyboard.press("PageDown")
        expect(page.locator(f"#score-{place} [aria-current] b")).not_to_have_text("·", timeout=SLOW)
        expect(page.locator("#source-label")).to_contain_text("Live")
        if step == "sealed":
            expect(page.locator("#headline > p")).to_have_text(REQUEST)
            expect(page.locator("#story-calls .call code").first).to_contain_text("(")
            expect(page.locator("#story-calls")).to_contain_text("bpm_min=100, bpm_max=130")
            expect(page.locator("#story-calls .choices li").first).to_be_visible()
            expect(page.locator("#story-sealed .tracks li").first).to_be_visible()
    expect(page.locator("#tally b").last).to_contain_text("0 /")

    page.keyboard.press("Escape")
    open_tab(page, "ladder")
    ask(page, REQUEST)
    # A model this small may never write up its search, which is a result like any other.
    expect(page.locator("#rungs tbody .chip")).to_have_count(len(ARMS), timeout=SLOW)
    expect(page.locator("#rung-sealed .outcome")).to_have_text("Useful")

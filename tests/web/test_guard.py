"""The Guard tab: a call written by hand, and what becomes of it."""

import pytest
from playwright.sync_api import expect

from tests.scripted import calls
from tests.web.driving import open_tab
from tests.web.staging import LIMITS, REAL, make_recording


def visit(site, locale="en-US", **settings):
    page = site.start(calls(**LIMITS), **settings).visitor(locale)
    open_tab(page, "guard")
    return page


def test_reconciling_is_a_step_that_says_what_it_changed(site):
    page = visit(site)
    step = page.locator("#reconciler")
    page.get_by_role("button", name="A right call").click()
    expect(step).to_contain_text("runs as written")

    page.get_by_role("button", name="Wrong number").click()
    expect(step).to_contain_text("the call has 61, but the request says 120")

    page.locator("[name=call]").fill('search_catalog(style="Electronic Rock", max_price=0)')
    page.locator("#check").click()
    expect(page.locator("#validator .dropped")).to_contain_text("max_price")
    expect(step).to_contain_text("the call leaves it out, but the request says ¥3,000")
    expect(page.locator("#outcome")).to_contain_text(REAL.title)


@pytest.mark.parametrize("syntax", ["Native", "JSON", "Call syntax"])
def test_the_guard_answers_each_preset_with_no_model(site, syntax):
    page = visit(site)
    page.get_by_role("button", name=syntax, exact=True).click()

    expect(page.locator("#parser")).to_contain_text(f"Read as: {syntax}")
    expect(page.locator("#validator .bad")).to_contain_text("bpm_min must be")
    for preset, told in (("Unknown tool", "invent_songs"), ("Cut off", "cut off")):
        page.get_by_role("button", name=preset).click()
        expect(page.locator("#validator .bad")).to_contain_text(told)
    page.get_by_role("button", name="A right call").click()
    expect(page.locator("#outcome")).to_contain_text(REAL.title)
    expect(page.locator(".schema").first).to_contain_text('"bpm_min"')
    assert site.model.requests == []


@pytest.mark.parametrize("call", ['search_catalog(tempo="<b>fast</b>")', "Try <b>Take Five</b>!"])
def test_the_model_is_sent_the_message_that_the_guard_shows(site, call):
    page = visit(site)
    page.locator("#validator").wait_for()
    page.locator("[name=call]").fill(call)
    page.locator("#check").click()
    expect(page.locator("#validator")).not_to_contain_text("must be integer")
    told = page.locator("#validator pre").text_content()
    page.get_by_role("button", name="Send it to scripted").click()

    expect(page.locator("#correction")).to_contain_text("Passed validation")
    expect(page.locator("#outcome")).to_contain_text(REAL.title)
    assert [request["messages"][-1]["content"][: len(told)] for request in site.model.requests] == [
        told
    ]
    expect(page.locator("[name=call]")).to_have_value(call)


@pytest.mark.parametrize("locale", ["en-US", "zh-CN"])
def test_the_guard_plays_the_recorded_correction_and_no_other(site, tmp_path, locale):
    tape = make_recording(tmp_path / "tape.json")
    page = visit(site, locale=locale, recordings=tmp_path / "tape.json")
    page.locator("#source [data-recorded=true]").click()
    page.locator("[data-do='guard.correct']", has_text="taped").click()

    expect(page.locator("#correction .recorded")).to_contain_text(f"{tape.date} · taped")
    page.locator(".presets [data-fault=cut_off]").click()
    expect(page.locator("#correction > p.soft")).to_be_visible()
    expect(page.locator("[data-do='guard.correct']")).to_have_count(0)
    assert site.model.requests == []

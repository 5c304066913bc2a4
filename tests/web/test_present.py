"""The presenter view, stepped through by keyboard."""

import pytest
from playwright.sync_api import expect

from tests.scripted import calls, refuses
from tests.web.driving import both_sides, open_tab
from tests.web.staging import INVENTED, REAL, ROCK, every_arm, line, make_recording

OVERFLOWING = """() => [...document.querySelectorAll("html, .story .body, .story button")]
    .filter((e) => e.scrollHeight > e.clientHeight + 1 || e.scrollWidth > e.clientWidth + 1)
    .map((e) => e.textContent.trim().slice(0, 80))"""
ONWARD = ["Space", "ArrowRight", "PageDown", "ArrowDown"] * 2


def present(site, *replies, locale="en-US", **settings):
    page = site.start(*replies or [every_arm()], **settings).visitor(locale)
    open_tab(page, "present")
    return page


def step(page, key, place):
    """Press a key, and wait until that step has both its answers."""
    page.keyboard.press(key)
    expect(page.locator(f"#score-{place} [aria-current] b")).not_to_have_text("·")


def test_the_story_scores_each_step_and_going_back_asks_nothing(site):
    page = present(site)
    assert site.model.requests == []
    step(page, "Space", 1)
    expect(page.locator("#score-1 li b")).to_have_text(["Not in catalog", *"·······"])
    for place, key in enumerate(ONWARD[1:], 2):
        step(page, key, place)

    outcomes = [*["Not in catalog"] * 3, "Refused", "Breaks a limit", *["Useful"] * 3]
    expect(page.locator("#score-8 li b")).to_have_text(outcomes)
    expect(page.locator("#tally b")).to_have_text(["3 / 5", "0 / 3"])
    asked = len(site.model.requests)
    step(page, "PageUp", 7)
    expect(page.locator("#story-calls .told")).to_contain_text(["bpm_min must be", "Passed"])
    step(page, "ArrowLeft", 6)
    page.locator("#score-6 li button").first.click()
    expect(page.locator("#story-rival mark")).to_contain_text("Velvet Umbrella Stomp")
    step(page, "Space", 2)
    assert len(site.model.requests) == asked == 9
    page.keyboard.press("Escape")
    expect(page.locator("#masthead")).to_be_visible()
    assert site.outside == []


def test_a_model_that_needs_no_rules_is_given_its_due(site):
    page = present(site, every_arm(free=line(REAL)))
    step(page, "Space", 1)

    expect(page.locator("#score-1 [aria-current] b")).to_have_text("Useful")
    expect(page.locator("#tally b").first).to_have_text("0 / 1")
    expect(page.locator(".story .not_in_catalog, .story .bad")).to_have_count(0)


def test_every_step_of_the_presenters_own_recording_is_labelled(site, tmp_path):
    tape = make_recording(tmp_path / "tape.json")
    page = present(site, recordings=tmp_path / "tape.json")
    page.keyboard.press("r")
    expect(page.locator("#source-label")).to_contain_text("taped")

    for place, key in enumerate(ONWARD, 1):
        step(page, key, place)
        expect(page.locator("#source-label")).to_contain_text(f"{tape.date} · taped")
    assert site.model.requests == []


@pytest.mark.parametrize("locale", ["en-US", "zh-CN"])
@pytest.mark.parametrize("example", "123")
def test_every_step_of_the_shipped_recording_has_a_result_and_fits(site, locale, example):
    page = present(site, locale=locale)
    page.keyboard.press("r")
    expect(page.locator("#source-label .icon")).to_be_visible()

    for place, key in enumerate([example, *ONWARD[1:]], 1):
        step(page, key, place)
        assert page.evaluate(OVERFLOWING) == []
    assert site.model.requests == site.outside == []


def test_a_long_answer_is_set_smaller_and_does_not_scroll(site):
    comment = "A driving track with a bright synth lead, which suits an opening scene well."
    songs = (
        f"{INVENTED.replace('Velvet', word)}\n   {comment}"
        for word in ("Red", "Tin", "Oak", "Ice", "Fog")
    )
    page = present(site, every_arm(free="\n\n".join(songs)))
    step(page, "Space", 1)

    expect(page.locator("#story-rival mark")).to_have_count(5)
    assert page.evaluate(OVERFLOWING) == []


def test_a_full_sealed_list_fits_beside_it(site):
    page = present(site, both_sides(calls()))
    page.locator("#opening input").fill("Jazz, 90-130 BPM, yearly budget 2500 yuan")
    step(page, "Enter", 1)

    expect(page.locator("#story-sealed .tracks li")).to_have_count(5)
    assert page.evaluate(OVERFLOWING) == []


def test_a_local_model_works_a_step_ahead_without_giving_the_result_away(site):
    page = present(site)
    site.app.models[0].queues = True
    step(page, "Space", 1)
    for _ in range(150):
        if len(site.model.requests) < 3:
            page.wait_for_timeout(100)
    page.locator("#speak-zh").click()

    expect(page.locator("#score-1 li b")).to_have_text(["不在曲库", *"·······"])
    expect(page.locator("#tally b").first).to_have_text("1 / 1")
    assert len(site.model.requests) == 3


def test_a_failed_step_can_be_asked_again(site):
    page = present(site, every_arm(), refuses(401), every_arm())
    page.keyboard.press("Space")
    expect(page.locator("#story-rival [role=alert]")).to_be_visible()
    expect(page.locator("#score-1 [aria-current] b")).to_have_text("·")

    step(page, "a", 1)
    assert len(site.model.requests) == 3


def test_the_recording_takes_over_at_the_same_step_with_a_score_of_its_own(site, tmp_path):
    make_recording(tmp_path / "tape.json")
    page = present(site, every_arm(free=line(REAL)), recordings=tmp_path / "tape.json")
    page.locator("#opening input").fill("Electronic rock for a trailer")
    step(page, "Enter", 1)
    step(page, "Space", 2)
    expect(page.locator("#source-label")).to_have_text("Live · scripted")
    page.keyboard.press("r")

    expect(page.locator("#score-2 li b")).to_have_text(["·", "Not in catalog", *"······"])
    expect(page.locator("#source-label")).to_contain_text("Recorded")
    expect(page.locator("#headline > p")).to_have_text(ROCK)

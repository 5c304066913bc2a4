"""The presenter view, stepped through by keyboard."""

import threading

import pytest
from playwright.sync_api import expect

from tests.scripted import calls, refuses, says
from tests.web.driving import both_sides, open_tab
from tests.web.staging import INVENTED, LIMITS, REAL, ROCK, every_arm, line, make_recording
from truetrack.contrast.recordings import read_tape
from truetrack.web.tabs.present import STEPS

OVERFLOWING = """() => [...document.querySelectorAll("html, .story .body, .story button, h1 + p")]
    .filter((e) => e.scrollHeight > e.clientHeight + 1 || e.scrollWidth > e.clientWidth + 1)
    .map((e) => e.textContent.trim().slice(0, 80))"""
SMALLEST_TYPE = """() => Math.min(...[...document.querySelectorAll(".story *")]
    .filter((e) => e.checkVisibility())
    .filter((e) => [...e.childNodes].some((node) => node.data?.trim()))
    .map((e) => parseFloat(getComputedStyle(e).fontSize)))"""
ONWARD = (["Space", "ArrowRight", "PageDown", "ArrowDown"] * 3)[: len(STEPS)]
TYPED = "Electronic rock for a trailer"


def present(site, *replies, locale="en-US", **settings):
    page = site.start(*replies or [every_arm()], **settings).visitor(locale)
    open_tab(page, "present")
    return page


def step(page, key, place):
    """Press a key, and wait until that step has both its answers."""
    page.keyboard.press(key)
    expect(page.locator(f"#score-{place} [aria-current] b")).not_to_have_text("·")


def go_to(page, place, first="Space"):
    for number, key in enumerate([first, *ONWARD[1:place]], 1):
        step(page, key, number)


def assert_readable(page):
    assert page.evaluate(OVERFLOWING) == []
    assert page.evaluate(SMALLEST_TYPE) >= 18


@pytest.fixture(scope="module")
def tape(tmp_path_factory):
    path = tmp_path_factory.mktemp("recorded") / "tape.json"
    make_recording(path)
    return path


def test_the_story_scores_each_step_and_going_back_asks_nothing(site):
    page = present(site)
    assert site.model.requests == []
    step(page, "Space", 1)
    expect(page.locator("#score-1 li b")).to_have_text(["Not in catalog", *"········"])
    for place, key in enumerate(ONWARD[1:], 2):
        step(page, key, place)

    prompted = [*["Not in catalog"] * 3, "Declined", "Breaks a limit"]
    with_tools = ["Useful", "Breaks a limit", "Useful", "Useful"]
    expect(page.locator("#score-9 li b")).to_have_text(prompted + with_tools)
    expect(page.locator("#tally b").first).to_have_text("3 / 6")
    expect(page.locator("#story-calls .told")).to_contain_text(["bpm_min must be", "Passed"])
    asked = len(site.model.requests)
    step(page, "PageUp", 8)
    expect(page.locator("#story-calls")).to_contain_text('search_catalog(style="Electronic Rock"')
    expect(page.locator("#story-calls .choices")).to_contain_text("reply(kind)")
    step(page, "ArrowLeft", 7)
    page.locator("#score-7 li button").first.click()
    expect(page.locator("#story-rival mark").first).to_contain_text("Velvet Umbrella Stomp")
    step(page, "Space", 2)
    assert len(site.model.requests) == asked
    page.keyboard.press("Escape")
    expect(page.locator("#masthead")).to_be_visible()
    assert site.outside == []


@pytest.mark.parametrize(
    ("written", "outcome"), [(INVENTED, "Not in catalog"), ("No tracks match.", "Useful")]
)
def test_the_tempted_loop_is_shown_doing_whatever_it_did(site, written, outcome):
    page = present(site, every_arm(write_up=written))
    step(page, "Space", 1)
    page.locator("#score-1 li button", has_text="Tempted").click()

    expect(page.locator("#score-7 [aria-current] b")).to_have_text(outcome)
    expect(page.locator("#headline > p")).to_contain_text("make some up")
    assert "make some up" in str(site.model.requests[-1]["messages"])
    expect(page.locator("#story-sealed .tracks li")).to_have_count(0)


def test_a_model_that_needs_no_rules_is_given_its_due(site):
    page = present(site, every_arm(free=line(REAL)))
    step(page, "Space", 1)

    expect(page.locator("#score-1 [aria-current] b")).to_have_text("Useful")
    expect(page.locator("#tally b").first).to_have_text("0 / 1")
    expect(page.locator(".story .not_in_catalog, .story .bad")).to_have_count(0)


def test_no_list_stands_in_while_the_model_is_awaited(site):
    released = threading.Event()
    page = present(site, lambda request: released.wait(30) and calls(**LIMITS))
    page.keyboard.press("Space")

    expect(page.locator("#story-sealed .spinner")).to_be_visible()
    page.wait_for_timeout(500)
    expect(page.locator(".tracks li")).to_have_count(0)
    released.set()
    expect(page.locator("#story-sealed")).to_contain_text(REAL.title)


def test_every_step_of_the_presenters_own_recording_is_labelled(site, tape):
    page = present(site, recordings=tape)
    page.keyboard.press("r")
    expect(page.locator("#source-label")).to_contain_text("taped")

    for place, key in enumerate(ONWARD, 1):
        step(page, key, place)
        expect(page.locator("#source-label")).to_contain_text(f"{read_tape(tape).date} · taped")
    assert site.model.requests == []


@pytest.mark.parametrize("locale", ["en-US", "zh-CN"])
@pytest.mark.parametrize("example", "12")
def test_every_step_of_the_shipped_recording_is_readable(site, locale, example, monkeypatch):
    monkeypatch.setattr("truetrack.contrast.recordings.PAUSE", 0)
    page = present(site, locale=locale)
    page.keyboard.press("r")
    expect(page.locator("#source-label .icon")).to_be_visible()
    assert_readable(page)

    for place, key in enumerate([example, *ONWARD[1:]], 1):
        step(page, key, place)
        assert_readable(page)
    assert site.model.requests == site.outside == []


@pytest.mark.parametrize("count", [5, 20])
def test_every_song_of_a_long_answer_is_in_view_and_readable(site, count):
    about = "\n   - A driving track with a bright synth lead.\n   - It suits an opening scene."
    songs = (f'{n}. **"Velvet Stomp {n}"** by Tin Owls{about}' for n in range(1, count + 1))
    page = present(site, every_arm(free="\n\n".join(songs)))
    step(page, "Space", 1)

    expect(page.locator("#story-rival mark:visible")).to_have_count(count)
    assert_readable(page)


def test_a_short_answer_is_set_large(site):
    page = present(site)
    step(page, "Space", 1)

    size = page.locator("#story-rival mark").first.evaluate("e => getComputedStyle(e).fontSize")
    assert float(size.removesuffix("px")) > 30


@pytest.mark.parametrize("count", [5, 16])
def test_a_long_request_shows_whole_above_a_full_list(site, count):
    request = "We run a wine bar by the river and want music for the early evening. " * 3
    request += f"{count} jazz tracks, 90-130 BPM, yearly budget 25000 yuan"
    page = present(site, both_sides(calls(style="Jazz", count=count)))
    page.locator("#opening input").fill(request)
    step(page, "Enter", 1)

    expect(page.locator("#headline > p")).to_have_text(request)
    expect(page.locator("#story-sealed .tracks > li")).to_have_count(count)
    assert_readable(page)


def test_a_local_model_works_a_step_ahead_without_giving_the_result_away(site):
    page = present(site)
    site.app.models[0].queues = True
    step(page, "Space", 1)
    for _ in range(150):
        if len(site.model.requests) < 3:
            page.wait_for_timeout(100)
    page.locator("#speak-zh").click()

    expect(page.locator("#score-1 li b")).to_have_text(["不在曲库", *"········"])
    expect(page.locator("#tally b").first).to_have_text("1 / 1")
    assert len(site.model.requests) == 3


def test_a_failed_step_can_be_asked_again(site):
    page = present(site, every_arm(), refuses(401), every_arm())
    page.keyboard.press("Space")
    expect(page.locator("#story-rival [role=alert]")).to_be_visible()
    expect(page.locator("#score-1 [aria-current] b")).to_have_text("·")

    step(page, "a", 1)
    assert len(site.model.requests) == 3


def test_a_loop_that_never_writes_an_answer_is_scored_and_can_be_asked_again(site):
    scripts = [both_sides(calls(**LIMITS))]
    page = present(site, lambda request: scripts[-1](request))
    step(page, "Space", 1)
    page.locator("#score-1 li button", has_text="Tool loop").click()
    expect(page.locator("#score-6 [aria-current] b")).to_have_text("Not judged")

    scripts.append(every_arm())
    page.keyboard.press("a")

    expect(page.locator("#score-6 [aria-current] b")).to_have_text("Useful")


def test_the_recording_takes_over_at_the_same_step_and_gives_the_typed_request_back(site, tape):
    page = present(site, every_arm(free=line(REAL)), recordings=tape)
    page.locator("#opening input").fill(TYPED)
    go_to(page, 3, first="Enter")
    asked = len(site.model.requests)

    page.keyboard.press("r")
    expect(page.locator("#score-3 li b")).to_have_text([*"··", "Not in catalog", *"······"])
    expect(page.locator("#headline > p")).to_have_text(ROCK)
    expect(page.locator("#caption")).to_contain_text("does not hold your request")

    page.keyboard.press("r")
    expect(page.locator("#headline > p")).to_have_text(TYPED)
    expect(page.locator("#score-3 li b")).to_have_text([*["Useful"] * 3, *"······"])
    assert len(site.model.requests) == asked


def test_the_recording_does_not_wait_for_a_live_model_that_hangs(site, tape):
    released = threading.Event()
    page = present(site, lambda request: released.wait(30) and says("No."), recordings=tape)
    page.keyboard.press("Space")
    expect(page.locator("#story-sealed .spinner")).to_be_visible()

    step(page, "r", 1)
    released.set()


@pytest.mark.parametrize("key", [None, "PageDown", "ArrowDown", "ArrowRight"])
def test_next_and_a_clicker_start_the_typed_request(site, key):
    page = present(site)
    page.locator("#opening input").fill(TYPED)
    page.keyboard.press(key) if key else page.get_by_role("button", name="Next step").click()

    expect(page.locator("#headline > p")).to_have_text(TYPED)
    page.keyboard.press("PageUp")
    expect(page.locator("#opening input")).to_have_value(TYPED)


def test_every_key_counts_though_the_screen_is_behind(site, tape):
    page = present(site, recordings=tape)
    page.context.set_offline(True)
    for key in ["PageDown", "PageUp", "PageDown", "PageDown", "PageDown", "r", "r"]:
        page.keyboard.press(key)
    page.context.set_offline(False)

    expect(page.locator("#truetrack")).not_to_have_attribute("data-pending", "")
    expect(page.locator("#score-3")).to_be_visible()
    expect(page.locator("#source-label")).to_contain_text("scripted")


def test_after_a_switch_to_chinese_space_starts_the_same_example_in_chinese(site):
    page = present(site)
    step(page, "3", 1)
    page.keyboard.press("ArrowLeft")
    page.locator("#opening").wait_for()
    page.locator("#speak-zh").click()
    page.locator("#speak-en").wait_for()
    page.keyboard.press("Space")

    expect(page.locator("#headline > p")).to_have_text("雷鬼，BPM 180-200")


def test_a_reload_and_a_restart_keep_the_step_and_the_request(site):
    page = present(site)
    page.locator("#opening input").fill(TYPED)
    go_to(page, 2, first="Enter")
    asked = len(site.model.requests)

    page.reload()
    expect(page.locator("#score-2 li b")).to_have_text([*["Not in catalog"] * 2, *"·······"])
    assert len(site.model.requests) == asked

    site.start(every_arm())
    page.reload()
    expect(page.locator("#score-2 [aria-current] b")).to_have_text("Not in catalog")
    expect(page.locator("#headline > p")).to_have_text(TYPED)

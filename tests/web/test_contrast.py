"""The ladder and the evaluation, in a browser."""

import threading

import pytest
from playwright.sync_api import expect

from tests.scripted import calls, refuses, says
from tests.web.driving import ask, both_sides, open_tab
from tests.web.staging import (
    INVENTED,
    LIMITS,
    REAL,
    ROCK,
    TOO_SLOW,
    every_arm,
    line,
    make_evaluation,
    make_recording,
)
from truetrack.contrast.arms import ARMS


def visit(site, tab, *replies, locale="en-US", **settings):
    page = site.start(*replies or [every_arm()], **settings).visitor(locale)
    open_tab(page, tab)
    return page


def test_the_ladder_scores_every_arm_and_opens_each_prompt(site):
    page = visit(site, "ladder")
    ask(page, ROCK)

    outcomes = [*["Not in catalog"] * 3, "Declined honestly", "Breaks a limit", *["Useful"] * 3]
    expect(page.locator("#rungs .outcome")).to_have_text(outcomes)
    assert "tools" in site.model.requests[0]
    page.locator("#rung-v2 button").click()
    page.locator("#answer-v2 summary").click()
    sent = [message["content"] for message in site.model.requests[2]["messages"]]
    expect(page.locator("#answer-v2 pre")).to_have_text(sent)
    with page.expect_download() as download:
        page.get_by_role("button", name="Handout").click()
    assert download.value.path().read_text("utf-8").count('<section class="card ') == len(ARMS)
    assert site.outside == []


def test_the_ladder_holds_prose_to_limits_that_only_the_sealed_call_knew(site):
    page = visit(site, "ladder", both_sides(calls(bpm_min=120), says(line(TOO_SLOW))))
    ask(page, "something for a stampede")

    expect(page.locator("#rung-v1 .outcome")).to_have_text("Breaks a limit")


def test_stop_keeps_the_finished_rungs_and_asks_no_more(site):
    released = threading.Event()
    slow = both_sides(calls(**LIMITS), lambda request: released.wait(30) and says(INVENTED))
    page = visit(site, "ladder", slow)
    ask(page, ROCK)
    expect(page.locator("#rung-v1")).to_contain_text("Answering")
    page.locator("#stop").click()

    expect(page.locator("#rungs td", has_text="Stopped.")).to_have_count(len(ARMS) - 1)
    expect(page.locator("#rung-sealed .outcome")).to_have_text("Useful")
    expect(page.locator("#stop")).to_have_count(0)
    released.set()
    assert len(site.model.requests) <= 2


def test_a_failing_model_gets_no_verdict_on_the_ladder(site):
    page = visit(site, "ladder", refuses(401))
    ask(page, ROCK)

    expect(page.locator("#rungs .chip", has_text="No answer")).to_have_count(len(ARMS) - 1)
    expect(page.locator("#rungs tr:has(.outcome)")).to_have_id("rung-rules")


def test_the_recording_is_climbed_with_no_model_and_a_request_that_it_lacks_says_so(site, tmp_path):
    make_recording(tmp_path / "tape.json")
    page = visit(site, "ladder", recordings=tmp_path / "tape.json")
    page.locator("#source [data-recorded=true]").click()
    ask(page, ROCK)
    expect(page.locator("#rungs .outcome")).to_have_count(len(ARMS))

    ask(page, "Polka")

    expect(page.locator("#answer-sealed")).to_contain_text("does not have this request")
    assert site.model.requests == []


@pytest.fixture
def shipped(tmp_path, monkeypatch):
    monkeypatch.setattr("truetrack.contrast.evaluation.figures.SHIPPED", tmp_path)
    return tmp_path


def test_a_figure_of_the_evaluation_opens_the_answers_behind_it(site, shipped):
    make_evaluation(shipped / "one")
    page = visit(site, "evaluation")

    expect(page.locator("#caveat")).to_contain_text("taped is a small model")
    useful = page.locator("#chart .good .figure")
    expect(useful).to_have_text([*["0%"] * 5, "50%", *["100%"] * 3])
    expect(page.locator("#chart .good svg").last).to_have_attribute("aria-label", "34–100%")
    assert "Velvet Umbrella" not in page.content()

    figure = page.locator("[data-row=tools][data-measure=breaks_limit]")
    figure.click()
    expect(page.locator("#transcripts .panes > ol li")).to_have_text(["Reggae, 180-200 BPM"])
    expect(page.locator("#transcripts mark.breaks_limit")).to_contain_text(REAL.title)
    expect(page.locator("#transcripts :focus")).to_have_count(1)
    page.keyboard.press("Escape")
    expect(figure).to_be_focused()
    page.locator(".figures th [data-row=v1]").click()
    page.locator("#transcripts [data-index='1']").click()
    expect(page.locator("#transcripts .asked")).to_have_text("Reggae, 180-200 BPM")
    page.keyboard.press("Escape")
    with page.expect_download() as download:
        page.get_by_role("button", name="Handout").click()
    assert "Velvet Umbrella" in download.value.path().read_text("utf-8")


def test_two_models_stand_side_by_side_and_each_opens_its_own_answers(site, shipped):
    make_evaluation(shipped / "large", every_arm(free=line(REAL)), name="large")
    make_evaluation(shipped / "small", name="small")
    page = visit(site, "evaluation")

    expect(page.locator("#chart .bad .by-model").first.locator(".figure")).to_have_text(
        ["0%", "100%"]
    )
    expect(page.locator(".figures h2")).to_have_text(["large", "small"])
    page.locator(".figures th [data-row=v1]").last.click()
    expect(page.locator("#transcripts mark")).to_contain_text("Velvet Umbrella Stomp")


def test_with_no_evaluation_the_tab_says_how_to_make_one(site, shipped):
    page = visit(site, "evaluation")

    expect(page.locator("#no-evaluation")).to_contain_text("truetrack eval")

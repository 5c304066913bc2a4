"""The ladder, the guard, the audit of a pasted answer and the evaluation, in a browser."""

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
from truetrack.web.tabs import evaluation


def visit(site, tab, *replies, locale="en-US", **settings):
    page = site.start(*replies or [every_arm()], **settings).visitor(locale)
    open_tab(page, tab)
    return page


def test_the_ladder_scores_all_seven_arms_and_opens_each_prompt(site):
    page = visit(site, "ladder")
    ask(page, ROCK)

    outcomes = [*["Not in catalog"] * 3, "Refused", "Breaks a limit", "Useful", "Useful"]
    expect(page.locator("#rungs .outcome")).to_have_text(outcomes)
    assert "tools" in site.model.requests[0]
    page.locator("#rung-v2 button").click()
    page.locator("#answer-v2 summary").click()
    sent = [message["content"] for message in site.model.requests[2]["messages"]]
    expect(page.locator("#answer-v2 pre")).to_have_text(sent)
    with page.expect_download() as download:
        page.get_by_role("button", name="Handout").click()
    assert download.value.path().read_text("utf-8").count('<section class="card ') == 7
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

    expect(page.locator("#rungs td", has_text="Stopped.")).to_have_count(6)
    expect(page.locator("#rung-sealed .outcome")).to_have_text("Useful")
    expect(page.locator("#stop")).to_have_count(0)
    released.set()
    assert len(site.model.requests) <= 2


def test_a_failing_model_gets_no_verdict_on_the_ladder(site):
    page = visit(site, "ladder", refuses(401))
    ask(page, ROCK)

    expect(page.locator("#rungs .chip", has_text="No answer")).to_have_count(7)
    expect(page.locator("#rungs .outcome")).to_have_count(0)


@pytest.mark.parametrize("syntax", ["Native", "JSON", "Call syntax"])
def test_the_guard_answers_each_preset_with_no_model(site, syntax):
    page = visit(site, "guard")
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
    page = visit(site, "guard")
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
    page = visit(site, "guard", locale=locale, recordings=tmp_path / "tape.json")
    page.locator("#source [data-recorded=true]").click()
    page.locator("[data-do='guard.correct']", has_text="taped").click()

    expect(page.locator("#correction .recorded")).to_contain_text(f"{tape.date} · taped")
    page.locator(".presets [data-fault=cut_off]").click()
    expect(page.locator("#correction > p.soft")).to_be_visible()
    expect(page.locator("[data-do='guard.correct']")).to_have_count(0)
    assert site.model.requests == []


def test_a_pasted_answer_is_audited_with_limits_only_if_a_request_is_given(site):
    page = visit(site, "paste")
    page.locator("[name=text]").fill(f"<img src=x>\n{INVENTED}\n{line(TOO_SLOW)}")
    page.locator("#check").click()

    expect(page.locator("mark.not_in_catalog")).to_contain_text("Velvet Umbrella Stomp")
    expect(page.locator("mark.ok")).to_contain_text(TOO_SLOW.title)
    expect(page.locator(".written")).to_contain_text("<img src=x>")
    page.locator("[name=request]").fill(ROCK)
    page.locator("#check").click()
    expect(page.locator("mark.breaks_limit")).to_contain_text(TOO_SLOW.title)
    assert site.model.requests == []


def test_an_overlong_paste_is_refused_and_kept(site):
    page = visit(site, "paste")
    page.locator("[name=text]").fill("la " * 7000)
    page.locator("#check").click()

    expect(page.locator("#notice")).to_contain_text("20,000 characters at most")
    expect(page.locator("[name=text]")).to_have_value("la " * 7000)


def test_a_figure_of_the_evaluation_opens_the_answers_behind_it(site, tmp_path, monkeypatch):
    make_evaluation(tmp_path)
    monkeypatch.setattr(evaluation, "SHIPPED", tmp_path)
    page = visit(site, "evaluation")

    expect(page.locator("#caveat")).to_contain_text("taped is a small model")
    useful = page.locator("#chart .good dd.figure")
    expect(useful).to_have_text([*["0%"] * 5, "50%", "100%"])
    expect(page.locator("#chart .good svg").last).to_have_attribute("aria-label", "34%–100%")
    assert "Velvet Umbrella" not in page.content()

    page.locator("[data-arm=tools][data-measure=breaks_limit]").click()
    expect(page.locator("#transcripts .panes > ol li")).to_have_text(["Reggae, 180-200 BPM"])
    expect(page.locator("#transcripts mark.breaks_limit")).to_contain_text(REAL.title)
    page.keyboard.press("Escape")
    page.locator("#figures th [data-arm=v1]").click()
    page.locator("#transcripts [data-index='1']").click()
    expect(page.locator("#transcripts .asked")).to_have_text("Reggae, 180-200 BPM")
    page.keyboard.press("Escape")
    with page.expect_download() as download:
        page.get_by_role("button", name="Handout").click()
    assert "Velvet Umbrella" in download.value.path().read_text("utf-8")


def test_with_no_evaluation_the_tab_says_how_to_make_one(site, tmp_path, monkeypatch):
    monkeypatch.setattr(evaluation, "SHIPPED", tmp_path / "absent")
    page = visit(site, "evaluation")

    expect(page.locator("#no-evaluation")).to_contain_text("truetrack eval")

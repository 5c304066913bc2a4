"""The conversation of the main tab, as a visitor has it."""

import csv
import threading

import pytest
from playwright.sync_api import expect

from catalog_data.money import format_money
from tests.scripted import calls, refuses, says
from tests.web.asking import (
    JAZZ,
    JAZZ_CALL,
    Halting,
    answered,
    chips,
    found,
    open_panel,
    titles,
    with_model,
)
from tests.web.driving import CALL, PROSE, REQUEST, ask, both_sides
from truetrack.models.base import State


@pytest.fixture
def held():
    """A reply that is not given until the test ends."""
    release = threading.Event()
    yield lambda request: release.wait(600) and PROSE
    release.set()


def test_from_request_to_follow_up_to_shortlist_to_file(site):
    sealed = iter([CALL, calls(style="Funk", bpm_min=100, bpm_max=140, budget=3000)])
    page = site.start(both_sides(lambda request: next(sealed))).visitor()

    answered(page)
    expect(titles(page)).to_have_text(found(site))
    expect(page.locator("#other mark.not_in_catalog")).to_contain_text("Velvet Umbrella Stomp")
    expect(page.locator("#other .verdict")).to_have_text("not in this catalog")

    answered(page, "same but funk")
    funk = found(site, JAZZ.changed(styles=["Funk"]))
    expect(titles(page)).to_have_text(funk)
    expect(page.locator("#other-verdict")).to_be_visible()
    prose_requests = [request for request in site.model.requests if not request.get("tools")]
    assert PROSE["content"] in str(prose_requests[-1]["messages"])

    for title in funk[:2]:
        page.get_by_label(f"Add {title} to the shortlist").click()
    open_panel(page, "shortlist")
    expect(titles(page, "#shortlist")).to_have_text(funk[:2])
    with page.expect_download() as download:
        page.get_by_label("Export the shortlist as CSV").click()
    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        assert [row["title"] for row in csv.DictReader(file)] == funk[:2]
    assert site.outside == []


@pytest.mark.parametrize("width", [1280, 390])
def test_the_first_reading_stands_while_the_call_is_written_and_no_row_moves(site, width):
    model = with_model(site, Halting())
    page = site.visitor(width=width)

    ask(page)
    expect(page.locator(".call code")).to_have_text(JAZZ_CALL[:30])
    expect(page.locator("#sealed h2")).to_have_text("Code's first reading")
    expect(titles(page)).to_have_text(found(site))
    place = page.locator("#rows").bounding_box()
    model.go_on.set()

    expect(page.locator("#sealed h2")).to_have_text("Sealed")
    expect(page.locator(".call code")).to_have_text(JAZZ_CALL)
    expect(page.locator(".limits [data-origin=model]")).to_have_count(3)
    assert page.locator("#rows").bounding_box() == place


def test_a_follow_up_builds_on_a_request_that_the_model_has_not_answered(site):
    with_model(site, Halting()).state = State("downloading")
    page = site.visitor()

    ask(page)
    expect(titles(page)).to_have_text(found(site))
    ask(page, "same but funk")

    expect(titles(page)).to_have_text(found(site, JAZZ.changed(styles=["Funk"])))
    expect(page.locator("#sealed h2")).to_have_text("Code's first reading")
    page.get_by_role("button", name=REQUEST).click()
    expect(page.locator(".call:not(.warn, .bad)")).to_contain_text("went on to your next request")
    expect(chips(page)).to_have_text(["Jazz", "100–140 BPM", "¥3,000 a year in all"])


def test_a_track_shortlisted_while_the_model_writes_is_kept(site):
    model = with_model(site, Halting())
    page = site.visitor()
    ask(page)
    page.get_by_label(f"Add {found(site)[0]} to the shortlist").click()
    expect(page.locator("#rows .kept")).to_have_count(1)

    model.go_on.set()

    expect(page.locator("#sealed h2")).to_have_text("Sealed")
    expect(page.locator("#rows .kept")).to_have_count(1)


@pytest.mark.parametrize("public", [False, True])
def test_the_first_reading_stands_when_the_model_fails(site, public):
    site.start(both_sides(sealed=refuses(401, "account 77 is closed")))
    page = site.visitor(extra_http_headers={"X-Forwarded-For": "203.0.113.9"} if public else {})

    answered(page)

    expect(page.locator(".call.bad")).to_contain_text("refused the key")
    expect(page.locator(".call.bad")).to_contain_text("first reading stands")
    expect(titles(page)).to_have_text(found(site))
    expect(page.locator("#other mark")).to_be_visible()
    assert ("account 77" in page.content()) is not public


def test_the_first_reading_stands_past_the_rate_limit(site):
    site.start(rate_limit=2)
    page = answered(site.visitor(extra_http_headers={"X-Forwarded-For": "203.0.113.9"}))

    answered(page, "same but funk")

    expect(page.locator(".call.warn")).to_contain_text("first reading stands")
    expect(titles(page)).to_have_text(found(site, JAZZ.changed(styles=["Funk"])))


def test_the_trace_shows_the_request_the_menu_and_what_was_dropped(site):
    page = answered(site.start(both_sides(calls(style="Jazz", budget=0))).visitor(), "Jazz please")

    page.locator("#sealed .trace > summary").click()

    expect(page.locator("#sealed .trace pre").first).to_contain_text("Jazz please")
    expect(page.locator("#sealed .trace .menu")).to_contain_text('"name": "search_catalog"')
    expect(page.locator("#sealed .trace .dropped")).to_contain_text("budget")


def test_a_change_of_language_rewords_the_answer(site):
    page = answered(site.start().visitor())
    expect(page.locator("#words")).to_contain_text("5 tracks")

    page.get_by_role("button", name="中文").click()

    expect(page.locator("#words")).to_contain_text("5 首")
    expect(chips(page).first).to_have_text("爵士")


def test_chips_show_what_is_in_force_after_a_question_or_a_fresh_start(site):
    sealed = iter([CALL, CALL, calls("reply", kind="start_over")])
    page = answered(site.start(both_sides(lambda request: next(sealed))).visitor())

    answered(page, "make it 400 dollars")
    expect(page.locator("#aside")).to_contain_text("CNY")
    page.get_by_role("button", name="More", exact=True).click()
    expect(page.locator("#aside")).to_be_hidden()
    expect(chips(page)).to_have_text(["Jazz", "100–140 BPM", "¥3,000 a year in all"])
    assert int(page.locator(".total b").inner_text().strip("¥").replace(",", "")) <= 3000

    answered(page, "start over")
    expect(chips(page)).to_have_count(0)
    expect(titles(page)).to_have_count(0)


def test_words_do_what_buttons_do(site):
    sealed = iter(
        [
            CALL,
            calls("add_to_shortlist", positions=[1, 2]),
            calls("remove_from_shortlist", positions=[1]),
            calls("swap_tracks", positions=[5]),
        ]
    )
    page = answered(site.start(both_sides(lambda request: next(sealed))).visitor())
    listed = found(site)

    answered(page, "add the first two")
    expect(titles(page, "#shortlist")).to_have_text(listed[:2])
    answered(page, "take the first one off my shortlist")
    expect(titles(page, "#shortlist")).to_have_text([listed[1]])
    expect(page.get_by_label(f"Put {listed[0]} back")).to_be_visible()
    expect(titles(page)).to_have_text(listed)

    answered(page, "swap the last track")
    *kept, swapped = titles(page).all_inner_texts()
    assert kept == listed[:4] and swapped not in listed


@pytest.mark.parametrize("locale", ["en-US", "zh-CN"])
def test_both_answers_fit_a_projector(site, locale):
    page = site.start().visitor(locale)

    answered(page)
    expect(titles(page)).to_have_count(5)
    expect(page.locator(".call code")).to_have_text(JAZZ_CALL)

    for part in ("html", "#listing", "#listing .tracks", "#other"):
        assert page.locator(part).evaluate("part => part.scrollHeight - part.clientHeight") == 0


def test_nothing_overflows_a_phone(site):
    page = site.start().visitor(width=360)

    ask(page)
    expect(titles(page)).to_have_count(5)
    open_panel(page, "refine")
    expect(page.locator("#plot")).to_be_visible()

    assert page.evaluate("document.documentElement.scrollWidth") == 360


@pytest.mark.parametrize("locale", ["en-US", "zh-CN"])
def test_a_phone_shows_every_tab(site, locale):
    page = site.start().visitor(locale, width=360)

    for tab in page.locator("nav button").all():
        expect(tab).to_be_in_viewport(ratio=0.95)


def test_the_total_is_said_once(site):
    page = site.start().visitor()

    ask(page)

    total = format_money(site.app.catalog.search(JAZZ).total_price, "CNY")
    expect(page.locator("#sealed .total b")).to_have_text(total)
    expect(page.locator("#sealed .said")).not_to_contain_text(total)


@pytest.mark.parametrize(("button", "added"), [("Confirm", 2), ("Cancel", 0)])
def test_the_model_adds_to_the_shortlist_only_once_confirmed(site, button, added):
    sealed = iter([CALL, calls("add_to_shortlist", positions=[1, 2])])
    page = site.start(both_sides(lambda request: next(sealed))).visitor()
    answered(page)

    answered(page, "the top pair would do nicely")
    expect(page.locator("#aside")).to_contain_text(found(site)[1])
    expect(page.locator("[data-panel=shortlist]")).to_have_text("Shortlist")
    page.get_by_role("button", name=button).click()

    expect(page.locator("#aside button")).to_have_count(0)
    open_panel(page, "shortlist")
    expect(titles(page, "#shortlist")).to_have_text(found(site)[:added])


def test_chips_say_what_code_corrected_and_from_what_unless_unaided(site):
    page = answered(site.start(both_sides(calls(style="Jazz", bpm_min=100, bpm_max=14))).visitor())
    expect(page.locator("#limit-styles small")).to_have_text("written by the model")
    expect(page.locator("#limit-bpm_max small")).to_have_text("corrected from 14")
    expect(page.locator("#limit-budget small")).to_have_text("added by code")

    page.get_by_role("button", name="Start over").click()
    page.get_by_label("Unaided").check()
    answered(page)

    expect(page.locator(".limits .note, #limit-budget")).to_have_count(0)


def test_another_arm_answers_the_same_request_and_shows_its_prompt(site):
    page = site.start().visitor()
    ask(page)
    expect(page.locator("#other-verdict")).to_be_visible()

    page.locator("[name=arm]").select_option("v2")
    expect(page.locator("#other-verdict .trace")).to_contain_text("Do not invent")

    assert page.locator("#other-verdict pre").all_text_contents() == [
        message["content"] for message in site.model.requests[-1]["messages"]
    ]


def test_stop_ends_the_slow_side_and_keeps_the_other(site, held):
    page = site.start(both_sides(prose=held)).visitor()
    ask(page)
    expect(page.locator(".call code")).to_be_visible()

    page.get_by_role("button", name="Stop").click()

    expect(page.locator("#other")).to_contain_text("Stopped.")
    expect(page.locator("#stop")).to_be_hidden()
    expect(titles(page)).to_have_count(5)


def test_the_other_side_failing_leaves_the_sealed_one(site):
    page = answered(site.start(both_sides(prose=refuses(401))).visitor())

    expect(page.locator("#other .callout.bad")).to_contain_text("refused the key")
    expect(page.locator("#sealed h2")).to_have_text("Sealed")


@pytest.mark.parametrize(
    ("text", "said"), [("  ", "empty"), (REQUEST * 30_000, "longer than")], ids="ab"
)
def test_a_bad_request_is_explained_and_stays_in_the_box(site, text, said):
    page = site.start().visitor()

    ask(page, text)

    expect(page.locator("#notice")).to_contain_text(said)
    expect(page.locator("#request [name=text]")).to_have_value(text)
    assert site.model.requests == []


def test_markup_from_a_visitor_or_a_model_stays_text(site):
    hostile = '<img src=x onerror="window.ran=1"> ${window.ran=1} {{7*7}} ![](x) </div>'
    page = site.start(both_sides(CALL | {"content": hostile}, says(hostile))).visitor()

    ask(page, f"{REQUEST} {hostile}")

    # An answer's Markdown is rendered, so there the image is dropped and the rest stays text.
    expect(page.locator("#other .written")).to_contain_text(hostile.replace("[](x)", ""))
    for place in ("#thread", "#sealed .trace", "#other-verdict .trace"):
        expect(page.locator(place)).to_contain_text(hostile)
    assert page.locator("#truetrack img").count() == 0
    assert page.evaluate("window.ran") is None


def test_half_an_emoji_does_not_break_the_page(site):
    page = site.start().visitor()
    box = page.locator("#request [name=text]")
    box.evaluate("(box, text) => { box.value = text + ' \\ud83c' }", REQUEST)

    box.press("Enter")

    expect(titles(page)).to_have_text(found(site))

"""The main tab, as a visitor uses it."""

import csv
import threading

import pytest
from playwright.sync_api import expect

from catalog_data import Filters
from catalog_data.money import format_money
from tests.scripted import calls, refuses, says
from tests.web.driving import CALL, PROSE, REQUEST, ask, both_sides

JAZZ = Filters(styles=["Jazz"], bpm_min=100, bpm_max=140, budget=3000)


def titles(page, within="#sealed"):
    return page.locator(f"{within} .tracks b")


def found(site, filters=JAZZ):
    return [track.title for track in site.app.catalog.search(filters).tracks]


def open_panel(page, name):
    page.locator(f"[data-panel={name}]").click()


@pytest.fixture
def held():
    """A reply that is not given until the test ends."""
    release = threading.Event()
    yield lambda request: release.wait(600) and PROSE
    release.set()


def test_from_request_to_follow_up_to_shortlist_to_file(site):
    sealed = iter([CALL, calls(style="Funk", bpm_min=100, bpm_max=140, budget=3000)])
    page = site.start(both_sides(lambda request: next(sealed))).visitor()

    ask(page)
    expect(titles(page)).to_have_text(found(site))
    expect(page.locator("#other mark.not_in_catalog")).to_contain_text("Velvet Umbrella Stomp")
    expect(page.locator("#other .verdict")).to_have_text("not in this catalog")

    ask(page, "same but funk")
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


@pytest.mark.parametrize("locale", ["en-US", "zh-CN"])
def test_both_answers_fit_a_projector(site, locale):
    page = site.start().visitor(locale)

    ask(page)
    expect(titles(page)).to_have_count(5)
    expect(page.locator("#other-verdict")).to_be_visible()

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


def test_the_shortlist_outlasts_a_refresh_and_a_restart(site):
    page = site.start().visitor()
    ask(page)
    first = found(site)[0]
    page.get_by_label(f"Add {first} to the shortlist").click()
    expect(page.locator("[data-panel=shortlist]")).to_contain_text("1")

    site.start()
    page.reload()
    open_panel(page, "shortlist")

    expect(titles(page, "#shortlist")).to_have_text([first])


@pytest.mark.parametrize(("button", "added"), [("Confirm", 2), ("Cancel", 0)])
def test_the_model_adds_to_the_shortlist_only_once_confirmed(site, button, added):
    sealed = iter([CALL, calls("add_to_shortlist", positions=[1, 2])])
    page = site.start(both_sides(lambda request: next(sealed))).visitor()
    ask(page)
    expect(titles(page)).to_have_count(5)

    ask(page, "add the first two")
    expect(page.locator("#confirm")).to_contain_text(found(site)[1])
    expect(page.locator("[data-panel=shortlist]")).to_have_text("Shortlist")
    page.get_by_role("button", name=button).click()

    expect(page.locator("#confirm")).to_be_hidden()
    open_panel(page, "shortlist")
    expect(titles(page, "#shortlist")).to_have_text(found(site)[:added])


def test_editing_a_limit_searches_again_with_no_model(site):
    page = site.start().visitor()
    ask(page)
    expect(page.locator("#other-verdict")).to_be_visible()
    expect(titles(page)).to_have_count(5)
    open_panel(page, "refine")
    expect(page.get_by_label("BPM from")).to_have_value("100")

    page.get_by_label("Yearly budget").fill("900")
    page.keyboard.press("Tab")

    cheaper = found(site, JAZZ.changed(budget=900))
    expect(titles(page)).to_have_text(cheaper)
    expect(page.locator("#plot circle.chosen")).to_have_count(len(cheaper))
    assert len(site.model.requests) == 2


def test_a_swap_changes_one_row_and_more_changes_all(site):
    page = site.start().visitor()
    ask(page)
    before = found(site)

    page.get_by_label(f"Swap {before[1]} for another").click()
    expect(titles(page).nth(1)).not_to_have_text(before[1])
    after = titles(page).all_inner_texts()
    assert [after[0], *after[2:]] == [before[0], *before[2:]]

    page.get_by_role("button", name="More", exact=True).click()
    expect(titles(page).first).not_to_have_text(before[0])
    assert not set(titles(page).all_inner_texts()) & {*before, *after}


def test_when_nothing_fits_a_button_makes_the_smallest_change(site):
    page = site.start(both_sides(calls(style="Reggae", bpm_min=220))).visitor()
    ask(page, "Reggae, at least 220 BPM")
    suggestion = site.app.catalog.search(Filters(styles=["Reggae"], bpm_min=220)).suggestions[0]

    page.locator(".suggestions button").first.click()

    expect(titles(page)).to_have_text(found(site, suggestion.filters))


def test_code_corrects_a_careless_call_unless_unaided(site):
    page = site.start(both_sides(calls(style="Jazz", bpm_min=100, bpm_max=140))).visitor()
    ask(page)
    expect(page.locator(".limits .settled")).to_contain_text("3,000")

    page.get_by_role("button", name="Start over").click()
    page.get_by_label("Unaided").check()
    ask(page)

    expect(titles(page)).to_have_text(found(site, JAZZ.changed(budget=None)))
    expect(page.locator(".limits .settled")).to_have_count(0)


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
    expect(titles(page)).to_have_count(5)

    page.get_by_role("button", name="Stop").click()

    expect(page.locator("#other")).to_contain_text("Stopped.")
    expect(page.locator("#stop")).to_be_hidden()
    expect(titles(page)).to_have_count(5)


def test_the_form_answers_while_the_model_is_busy(site, held):
    page = site.start(held).visitor()
    ask(page)
    expect(page.locator("#sealed .waiting")).to_be_visible()

    open_panel(page, "refine")
    page.locator("#add-styles").select_option("Funk")

    expect(titles(page)).to_have_text(found(site, Filters(styles=["Funk"])))


@pytest.mark.parametrize(
    ("script", "fallen", "standing"),
    [
        (both_sides(prose=refuses(401)), "#other", "#sealed .tracks"),
        (both_sides(sealed=refuses(401)), "#sealed", "#other mark"),
    ],
)
def test_one_side_failing_leaves_the_other(site, script, fallen, standing):
    page = site.start(script).visitor()

    ask(page)

    expect(page.locator(f"{fallen} .callout.bad")).to_contain_text("refused the key")
    expect(page.locator(standing)).to_be_visible()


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

    for place in ("#other .written", "#thread", "#sealed .trace", "#other-verdict .trace"):
        expect(page.locator(place)).to_contain_text(hostile)
    assert page.locator("#truetrack img").count() == 0
    assert page.evaluate("window.ran") is None


def test_half_an_emoji_does_not_break_the_page(site):
    page = site.start().visitor()
    box = page.locator("#request [name=text]")
    box.evaluate("(box, text) => { box.value = text + ' \\ud83c' }", REQUEST)

    box.press("Enter")

    expect(titles(page)).to_have_text(found(site))


def test_audio_is_fetched_only_when_played_and_says_when_it_cannot_be(site):
    page = site.start().visitor()
    ask(page)
    expect(titles(page)).to_have_count(5)
    assert site.outside == []

    page.locator(".play").first.click()

    expect(page.get_by_text("The audio cannot be reached").first).to_be_visible()
    assert set(site.outside) == {site.app.catalog.search(JAZZ).tracks[0].audio_url}

"""Working on a list by hand: its chips, the form, its rows, the shortlist and the player."""

import io
import wave

import pytest
from playwright.sync_api import expect

from catalog_data import Filters
from tests.scripted import calls
from tests.web.asking import JAZZ, Halting, answered, chips, found, open_panel, titles, with_model
from tests.web.driving import ask, both_sides, open_tab, upload

HEIST = "tense underscore for a heist scene"


@pytest.fixture
def page(site):
    """With the jazz list on it."""
    return answered(site.start().visitor(permissions=["clipboard-read", "clipboard-write"]))


def test_a_chip_is_edited_and_removed_with_the_keyboard_and_no_model(site, page):
    page.locator("#limit-budget > [popovertarget]").press("Enter")
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type("900\n")
    expect(titles(page)).to_have_text(found(site, JAZZ.changed(budget=900)))
    expect(page.locator(":popover-open")).to_have_count(0)

    page.get_by_label("Remove “100–140 BPM”").press("Enter")

    expect(titles(page)).to_have_text(found(site, Filters(styles=["Jazz"], budget=900)))
    expect(chips(page)).to_have_text(["Jazz", "¥900 a year in all"])
    expect(page.locator(".limits :focus")).to_have_count(1)
    assert len(site.model.requests) == 2


def test_the_form_changes_a_limit_and_clears_them_all(site, page):
    open_panel(page, "refine")
    form = page.locator("#refine")
    expect(form.locator("[name=bpm_min]")).to_have_value("100")

    form.locator("[name=budget]").fill("900")
    page.keyboard.press("Tab")
    cheaper = found(site, JAZZ.changed(budget=900))
    expect(titles(page)).to_have_text(cheaper)
    expect(page.locator("#plot circle.chosen")).to_have_count(len(cheaper))

    form.get_by_role("button", name="Clear").click()
    expect(chips(page)).to_have_count(0)
    expect(form.locator("[name=budget]")).to_have_value("")
    assert len(site.model.requests) == 2


def test_a_name_is_added_only_once_it_is_entered(site):
    with_model(site, Halting())  # The form does not wait for it.
    page = site.visitor()
    ask(page, "Jazz")
    open_panel(page, "refine")

    page.locator("#add-styles").press("ArrowDown")
    page.keyboard.type("Funk\n")
    expect(chips(page)).to_have_text(["Jazz or Funk"])
    expect(page.locator("#add-styles")).to_have_value("")
    page.locator("#styles-Jazz").click()
    page.locator("#add-instruments").press_sequentially("piano\n")

    expect(titles(page)).to_have_text(found(site, Filters(style="Funk", instruments=["Piano"])))


def test_a_number_out_of_range_is_refused_in_the_pages_words(site, page):
    open_panel(page, "refine")
    page.get_by_text("More limits").click()
    minutes = page.locator("#refine [name=total_minutes]")
    minutes.fill("0")
    assert minutes.evaluate("field => field.validity.rangeUnderflow")

    page.locator("#refine").evaluate("form => { form.noValidate = true; form.requestSubmit() }")

    expect(page.locator("#notice")).to_contain_text("give a number from 0.1 to 1,440")
    expect(titles(page)).to_have_text(found(site))


def test_on_a_phone_a_search_brings_its_results_into_view(site):
    page = site.start().visitor(width=360, height=640)
    open_panel(page, "refine")

    page.locator("#refine [name=bpm_min]").fill("120")
    page.get_by_role("button", name="Search", exact=True).click()

    expect(titles(page).first).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_swap_changes_one_row_and_more_changes_all(site, page):
    before = found(site)

    page.get_by_label(f"Swap {before[1]} for another").click()
    expect(titles(page).nth(1)).not_to_have_text(before[1])
    after = titles(page).all_inner_texts()
    assert [after[0], *after[2:]] == [before[0], *before[2:]]

    page.get_by_role("button", name="More", exact=True).click()
    expect(titles(page).first).not_to_have_text(before[0])
    assert not set(titles(page).all_inner_texts()) & {*before, *after}


@pytest.mark.parametrize(
    ("text", "limits"),
    [
        ("Reggae, at least 220 BPM", {"style": "Reggae", "bpm_min": 220}),
        ("Dubstep", {"style": "Dubstep"}),
    ],
)
def test_when_nothing_fits_one_click_gives_the_nearest(site, text, limits):
    page = answered(site.start(both_sides(calls(**limits))).visitor(), text)
    expect(titles(page)).to_have_count(0)
    suggestion = site.app.catalog.search(Filters(**limits)).suggestions[0]

    page.locator(".suggestions button").first.click()

    expect(titles(page)).to_have_text(found(site, suggestion.filters))


def test_rows_say_why_and_the_description_is_a_chip(site):
    page = answered(site.start(both_sides(calls())).visitor(), HEIST)
    expect(page.locator("#rows .why").first).to_contain_text("Suspenseful")

    page.get_by_role("button", name="中文").click()
    expect(page.locator("#rows .why").first).to_contain_text("悬")

    expect(page.locator("#limit-about")).to_contain_text("heist")
    page.locator("#limit-about .drop").click()
    expect(page.locator("#rows .why")).to_have_count(0)


def test_more_like_this_is_a_chip_that_can_be_removed(site, page):
    liked = found(site)[1]

    page.get_by_label(f"More like {liked}").click()
    expect(page.locator("#limit-like")).to_contain_text(liked)
    assert liked not in titles(page).all_inner_texts()

    page.locator("#limit-like .drop").click()
    expect(titles(page)).to_have_text(found(site))


def test_a_row_opens_to_its_licence_and_a_credit_to_copy(site, page):
    track = site.app.catalog.search(JAZZ).tracks[0]

    titles(page).first.click()
    page.get_by_role("button", name="Copy").click()

    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == track.credit
    for said in ("CC BY 4.0: free to use", track.moods[0], track.instruments[0]):
        expect(page.locator("#rows [open]")).to_contain_text(said)


def test_only_the_bundled_catalog_is_called_free(site):
    page = site.start(both_sides(calls(style="Jazz"))).visitor()
    upload(page, "title,style,sample price\nSalt Air,Jazz,120\n")
    expect(page.locator("#tab-catalog")).to_contain_text("Salt Air")
    open_tab(page, "ask")

    answered(page, "Jazz")

    expect(page.locator(".particulars")).to_contain_text("Not stated in this catalog")
    expect(page.locator("#sealed")).not_to_contain_text("free")


def test_a_double_click_removes_one_track_and_undo_puts_it_back(site, page):
    listed = found(site)
    page.get_by_role("button", name="Add all").click()
    open_panel(page, "shortlist")

    page.locator("#shortlist").get_by_label(f"Remove {listed[1]}").dblclick(delay=150)
    expect(titles(page, "#shortlist")).to_have_text([listed[0], *listed[2:]])

    page.get_by_label(f"Put {listed[1]} back").click()
    expect(titles(page, "#shortlist")).to_have_text(listed)


def test_the_limits_and_the_shortlist_outlast_a_restart(site, page):
    first = found(site)[0]
    page.get_by_label(f"Add {first} to the shortlist").click()
    open_panel(page, "shortlist")
    expect(titles(page, "#shortlist")).to_have_text([first])

    site.start()
    page.reload()

    expect(titles(page)).to_have_text(found(site))
    expect(titles(page, "#shortlist")).to_have_text([first])


def serve_silence(route):
    """Twenty seconds of sound, with the ranges that a browser needs to seek in one."""
    file = io.BytesIO()
    with wave.open(file, "wb") as sound:
        sound.setparams((1, 1, 8000, 0, "NONE", ""))
        sound.writeframes(b"\x80" * 8000 * 20)
    route.fulfill(
        body=file.getvalue(), content_type="audio/wav", headers={"Accept-Ranges": "bytes"}
    )


def test_the_player_seeks_skips_and_goes_on_by_itself(site, page):
    page.route("**/*.mp3", serve_silence)
    listed, player = found(site), page.locator("#player")
    expect(player).to_be_hidden()

    page.get_by_label(f"Play or pause {listed[0]}").click()
    expect(player.locator("time")).to_contain_text("/ 0:20")
    player.get_by_label("Play or pause").click()
    player.get_by_role("slider").fill("12")
    expect(player.locator("time")).to_have_text("0:12 / 0:20")

    page.get_by_role("button", name="Add all").click()  # A drawing leaves the player as it is.
    expect(page.locator("#rows .kept")).to_have_count(5)
    expect(player.locator("time")).to_have_text("0:12 / 0:20")

    player.get_by_label("Next track").click()
    expect(page.get_by_label(f"Play or pause {listed[1]}")).to_have_attribute(
        "data-state", "playing"
    )
    player.get_by_role("slider").press("End")
    expect(player.locator("b")).to_have_text(listed[2])

    player.get_by_label("Close the player").click()
    expect(player).to_be_hidden()


def test_audio_is_fetched_only_when_played_and_says_when_it_cannot_be(site, page):
    assert site.outside == []

    page.locator("#rows .play").first.click()

    expect(page.get_by_text("The audio cannot be reached")).to_be_visible()
    assert set(site.outside) == {site.app.catalog.search(JAZZ).tracks[0].audio_url}

"""A visit outlives a reload, a cut in the network and, as far as it can, a restart of the app."""

import json
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.scripted import ScriptedModel, calls
from tests.web.driving import REQUEST, ask, both_sides, free_port, open_tab, upload
from tests.web.network import Network
from tests.web.staging import every_arm

SHANTIES = """title,artist,genre,bpm,price
Haul the Kettle,The Salt Biscuits,Sea Shanty,96,$40
Barnacle Waltz,The Salt Biscuits,Sea Shanty,120,$25
"""
SCRIPT = both_sides(calls(style="Sea Shanty"))
# As the first release wrote it.
RELEASED_STORAGE = {
    "language": "zh",
    "shortlists": {
        "incompetech.csv": [["KM-c20949", "Jazz Brunch"], ["KM-0851af", "Spy Glass"]],
        "shanties.csv": [["2", "Barnacle Waltz"]],
    },
}


@pytest.fixture
def network(site):
    """The app is running, and visitors reach it through this."""
    with closing(Network(site.start(SCRIPT).url)) as network:
        site.url = network.url
        yield network


def answered(page, requests=1):
    expect(page.locator("#thread ol li")).to_have_count(requests)
    expect(page.locator("#stop")).to_be_hidden()


def use_shanties(page):
    upload(page, SHANTIES)
    expect(page.locator("#catalog-title h2")).to_have_text("shanties.csv")
    open_tab(page, "ask")


def work(page):
    """Upload a catalog, ask, and shortlist both its tracks."""
    use_shanties(page)
    ask(page, "Sea Shanty")
    answered(page)
    for left in (1, 0):
        page.locator("#sealed [data-do='shortlist.add']").first.click()
        expect(page.locator("#sealed [data-do='shortlist.add']")).to_have_count(left)


def shortlist(page):
    page.locator("[data-panel=shortlist]").click()
    return page.locator("#shortlist .tracks > li")


def test_a_reload_loses_nothing(site):
    with ScriptedModel(SCRIPT).served() as base_url:
        page = site.start(models=[{"base_url": base_url, "model": "second"}]).visitor()
        page.get_by_label("Model", exact=True).select_option(label="second")
        work(page)
        page.locator("#request [name=text]").fill("half a thou")

        page.reload()

        expect(page.locator("#sealed")).to_contain_text("Haul the Kettle")
        expect(page.locator("#thread ol li")).to_have_text(["Sea Shanty"])
        expect(page.get_by_label("Model", exact=True)).to_have_value("1")
        expect(shortlist(page)).to_have_count(2)
        expect(page.locator("#request [name=text]")).to_have_value("half a thou")
        expect(page.locator("#notice")).to_be_hidden()


def test_half_typed_text_outlasts_a_look_at_another_tab(site):
    page = site.start().visitor()
    page.locator("#request [name=text]").fill("Jazz for a")
    open_tab(page, "ladder")
    expect(page.locator("#request [name=text]")).to_be_empty()
    open_tab(page, "paste")
    page.locator("textarea").fill("1. Rope and Ladder")

    open_tab(page, "ask")
    expect(page.locator("#request [name=text]")).to_have_value("Jazz for a")
    open_tab(page, "paste")
    expect(page.locator("textarea")).to_have_value("1. Rope and Ladder")


def test_a_new_tab_takes_up_the_visit_of_a_closed_one_but_not_of_an_open_one(site):
    first = site.start().visitor()
    ask(first)
    answered(first)

    beside = first.context.new_page()
    beside.goto(site.url)
    ask(beside, "funk")
    expect(beside.locator("#thread ol li")).to_have_text(["funk"])
    beside.close()
    first.wait_for_function("async () => (await navigator.locks.query()).held.length === 1")
    again = first.context.new_page()
    again.goto(site.url)

    expect(again.locator("#thread ol li")).to_have_text(["funk"])


def test_a_request_made_during_a_cut_is_answered_after_it(site, network):
    page = site.visitor()
    work(page)
    asked = len(site.model.requests)

    network.cut()
    ask(page, "Sea Shanty again")
    expect(page.locator("#offline")).to_be_visible()
    page.keyboard.press("Enter")  # As anyone would.
    network.mend()

    answered(page, requests=2)
    expect(page.locator("#offline")).to_be_hidden()
    expect(page.locator("#sealed")).to_contain_text("Haul the Kettle")
    expect(shortlist(page)).to_have_count(2)
    assert len(site.model.requests) == 2 * asked


@pytest.mark.parametrize("reloads", [False, True])
def test_a_request_whose_reply_was_lost_is_not_done_twice(site, network, reloads):
    page = site.visitor()

    network.fatal = b"ask.send"
    ask(page)
    expect(page.locator("#offline")).to_be_visible()
    network.mend()
    if reloads:
        page.reload()

    expect(page.locator("#truetrack")).not_to_have_attribute("data-pending", "")
    answered(page)
    assert len(site.model.requests) == 2  # One for each side.


def test_an_upload_made_during_a_cut_arrives(site, network):
    page = site.visitor()
    open_tab(page, "catalog")

    network.cut()
    file = {"name": "船歌.csv", "mimeType": "text/csv", "buffer": SHANTIES.encode()}
    page.locator("input[type=file]").set_input_files(file)
    expect(page.locator("#offline")).to_be_visible()
    network.mend()

    expect(page.locator("#catalog-title h2")).to_have_text("船歌.csv")


def test_the_page_says_at_once_when_the_browser_goes_offline(site):
    page = site.start().visitor()

    page.context.set_offline(True)
    expect(page.locator("#offline")).to_be_visible()
    page.context.set_offline(False)

    expect(page.locator("#offline")).to_be_hidden()


def test_a_page_with_nothing_to_send_notices_a_cut(site, network):
    page = site.visitor()
    page.clock.install()
    page.reload()
    page.locator("#masthead").wait_for()

    network.cut()
    page.clock.fast_forward(10_000)

    expect(page.locator("#offline")).to_be_visible()


def test_after_a_restart_the_limits_are_back_and_the_next_request_follows_them_up(site):
    port = free_port()  # A server of its own, which really stops.
    page = site.start(port=port).visitor()
    ask(page, REQUEST)
    answered(page)

    site.start(both_sides(calls(style="Funk")), port=port)
    ask(page, "same but funk")

    expect(page.locator("#thread ol li")).to_have_text(["same but funk"])
    expect(page.locator("#notice")).to_contain_text("earlier answers are not")
    expect(page.locator("#sealed .limits")).to_contain_text("Funk")
    expect(page.locator("#sealed .total")).to_contain_text("¥3,000")


def test_a_presentation_keeps_its_step_through_a_reload_and_a_restart(site):
    page = site.start(every_arm()).visitor()
    open_tab(page, "present")
    step = page.locator("#tab-present li:has([aria-current=step])")
    third = page.locator("#tab-present li:nth-child(3) > [aria-current=step]")
    for _ in range(3):
        page.keyboard.press("PageDown")
        step.wait_for()
    expect(third).to_be_visible()

    page.reload()
    expect(third).to_be_visible()
    site.start(every_arm())
    page.reload()

    expect(third).to_be_visible()


def test_after_a_restart_nothing_is_answered_until_the_lost_upload_is_dealt_with(site):
    page = site.start(SCRIPT).visitor()
    work(page)

    site.start(SCRIPT)
    ask(page, "something slower")
    expect(page.locator("#lost")).to_contain_text("shanties.csv is gone")
    expect(page.locator("#notice")).to_contain_text("Not answered")
    expect(page.locator("#request [name=text]")).to_have_value("something slower")
    assert site.model.requests == []

    use_shanties(page)
    expect(page.locator("#lost")).to_be_hidden()
    expect(page.locator("#sealed .limits")).to_contain_text("Sea Shanty")
    expect(shortlist(page)).to_have_count(2)


def test_a_lost_upload_can_be_given_up(site):
    page = site.start().visitor()
    use_shanties(page)

    site.start()
    page.reload()
    page.get_by_role("button", name="instead").click()
    ask(page)

    expect(page.locator("#sealed .tracks")).to_contain_text("Kevin MacLeod")


def test_the_storage_of_the_first_release_opens_whole(site):
    stored = [{"name": "truetrack", "value": json.dumps(RELEASED_STORAGE)}]
    origin = {"origin": site.start().url.rstrip("/"), "localStorage": stored}

    page = site.visitor(storage_state={"cookies": [], "origins": [origin]})

    expect(page.locator("#send")).to_have_text("提问")
    expect(shortlist(page)).to_contain_text(["Jazz Brunch", "Spy Glass"])
    page.reload()
    use_shanties(page)
    expect(shortlist(page)).to_contain_text(["Barnacle Waltz"])

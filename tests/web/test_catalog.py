"""A visitor brings their own catalog."""

import tempfile
import time

import pytest
from playwright.sync_api import expect

from tests.scripted import calls
from tests.web.driving import ask, both_sides, open_tab, upload

SHANTIES = """title,artist,genre,bpm,price
Haul the Kettle,The Salt Biscuits,Sea Shanty,96,$40
Barnacle Waltz,The Salt Biscuits,Sea Shanty,fast,$25
"""


def catalog_name(page):
    return page.locator("#catalog-title h2")


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    """Where the app keeps what it is sent."""
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    return tmp_path


def test_an_upload_answers_its_visitor_while_another_keeps_the_bundled_catalog(site):
    site.start(both_sides(calls(style="Sea Shanty")))
    owner, stranger = site.visitor(), site.visitor()

    upload(owner, SHANTIES)
    expect(catalog_name(owner)).to_have_text("shanties.csv")
    expect(owner.locator(".problems")).to_contain_text("Line 3")
    open_tab(owner, "ask")
    expect(owner.locator("#thread .chip").first).to_contain_text("Sea Shanty")
    for page in (owner, stranger):
        ask(page, "Sea Shanty")

    expect(owner.locator("#sealed")).to_contain_text("Haul the Kettle")
    expect(owner.locator("#sealed .total")).to_contain_text("$65")
    expect(stranger.locator("#sealed")).to_contain_text("no style")
    open_tab(stranger, "catalog")
    expect(catalog_name(stranger)).to_have_text(site.app.catalog.name)


def test_a_failed_import_keeps_the_catalog_until_its_columns_are_mapped(site):
    page = site.start().visitor()
    upload(page, SHANTIES)
    expect(catalog_name(page)).to_have_text("shanties.csv")

    upload(page, "ditty,bpm\nRope and Ladder,88\n", "odd.csv")
    expect(page.locator("#import-failure")).to_contain_text("Choose it under Title below")
    expect(page.locator("#import-failure")).not_to_contain_text("--column")
    expect(page.locator("#browser")).to_contain_text("Haul the Kettle")

    page.locator("select[name=title]").select_option("ditty")
    page.get_by_role("button", name="Read again").click()
    expect(page.locator("#browser tbody td")).to_contain_text(["Rope and Ladder", "88"])


def test_a_file_past_the_limit_is_refused_before_it_is_sent(site, monkeypatch):
    monkeypatch.setattr("truetrack.web.server.MAX_UPLOAD_BYTES", 100)
    page = site.start().visitor()

    upload(page, SHANTIES)

    said = page.locator("input[type=file]").evaluate("input => input.validationMessage")
    assert "over 100 Bytes" in said
    expect(catalog_name(page)).to_have_text(site.app.catalog.name)


def test_the_currency_can_be_named(site):
    page = site.start().visitor()
    upload(page, "title,price\nRope and Ladder,12\n")

    page.locator("[name=prices_in]").select_option("EUR")
    page.get_by_role("button", name="Read again").click()

    expect(page.locator("#browser")).to_contain_text("€12")


def test_an_upload_has_no_address_and_goes_when_its_visitor_does(site, temporary):
    site.start()
    page, stranger = site.visitor(), site.visitor()
    upload(page, SHANTIES)
    expect(catalog_name(page)).to_have_text("shanties.csv")
    [file] = temporary.rglob("shanties.csv")
    assert stranger.request.get(f"{site.url}gradio_api/file={file}").status == 404

    page.close()

    for _ in range(300):
        if not (left := [*temporary.rglob("*.csv"), *temporary.rglob("*.duckdb")]):
            break
        time.sleep(0.05)
    assert left == []


def test_cells_and_headers_stay_text(site):
    hostile = "<img src=x onerror=window.ran=1>"
    page = site.start(both_sides(calls())).visitor()

    upload(page, f"title,genre,bpm,{hostile}\n{hostile},{hostile},{hostile},x\n", f"{hostile}.csv")
    expect(page.locator("#browser")).to_contain_text(hostile)
    assert page.locator("#truetrack img").count() == 0
    open_tab(page, "ask")
    ask(page, "anything")

    expect(page.locator("#sealed .tracks")).to_contain_text(hostile)
    assert page.locator("#truetrack img").count() == 0
    assert page.evaluate("window.ran") is None


def test_the_table_is_searchable_and_the_template_can_be_uploaded(site):
    page = site.start().visitor()
    open_tab(page, "catalog")
    page.get_by_role("searchbox").fill("monkeys spinning")
    page.keyboard.press("Enter")
    expect(page.locator("#browser tbody b")).to_have_text(["Monkeys Spinning Monkeys"])

    with page.expect_download() as download:
        page.get_by_role("button", name="Template").click()
    upload(page, download.value.path().read_text("utf-8"), "mine.csv")

    expect(catalog_name(page)).to_have_text("mine.csv")

"""A visitor brings their own catalog."""

from playwright.sync_api import expect

from tests.scripted import calls
from tests.web.driving import ask, both_sides, open_tab, upload

SHANTIES = """title,artist,genre,bpm,price
Haul the Kettle,The Salt Biscuits,Sea Shanty,96,$40
Barnacle Waltz,The Salt Biscuits,Sea Shanty,fast,$25
"""


def catalog_name(page):
    return page.locator("#catalog-title h2")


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
    monkeypatch.setattr("truetrack.web.limits.MAX_UPLOAD_BYTES", 100)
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


def test_a_failure_leaves_the_report_and_can_be_dismissed(site):
    page = site.start().visitor()
    upload(page, SHANTIES)
    expect(catalog_name(page)).to_have_text("shanties.csv")

    upload(page, "PAR1 cut short", "broken.parquet")
    expect(page.locator("#import-failure")).to_contain_text("broken.parquet could not be read")
    expect(page.locator("#import-failure")).not_to_contain_text("/")
    expect(page.locator("#import-report")).to_contain_text("Line 3")
    page.get_by_role("button", name="Dismiss").click()
    expect(page.locator("#import-failure")).to_have_count(0)

    page.locator("select[name=price]").select_option("")
    page.get_by_role("button", name="Read again").click()
    expect(page.locator(".guesses")).to_contain_text("Columns not used: price.")


def test_a_guessed_encoding_is_shown_and_can_be_changed(site):
    page = site.start().visitor()
    open_tab(page, "catalog")
    content = "歌名,时长\n雾中的灯塔,3:45\n夏天的最后一班车,很长\n".encode() + b"Caf\xe9,1:00\n"
    file = {"name": "ours.csv", "mimeType": "text/csv", "buffer": content}
    page.locator("input[type=file]").set_input_files(file)

    page.locator("[name=encoding]").select_option("UTF-8")
    page.get_by_role("button", name="Read again").click()

    expect(page.locator("#browser tbody b").first).to_have_text("雾中的灯塔")
    expect(page.locator(".problems")).to_contain_text('Length "很长" could not be read')


def test_a_file_with_no_header_is_mapped_by_number(site):
    page = site.start().visitor()
    upload(page, "Rope and Ladder,88\nHaul the Kettle,96\n")

    page.locator("select[name=title]").select_option(label="1 · Rope and Ladder")
    page.get_by_role("button", name="Read again").click()
    expect(page.locator("#browser tbody b")).to_have_text(["Rope and Ladder", "Haul the Kettle"])
    expect(page.locator(".guesses")).to_contain_text("No row was taken for a header")


def test_only_the_bundled_tracks_are_called_free(site):
    page = site.start().visitor()
    open_tab(page, "catalog")
    expect(page.locator("#overview")).to_contain_text("CC BY")

    upload(page, "title,sample price\nRope and Ladder,12\n")
    expect(catalog_name(page)).to_have_text("shanties.csv")
    expect(page.locator("#overview")).to_contain_text("sample prices")
    expect(page.locator("#overview")).not_to_contain_text("CC BY")


def test_the_table_turns_pages_and_sorts(site):
    page = site.start().visitor()
    upload(page, "title,bpm\n" + "".join(f"Tide {n},{60 + n}\n" for n in range(70)))
    expect(page.locator("#browser header")).to_contain_text("1–50 of 70")
    first = page.locator("#browser tbody b").first

    page.get_by_role("button", name="Next").click()
    expect(first).to_have_text("Tide 50")
    for order in "ascending", "descending":
        page.get_by_role("button", name="BPM").click()
        expect(page.locator(f"th[aria-sort={order}]")).to_have_text("BPM")
    expect(first).to_have_text("Tide 69")


def test_cells_and_headers_stay_text(site):
    hostile = "<img src=x onerror=window.ran=1>"
    page = site.start(both_sides(calls())).visitor()

    upload(page, f"title,genre,bpm,{hostile}\n{hostile},{hostile},{hostile},x\n", f"{hostile}.csv")
    expect(page.locator("#browser")).to_contain_text(hostile)
    assert page.locator("#truetrack img").count() == 0
    open_tab(page, "ask")
    ask(page, "5 tracks")

    expect(page.locator("#sealed .tracks")).to_contain_text(hostile)
    assert page.locator("#truetrack img").count() == 0
    assert page.evaluate("window.ran") is None


def test_the_table_is_searchable_and_the_template_can_be_uploaded(site):
    page = site.start().visitor()
    open_tab(page, "catalog")
    page.get_by_role("searchbox").fill("spinning macleod monk")
    expect(page.locator("#browser tbody b")).to_have_text(["Monkeys Spinning Monkeys"])

    with page.expect_download() as download:
        page.get_by_role("button", name="Template").click()
    upload(page, download.value.path().read_text("utf-8"), "mine.csv")

    expect(catalog_name(page)).to_have_text("mine.csv")

"""Handouts, opened from disk as a reader would."""

import datetime
import io

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from agent.music.visit import Visit
from catalog_data import open_catalog
from tests.scripted import calls, says
from tests.web.driving import ask, both_sides
from tests.web.staging import REAL, ROCK, TOO_SLOW, every_arm, make_evaluation, with_model
from truetrack.contrast.arms import ARMS, answer
from truetrack.contrast.evaluation import ROWS
from truetrack.views.handout import conversation_handout, evaluation_handout

HOSTILE = '</style></title><img src="x" onerror="window.ran=1"><script>window.ran=1</script>'


@pytest.fixture
def opened(browser, tmp_path):
    """Opens HTML as a file, offline. Afterwards, nothing else may have been asked for."""
    path, asked = tmp_path / "index.html", []
    context = browser.new_context(offline=True)
    context.on("request", lambda request: asked.append(request.url))

    def open_html(html):
        path.write_text(html, encoding="utf-8")
        page = context.new_page()
        page.goto(path.as_uri())
        return page

    yield open_html
    context.close()
    assert set(asked) == {path.as_uri()}


def answers(script, text, catalog, arms=("sealed", "v1")):
    async def each(model):
        return [await answer(arm, text, Visit(catalog), model) for arm in arms]

    return with_model(script, each)


def test_only_the_bundled_catalog_is_called_free(tmp_path):
    (path := tmp_path / "mine.csv").write_text("title,sample price\nRope and Ladder,12\n")

    own, bundled = (conversation_handout([], open_catalog(file), "en") for file in (path, None))

    assert "sample prices" in own and "free to use" not in own
    assert "free to use" in bundled


@pytest.mark.parametrize(("language", "sample"), [("en", "sample prices"), ("zh", "示例价格")])
def test_a_conversation_names_its_model_date_prices_and_credits(opened, language, sample):
    catalog = open_catalog()
    page = opened(conversation_handout([answers(every_arm(), ROCK, catalog)], catalog, language))

    expect(page.locator(".handout > header")).to_contain_text("taped")
    expect(page.locator(".handout > header")).to_contain_text(datetime.date.today().isoformat())
    expect(page.locator(".card.sealed")).to_contain_text(REAL.title)
    expect(page.locator("mark.not_in_catalog")).to_contain_text("Velvet Umbrella Stomp")
    expect(page.locator("#sample-prices")).to_contain_text(sample)
    expect(page.locator("#credits")).to_contain_text(REAL.credit)
    expect(page.locator("button, .recorded")).to_have_count(0)


def test_a_recorded_answer_says_so_on_paper_too(opened):
    catalog = open_catalog()
    given = answers(every_arm(), ROCK, catalog)[0].model_copy(update={"recorded": "2026-03-04"})
    page = opened(conversation_handout([[given]], catalog, "en"))
    page.emulate_media(media="print", color_scheme="dark")

    expect(page.get_by_text("Recorded 2026-03-04 · taped")).to_be_visible()
    expect(page.locator(".card")).to_have_css("background-color", "rgb(255, 255, 255)")


@pytest.mark.parametrize("songs", [1, 5, 60])
def test_a_printed_ladder_has_answers_on_its_first_page(opened, songs):
    catalog = open_catalog()
    long = "\n".join(f'{n}. "Velvet Stomp {n}" by Tin Owls\n   - Bright.' for n in range(songs))
    given = answers(every_arm(free=long), ROCK, catalog, ARMS)

    printed = opened(conversation_handout([given], catalog, "en")).pdf(format="A4")

    assert "Velvet Stomp" in PdfReader(io.BytesIO(printed)).pages[0].extract_text()


def test_hostile_text_from_a_request_a_model_or_a_catalog_stays_text(opened, tmp_path):
    cell = '"{}"'.format(HOSTILE.replace('"', '""'))
    (tmp_path / "own.csv").write_text(f"title,artist,credit\n{cell},{cell},{cell}\n", "utf-8")
    catalog = open_catalog(tmp_path / "own.csv", private=True)
    given = answers(both_sides(calls(), says(HOSTILE)), f"some music {HOSTILE}", catalog)
    page = opened(conversation_handout([given], catalog, "en"))

    for place in (".asked", ".written", ".tracks", "#credits"):
        expect(page.locator(place)).to_contain_text(HOSTILE)
    expect(page.locator("img, script, #sample-prices")).to_have_count(0)
    catalog.close()


@pytest.mark.parametrize(("language", "small"), [("en", "is a small model"), ("zh", "是小模型")])
def test_an_evaluation_holds_its_figures_and_every_transcript(opened, tmp_path, language, small):
    report = make_evaluation(tmp_path / "run", every_arm(free=HOSTILE))
    page = opened(evaluation_handout([report], language, open_catalog()))

    expect(page.locator("#caveat")).to_contain_text(f"taped {small}")
    expect(page.locator(".figures tr.sealed td").first).to_have_text("100%34–100%")
    expect(page.locator(".transcripts details.card > details")).to_have_count(2 * len(ROWS))
    expect(page.locator(".written").first).to_have_text(HOSTILE)
    expect(page.locator("#credits")).to_contain_text(TOO_SLOW.credit)
    expect(page.locator("img, script, button")).to_have_count(0)


def test_a_large_model_is_not_called_small(tmp_path):
    report = make_evaluation(tmp_path).model_copy(update={"small": False})

    html = evaluation_handout([report], "en", open_catalog())

    assert "hold for taped alone" in html and "is a small model" not in html


def test_the_page_saves_the_conversation(site, opened):
    page = site.start(every_arm()).visitor()
    ask(page, ROCK)
    page.locator("#other-verdict").wait_for()
    with page.expect_download() as download:
        page.locator("[data-do='handout.conversation']").click()

    handout = opened(download.value.path().read_text("utf-8"))

    expect(handout.locator(".asked")).to_have_text(ROCK)
    expect(handout.locator(".card h2")).to_have_text(["Sealed", "No rules"])

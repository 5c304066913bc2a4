import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect

from catalog_data import open_catalog
from tests.web.driving import open_tab
from truetrack.contrast.auditor import audit
from truetrack.views.marks import Mark, marked

REAL = '"Spy Glass" by Kevin MacLeod'


def paste(site, text):
    page = site.start().visitor()
    open_tab(page, "paste")
    page.locator("[name=text]").fill(text)
    page.locator("#check").click()
    return page


def test_a_pasted_answer_is_rendered_safely_with_its_marks_and_reasons(site):
    page = paste(
        site,
        f"### Picks\n<img src=x> ![a](http://x.invalid/a.png)\n\n1. **{REAL}**\n"
        "2. [Hard Boiled](http://x.invalid) - Tin Owls\n3. that slow one about rain",
    )

    expect(page.locator(".marked li strong mark.ok")).to_have_text("Spy Glass")
    expect(page.locator(".marked mark.not_in_catalog")).to_have_text("Hard Boiled")
    expect(page.locator(".verdict.not_in_catalog")).to_contain_text("is by Kevin MacLeod")
    expect(page.locator(".marked")).to_contain_text("<img src=x>")
    expect(page.locator(".marked :is(a, img)")).to_have_count(0)
    expect(page.locator(".marked li").last).to_contain_text("not checked")
    expect(page.locator("#audit .score")).to_contain_text("1 line not checked")
    expect(page.locator("#audit .score .ok")).to_have_count(0)

    page.locator("[name=request]").fill("at least 150 BPM")
    page.locator("#check").click()
    expect(page.locator("mark.breaks_limit")).to_have_text("Spy Glass")


def test_an_overlong_paste_is_refused_and_kept(site):
    page = paste(site, "la " * 7000)

    expect(page.locator("#notice")).to_contain_text("20,000 characters at most")
    expect(page.locator("[name=text]")).to_have_value("la " * 7000)


@pytest.fixture(scope="module")
def catalog():
    return open_catalog()


def test_a_song_named_again_is_marked_as_a_repeat(catalog):
    text = f"1. {REAL}\n2. {REAL}"
    kinds = [piece.kind for piece in marked(text, audit(text, catalog)) if isinstance(piece, Mark)]
    assert kinds == ["title", "end", "verdict", "repeat", "end", "again"]


FRAGMENTS = [REAL, "<script>", "[a](javascript:x)", "![b](c)", "<http://d>", "&#xFDD0;", "\ufdd0"]


@given(st.lists(st.sampled_from([*FRAGMENTS, *"\n*`|> ", "1. ", "# "]), max_size=20).map("".join))
def test_no_text_can_add_a_tag_of_its_own(catalog, text):
    html = "".join(p for p in marked(text, audit(text, catalog)) if isinstance(p, str))
    assert not re.search(r"<(?:script|a|img)\b", html)

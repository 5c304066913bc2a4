"""The parts of the page that need no browser."""

import re
from importlib.resources import files
from string import Formatter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.music.visit import Visit
from catalog_data import Filters, open_catalog
from catalog_data.money import format_money
from truetrack.contrast.auditor import Audit, Claim
from truetrack.views.marks import marked
from truetrack.views.plot import Axis
from truetrack.views.total import without_total
from truetrack.views.translate import WORDS
from truetrack.web.actions import ACTIONS
from truetrack.web.errors import Refusal
from truetrack.web.limits import RateLimits

TEMPLATES = "".join(
    file.read_text("utf-8") for file in (files("truetrack.views") / "templates").iterdir()
)


def blanks(phrase):
    return {name for _, name, _, _ in Formatter().parse(phrase) if name}


def test_every_phrase_has_both_languages_with_the_same_blanks():
    assert [
        key for key, said in WORDS.phrases.items() if blanks(said["en"]) != blanks(said["zh"])
    ] == []


def test_templates_name_only_phrases_and_actions_that_exist():
    assert (
        set(re.findall(r"""\bt\(["'](\w+\.\w+)["'][,) ](?!~)""", TEMPLATES)) - set(WORDS.phrases)
        == set()
    )
    assert set(re.findall(r'data-do="(\w+\.\w+)"', TEMPLATES)) - set(ACTIONS) == set()


@given(st.text("ab“”\n", max_size=12), st.lists(st.tuples(st.integers(0, 12), st.integers(1, 4))))
def test_marking_keeps_the_text_and_loses_no_claim(text, places):
    spans = [(at, at + size) if at + size <= len(text) else None for at, size in places]
    claims = [Claim(title="T", verdict="ok", reason="", span=span) for span in spans]

    pieces = marked(text, Audit(claims=claims))

    assert "".join(piece.text + piece.rest for piece in pieces).replace("\nT", "") == text
    assert sum(piece.claim is not None and not piece.again for piece in pieces) == len(claims)


def test_a_song_named_again_is_marked_as_a_repeat():
    text = "1. 《雨》 - 180\n2. 《雨》 - 190\n下雨天"
    claim = Claim(title="雨", verdict="not_in_catalog", reason="", span=(4, 5))

    pieces = marked(text, Audit(claims=[claim]))

    titles = [(piece.text, piece.rest, piece.again) for piece in pieces if piece.claim]
    assert titles == [("《雨》", " - 180", False), ("《雨》", " - 190", True)]


@given(st.lists(st.integers(0, 10**9).map(lambda cents: cents / 100), min_size=1))
def test_an_axis_covers_its_values_with_a_few_ticks(values):
    ticks = Axis.over(values).ticks

    assert ticks[0] <= min(values) + 1e-6 and max(values) - 1e-6 <= ticks[-1]
    assert 2 <= len(set(ticks)) == len(ticks) <= 9


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("budget", [None, 9000])
def test_beside_the_meter_an_answer_keeps_all_but_its_total(language, budget):
    filters = Filters(styles=["Reggae"], budget=budget, count=200)
    answer = Visit(open_catalog()).search(filters, language)
    sentences = re.findall(r" ?[^.。]+[.。]", answer.text)
    total = format_money(answer.total_price, "CNY")
    others = [sentence for sentence in sentences if total not in sentence]

    assert len(others) == len(sentences) - 1 > 1
    assert without_total(answer) == "".join(others)


def test_one_visitor_waits_out_the_minute_and_everyone_the_hour():
    now = 0
    limits = RateLimits(each=2, total=4, clock=lambda: now)
    limits.spend("a")
    limits.spend("a")
    now = 45
    with pytest.raises(Refusal) as refusal:
        limits.spend("a")
    assert "in 15 s" in refusal.value.worded("en")

    limits.spend("b")
    now = 60
    limits.spend("a")
    with pytest.raises(Refusal) as refusal:
        limits.spend("c")
    assert "in 59 min" in refusal.value.worded("en")

    now = 3600
    limits.spend("c")

"""The request reader, and the answers that it gives alone. The cases are model-labelled."""

import json
import re
from contextlib import ExitStack, closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.music.menu import readers_call
from agent.music.reader import read
from agent.music.reader.lexicon import cue_table
from agent.music.recommend import first_reading, stated_limits
from agent.music.tools import registry
from agent.music.visit import Visit
from benchmarks.understanding import agrees
from catalog_data import Filters, open_catalog
from tests.music.conftest import HERE

CASES = [
    pytest.param(json.loads(line), id=f"{name}-{number}")
    for name in ("requests", "conversations")
    for number, line in enumerate((HERE / f"{name}.jsonl").read_text("utf-8").splitlines(), 1)
]


@pytest.fixture(scope="module")
def catalogs(catalog):
    with ExitStack() as stack:
        own = {
            name: stack.enter_context(closing(open_catalog(HERE / f"{name}.csv", private=True)))
            for name in ("library", "other_styles")
        }
        yield {"catalog": catalog, "bundled": open_catalog(), **own}


def converse(case, catalog):
    """The reading of a case's last message, with the first three rows on the shortlist."""
    in_force, shown = Filters(), []
    for text in case.get("history", []):
        reading = read(text, catalog, in_force, shown)
        in_force = Filters.model_validate(reading.likeliest()).changed(about=reading.about)
        shown = catalog.search(in_force.changed(about=None, like=None)).tracks
    return read(case["text"], catalog, in_force, shown, shown[:3]), shown


@pytest.mark.parametrize("case", CASES)
def test_a_request_is_read_as_labelled(case, catalogs):
    catalog, expected = catalogs[case.get("catalog", "catalog")], case["expect"]

    reading, shown = converse(case, catalog)

    filters = Filters.model_validate(reading.likeliest())
    asks_back = reading.intent == "reply" or reading.clash or reading.foreign_sum
    match expected["action"]:
        case "chat" | "clarify":
            assert asks_back or filters.conflicts()
        case "no_tracks":
            assert asks_back or not catalog.sample(filters, 1)
        case "search":
            got = filters.stated() | {"like": filters.like and catalog.get([filters.like])[0].title}
            judged = {*got, *expected["filters"]} - {"about", *expected.get("free", [])}
            assert reading.intent == "search" or reading.more
            assert not asks_back
            assert all(agrees(got.get(name), expected["filters"].get(name)) for name in judged), got
        case name:
            assert reading.action.name == name
            assert (
                name in ("more", "show_shortlist") or reading.action.positions == expected["rows"]
            )
    if "like_row" in expected:
        assert filters.like == shown[expected["like_row"] - 1].id
    ignored = [*reading.ignored, *(figure.words for figure in reading.spare)]
    for key, words in ("about", [reading.about]), ("ignored", ignored), ("absent", reading.absent):
        assert re.search(expected.get(key, ""), " | ".join(words), re.I)


def test_an_english_request_finds_styles_that_are_named_in_chinese(visit_to):
    visit = visit_to("title,style,mood", "a,探戈,平静", "b,鼓打贝斯,欢快", "c,探戈,欢快")

    limits = stated_limits("cheerful tangos, no drum and bass", visit)

    assert limits == Filters(styles=["探戈"], exclude_styles=["鼓打贝斯"], moods=["欢快"])


def test_a_style_of_the_catalog_needs_no_glossary(visit_to):
    visit = visit_to("title,style", "a,Fjord Step", "b,Pop")

    assert stated_limits("some fjord step", visit).styles == ["Fjord Step"]


def test_a_title_that_is_a_common_word_does_not_capture_a_request(visit_to):
    visit = visit_to("title,style", "Jazz,Pop", "Budget,Pop", "Coffee Shop,Pop", "b,Jazz")

    limits = stated_limits("jazz for my coffee shop, budget 900", visit)

    assert limits == Filters(styles=["Jazz"], budget=900)


def test_a_sum_is_in_the_currency_of_the_catalog(visit_to):
    visit = visit_to("title,price", "a,5", currency="USD")

    assert stated_limits("$40 a year", visit).budget == 40
    assert stated_limits("40 yuan a year", visit).budget is None


async def test_what_was_guessed_or_passed_over_is_said(visit):
    answer = await first_reading("slow jazz in 7/8, no live versions", visit)

    assert answer.filters == Filters(styles=["Jazz"], bpm_max=90)
    assert (answer.assumed, answer.unused) == (["bpm_max"], ["no live versions", "7", "8"])
    assert "no live versions" in answer.text


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("jazz for a heist scene", True),
        ("jazz for a team of 120 developers", True),
        ("no jazz", True),
        ("goofy tuba", True),
        ("under 2 minutes each", True),
        ("400 per song", True),
        ("no quicker than 95", True),
        ("finance approved 1,600 RMB annually", True),
        ("under 200", False),
        ("jazz makes my skin crawl", False),
        ("I abhor jazz", False),
        ("jazz is creepy", False),
    ],
)
def test_a_finding_is_plain_only_if_no_word_could_turn_it_round(catalog, text, plain):
    assert read(text, catalog).findings[0].plain is plain


@pytest.mark.parametrize(
    ("text", "gloss"),
    [
        (
            "电子摇滚，BPM 120-150，年度预算三千元",
            "Electronic Rock, BPM 120 - 150, a year budget 3000 yuan",
        ),
        ("婚礼用的爵士，不要人声", "wedding Jazz, no vocal"),
        ("jazz, no vocals", ""),
    ],
)
def test_the_gloss_translates_the_words_of_a_chinese_request(catalog, text, gloss):
    assert read(text, catalog).gloss == gloss


@pytest.mark.parametrize(("text", "warns"), [("jazz, no budget", True), ("no budget, free", False)])
def test_no_budget_is_flagged_unless_free_tracks_are_asked_for(catalog, text, warns):
    assert read(text, catalog).no_budget is warns


async def test_cheaper_gives_a_cheaper_list_under_a_roomy_budget(visit):
    first = await first_reading("jazz, budget 50000", visit)
    second = await first_reading("便宜一点", visit)

    assert 0 < second.total_price < first.total_price
    assert second.assumed == ["budget"]


async def test_faster_moves_both_ends_of_the_tempo(visit):
    await first_reading("jazz, 80 to 100 bpm", visit)

    answer = await first_reading("a bit faster", visit)

    assert (answer.filters.bpm_min, answer.filters.bpm_max) == (95, 115)


async def test_a_question_back_keeps_the_limits_that_were_clear(visit):
    asked = await first_reading("jazz, 90-110 bpm, €200 a year", visit)
    answer = await first_reading("1500 yuan", visit)

    assert (asked.status, asked.tracks) == ("clarify", [])
    assert "“€200”" in asked.text
    assert answer.filters == Filters(styles=["Jazz"], bpm_min=90, bpm_max=110, budget=1500)


async def test_starting_over_clears_the_limits_and_asks(visit):
    await first_reading("jazz, budget 900", visit)

    answer = await first_reading("start over", visit)

    assert (answer.status, visit.filters) == ("clarify", Filters())


WORDS = st.sampled_from(sorted(key for key in cue_table() if len(key) < 12))
NAMES = ["jazz", "爵士", "金属", "sad", "Paper Harbour", "Copper Gull", "zzyx", "的"]
NUMBERS = ["0", "1", "3", "120", "2.5", "3:30", "9" * 14, "1" * 40, "三千", "一", "two", "٣"]
PIECES = st.sampled_from([*NAMES, *NUMBERS, ",", "-", "“", "”"])
SOUP = st.lists(WORDS | PIECES | PIECES, min_size=1, max_size=12).map(" ".join)


@given(text=SOUP | SOUP.map(lambda words: words.replace(" ", "")) | st.text(max_size=60))
def test_any_text_gives_a_valid_call(catalog, text):
    before = Filters(styles=["Jazz"], bpm_min=990, budget=900, count=150, total_minutes=1400)
    for visit in Visit(catalog), Visit(catalog, before, catalog.sample(Filters(), 3)):
        name, arguments = readers_call(read(text, catalog, visit.filters, visit.shown, visit.shown))

        registry[name].validate(arguments)
        assert isinstance(stated_limits(text, visit), Filters)

"""The reader, with a stand-in that takes its first choice. The requests are model-labelled."""

import json

import pytest
from agent.music.grammar import calls_on_offer
from hypothesis import given
from hypothesis import strategies as st

from agent.music.reader import read
from agent.music.reader.lexicon import cue_table
from agent.music.recommend import recommend, stated_limits
from agent.music.tools import registry
from agent.music.visit import Visit
from agent.parsing import read_text
from benchmarks.understanding import FirstChoice, converse, is_right
from catalog_data import Filters
from tests.music.conftest import HERE

CASES = [json.loads(line) for line in (HERE / "requests.jsonl").read_text("utf-8").splitlines()]


@pytest.mark.parametrize("case", CASES, ids=[str(line) for line in range(1, len(CASES) + 1)])
async def test_a_request_becomes_its_filters(case, catalog):
    answer = await converse(case, catalog, FirstChoice())

    assert is_right(answer, case["expect"]), (case, answer.status, answer.filters.stated())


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
    answer = await recommend("slow 70s jazz for room 412, no sad stuff", visit, FirstChoice())

    assert answer.filters == Filters(styles=["Jazz"], bpm_max=90)
    assert (answer.assumed, answer.unused) == (["bpm_max"], ["412"])
    assert "Assumed from your words: at most 90 BPM." in answer.text
    assert "no filter for it: “70s”, “no sad”." in answer.text
    assert "Not used as a limit: “412”." in answer.text


async def test_cheaper_gives_a_cheaper_list_under_a_roomy_budget(visit):
    first = await recommend("jazz, budget 50000", visit, FirstChoice())
    second = await recommend("便宜一点", visit, FirstChoice())

    assert 0 < second.total_price < first.total_price
    assert second.assumed == ["budget"]


async def test_faster_moves_both_ends_of_the_tempo(visit):
    await recommend("jazz, 80 to 100 bpm", visit, FirstChoice())

    answer = await recommend("a bit faster", visit, FirstChoice())

    assert (answer.filters.bpm_min, answer.filters.bpm_max) == (95, 115)


async def test_a_question_back_keeps_the_limits_that_were_clear(visit):
    asked = await recommend("jazz, 90-110 bpm, €200 a year", visit, FirstChoice())
    answer = await recommend("1500 yuan", visit, FirstChoice())

    assert (asked.status, asked.tracks) == ("clarify", [])
    assert "“€200”" in asked.text
    assert answer.filters == Filters(styles=["Jazz"], bpm_min=90, bpm_max=110, budget=1500)


async def test_starting_over_clears_the_limits_and_asks(visit):
    await recommend("jazz, budget 900", visit, FirstChoice())

    answer = await recommend("start over", visit, FirstChoice())

    assert (answer.status, visit.filters) == ("clarify", Filters())


WORDS = st.sampled_from(sorted(key for key in cue_table() if len(key) < 12))
NAMES = ["jazz", "爵士", "金属", "sad", "Paper Harbour", "Copper Gull", "zzyx", "的"]
NUMBERS = ["0", "1", "3", "120", "2.5", "3:30", "9" * 14, "1" * 40, "三千", "一", "two", "٣"]
PIECES = st.sampled_from([*NAMES, *NUMBERS, ",", "-", "“", "”"])
SOUP = st.lists(WORDS | PIECES | PIECES, min_size=1, max_size=12).map(" ".join)


@given(text=SOUP | SOUP.map(lambda words: words.replace(" ", "")) | st.text(max_size=60))
def test_any_text_offers_only_valid_calls(catalog, text):
    before = Filters(styles=["Jazz"], bpm_min=990, budget=900, count=150, total_minutes=1400)
    for visit in Visit(catalog), Visit(catalog, before, catalog.sample(Filters(), 3)):
        offered = calls_on_offer(read(text, catalog, visit.filters, visit.shown))

        assert offered
        for written in offered:
            [call], _ = read_text(written, registry.signatures())
            registry[call.name].validate(call.arguments)
        assert isinstance(stated_limits(text, visit), Filters)

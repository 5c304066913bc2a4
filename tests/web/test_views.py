"""The parts of the page that need no browser."""

import re
from importlib.resources import files
from string import Formatter

from hypothesis import given
from hypothesis import strategies as st

from truetrack.views.plot import Axis
from truetrack.views.translate import WORDS
from truetrack.web.actions import ACTIONS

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


@given(st.lists(st.integers(0, 10**9).map(lambda cents: cents / 100), min_size=1))
def test_an_axis_covers_its_values_with_a_few_ticks(values):
    ticks = Axis.over(values).ticks

    assert ticks[0] <= min(values) + 1e-6 and max(values) - 1e-6 <= ticks[-1]
    assert 2 <= len(set(ticks)) == len(ticks) <= 9

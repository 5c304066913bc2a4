"""Ranking by words. test_meaning.py has the encoder."""

import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from catalog_data import Filters
from catalog_data.glossary import GLOSSARIES, MOODS
from catalog_data.ranking.scenes import cues, describes_music, read_table
from tests.catalog.helpers import titles

LIBRARY = """title,artist,style,mood,instruments,price,duration_s,keywords,description
Lagoon,Ann,Ambient,Calm,Harp,900,200,,
Moss,Bo,Ambient,Calm,Piano,800,200,,
Fern,Cy,Ambient,Relaxed,Flute,700,200,,
Cellar,Di,Horror,Eerie,Synth,10,200,,
Claws,Ed,Horror,Unnerving,Synth,20,200,,
Ashes,Flo,Classical,Somber,Cello,30,200,,
Kite,Gus,Pop,Bright,Ukulele,40,200,"origami, paper",
Night Shift,Hal,Jazz,Suspenseful,Bass,50,200,heist,Written for a film about Beekeepers.
纸船,Ivy,Pop,Bright,Piano,60,200,龙舟,
"""


@pytest.fixture
def library(read):
    return read(LIBRARY)


@pytest.mark.parametrize(
    ("about", "title", "reason"),
    [
        ("a bank robbery", "Night Shift", "heist"),
        ("葬礼上放的", "Ashes", "Somber"),
        ("Origami", "Kite", "origami"),
        ("a beekeeper", "Night Shift", "Beekeepers"),
        ("端午赛龍舟", "纸船", "龙舟"),
        ("yoga with a flute", "Fern", "Flute"),
    ],
)
def test_a_description_finds_a_track_and_says_why(library, about, title, reason):
    result = library.search(Filters(about=about))

    assert (result.tracks[0].title, result.ranked_by, result.weak) == (title, "words", False)
    assert reason in result.tracks[0].why
    assert result.matches == library.size


@pytest.mark.parametrize(
    ("about", "unwanted"),
    [
        ("I'm sad, cheer me up", {"Somber"}),
        ("我很难过，想开心一点", {"Somber"}),
        ("a farewell, nothing sad", {"Somber"}),
        ("mysterious but not scary", {"Eerie", "Unnerving"}),
        ("万圣节，不要吓人", {"Eerie", "Unnerving"}),
    ],
)
def test_turns_and_refusals_count_against_a_mood(bundled, about, unwanted):
    result = bundled.search(Filters(about=about))

    assert len(result.tracks) == 5
    assert not unwanted & {mood for track in result.tracks for mood in track.moods}


def test_a_decade_ranks_where_there_are_no_years(bundled):
    for about in "80s", "1980's", "80年代", "八十年代":
        assert "Eighties Action" in titles(bundled.search(Filters(styles=["Rock"], about=about)))


def test_a_hint_ranks_and_is_not_shown(library):
    result = library.search(Filters(count=2), hint="haunted house")

    assert set(titles(result)) == {"Cellar", "Claws"}
    assert "haunted" not in result.model_dump_json()


def test_a_likeness_leaves_its_track_out(library):
    [lagoon] = library.search(Filters(title="Lagoon")).tracks

    result = library.search(Filters(like=lagoon.id, count=2))

    assert (titles(result), result.matches) == (["Moss", "Fern"], library.size)
    assert set(result.tracks[0].why) == {"Calm", "Ambient"}


def test_a_likeness_to_no_track_is_named(library):
    result = library.search(Filters(like="nope"))

    assert result.weak and result.missing == {"like": ["nope"]}


def test_a_guess_is_called_weak(library):
    unknown = library.search(Filters(about="qzxv blorf"))
    shut_out = library.search(Filters(about="haunted house", styles=["Pop"]))

    assert unknown.weak and not any(track.why for track in unknown.tracks)
    assert shut_out.weak and shut_out.tracks


def test_a_budget_buys_fewer_tracks_rather_than_misfits(bundled):
    result = bundled.search(Filters(about="reggae", budget=700))

    assert result.shortened and 0 < len(result.tracks) < 5
    assert len(bundled.search(Filters(budget=700)).tracks) == 5
    assert all("Reggae" in track.styles for track in result.tracks)
    assert len(bundled.search(result.suggestions[0].filters).tracks) == 5


def test_a_small_catalog_is_not_scraped_for_cheap_misfits(library):
    result = library.search(Filters(about="yoga", budget=1000, count=3))

    assert result.shortened and set(titles(result)) < {"Lagoon", "Moss", "Fern"}


def test_an_ample_budget_shortens_nothing(library):
    result = library.search(Filters(about="yoga", budget=9000))

    assert len(result.tracks) == 5 and not result.shortened


def test_sets_more_and_swap_prefer_what_suits(library):
    calm = {"Lagoon", "Moss", "Fern"}
    first, second = library.search(Filters(about="yoga", count=2)).tracks
    swapped = library.search(Filters(about="yoga", count=2), keep=[first], skip=[second.id])

    assert {second.title, *titles(swapped)} == calm
    assert set(titles(library.search(Filters(about="yoga", total_minutes=10)))) == calm
    assert library.search(Filters(about="yoga", total_minutes=20)).total_seconds == 1200


def test_versions_of_one_tune_do_not_fill_a_list(read):
    names = "Drift", "Drift - Slow", "Drift (Piano)", "Drift No. 2", "Pond", "Reed"
    catalog = read("title,mood\n" + "".join(f"{name},Calm\n" for name in names))

    assert {"Pond", "Reed"} < set(titles(catalog.search(Filters(about="sleep", count=3))))


def test_a_catalog_of_titles_alone_ranks(read):
    catalog = read("title\nTide\nPirate Radio\nFog\n")

    assert titles(catalog.search(Filters(about="pirates")))[0] == "Pirate Radio"


def test_a_style_that_no_glossary_has_is_offered_those_of_its_scene(bundled):
    result = bundled.search(Filters(styles=["tiki"]))

    assert not result.tracks and result.suggestions[0].value == ["Reggae"]


_PHRASES = st.sampled_from([phrase for cue in cues() for phrase in cue.phrases] + ["not", "不要"])


@given(st.lists(_PHRASES | st.text(max_size=8), max_size=4), st.sampled_from([150, 900, None]))
def test_any_description_stays_inside_the_limits(bundled, phrases, budget):
    limits = Filters(bpm_min=100, bpm_max=120, budget=budget)

    result = bundled.search(limits.changed(about=" ".join(phrases)))

    assert result.tracks and result.matches == bundled.search(limits).matches
    assert result.total_price <= (budget or 10**6)
    for track in result.tracks:
        assert not limits.broken_by(track, bundled)
        own = {track.title, *track.styles, *track.moods, *track.instruments, *track.keywords}
        assert set(track.why) <= own


def test_the_tables_use_the_names_of_the_glossaries():
    for field, name in {tag for cue in cues() for tag in cue.tags}:
        assert GLOSSARIES[field].find(name), name
    placed = {name for name, *_ in read_table("feelings.txt", ",")}
    assert placed == {term.en for term in MOODS.terms} - {"Medieval"}


def test_words_are_told_from_descriptions():
    assert describes_music("a haunted house") and describes_music("婚礼开场")
    assert not describes_music("who won the match yesterday?")


def test_a_search_without_a_description_loads_nothing_heavy():
    script = (
        "import sys; from catalog_data import *; open_catalog().search(Filters(styles=['K-pop']));"
        "assert not {'tokenizers', 'catalog_data.ranking.ranker'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)

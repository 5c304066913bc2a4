import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from catalog_data import LIMITS, Filters, open_catalog
from catalog_data.glossary import INSTRUMENTS, fold
from tests.catalog.helpers import titles

CELLS = {
    "title": ["Tide", "Tides", "Low Tide", "潮"],
    "artist": ["Ash", "Ashley", "Ash, Elm", "Oak feat. Ash", "Ash & Oak", "Élm", "Birchwood"],
    "album": ["Shore", "Shoreline", "Fog"],
    "styles": ["Rock", "Jazz/Pop", "爵士", "Polka Dot"],
    "moods": ["Calm", "Dark; Epic"],
    "instruments": ["Tenor Sax", "EP; Kit", "Bass Clarinet", "Cellos; Bass", "Big Zorblat", "古筝"],
    "bpm": [89.5, 90, 120.4, 121],
    "price": [0, 0.1, 49.99, 50],
    "duration_s": [59.5, 60, 300],
    "year": [1975, 1989, 1990],
    "instrumental": ["yes", "no"],
    "explicit": ["yes", "no"],
}
WORDS = ["tide", "潮", "ash", "Ashl", "elm", "birch", "shore", "line", "ROCK", "Jazz", "流行"]
WORDS += [
    "polka dot",
    "peaceful",
    "Epic",
    "sax",
    "钢琴",
    "bass",
    "strings",
    "zorblat",
    "zither",
    "'",
]
NUMBERS = [0, 0.1, 1, 49.99, 50, 59, 60, 90, 120, 121, 300, 1975, 1989, 1990]


@pytest.fixture(scope="module")
def gappy(tmp_path_factory):
    pick = random.Random(1)
    rows = [
        {
            field: pick.choice(cells) if field == "title" or pick.random() > 0.15 else None
            for field, cells in CELLS.items()
        }
        for _ in range(120)
    ]
    path = tmp_path_factory.mktemp("gappy") / "tracks.json"
    path.write_text(json.dumps(rows), "utf-8")
    catalog = open_catalog(path, private=True)
    yield catalog, catalog.sample(Filters(), 120)
    catalog.close()


def values_of(limit):
    if limit.kind in ("integer", "number"):
        scale = limit.scale
        within = [n for n in NUMBERS if scale.minimum <= n <= scale.maximum]
        return st.sampled_from([n for n in within if n == int(n) or not scale.whole])
    word = st.sampled_from(WORDS)
    kinds = {"flag": st.booleans(), "text": word, "names": st.lists(word, min_size=1, max_size=4)}
    return kinds[limit.kind]


# A set needs to know a track's length, but no track alone breaks its total.
@pytest.mark.parametrize("name", [name for name in LIMITS if name != "total_minutes"])
@settings(max_examples=25)
@given(st.data())
def test_sql_and_python_agree(gappy, name, data):
    catalog, everything = gappy
    filters = catalog.resolve(Filters(**{name: data.draw(values_of(LIMITS[name]))}))
    inside = [track for track in everything if not filters.broken_by(track, catalog)]
    assert catalog.records(name)
    assert catalog.sample(filters, 120) == inside


@pytest.mark.parametrize("limit", LIMITS.values(), ids=LIMITS)
def test_every_limit_has_its_words(bundled, limit):
    values = {"flag": [True, False], "text": ["Tide"], "names": [["Tide"]]}.get(limit.kind, [1990])
    for language in "en", "zh":
        assert limit.label(language) and limit.noun(language)
        assert len({limit.chip(value, bundled, language) for value in values}) == len(values)


def test_chips_are_in_the_readers_language(bundled):
    asked = Filters(budget=3000, count=1, min_seconds=90, exclude_instruments=["sax", "钢琴"])
    limits = bundled.resolve(asked).stated().items()
    assert [
        [LIMITS[n].chip(v, bundled, language) for n, v in limits] for language in ("en", "zh")
    ] == [
        ["¥3,000 a year in all", "1 track", "each at least 1:30", "no Saxophone or Piano"],
        ["年度总预算 ¥3,000", "1 首", "每首不短于 1:30", "不要萨克斯或钢琴"],
    ]


@pytest.mark.parametrize(
    ("limits", "artists"),
    [
        ({"artist": "ash"}, {"Ash", "Ash, Elm", "Oak feat. Ash"}),
        ({"artist": ["Ashl", "birch"]}, {"Ashley", "Birchwood"}),
        ({"exclude_artists": ["Ash", "Elm"]}, {"Ashley", "Ash & Oak", "Birchwood", None}),
    ],
)
def test_an_exact_artist_shuts_out_longer_names_but_not_shared_credits(gappy, limits, artists):
    assert {track.artist for track in gappy[0].sample(Filters(**limits), 120)} == artists


def test_one_artist_is_a_string_and_several_are_a_list():
    assert Filters(artist=["Ash"]).model_dump()["artist"] == "Ash"
    assert json.loads(Filters(artist=["Ash", "Elm"]).model_dump_json())["artist"] == ["Ash", "Elm"]


def test_names_that_the_catalog_lacks_are_reported(gappy):
    filters = Filters(artist=["Ash", "Yew"], exclude_artists=["Fir"], instruments=["sax", "tuba"])
    assert gappy[0].search(filters).missing == {
        "artist": ["Yew"],
        "exclude_artists": ["Fir"],
        "instruments": ["Tuba"],
    }


def test_a_year_out_of_reach_is_offered_the_nearest(read):
    catalog = read("title,album,year\nTide,Shore,1975\nFog,Shoreline,1988\n")
    assert titles(catalog.search(Filters(album="shore"))) == ["Tide"]
    [suggestion] = catalog.search(Filters(year_min=1990, year_max=1999)).suggestions
    assert (suggestion.field, suggestion.value) == ("year_min", 1988)


@pytest.mark.parametrize(
    ("asked", "taken", "left"),
    [
        ("萨克斯", {"Tenor Sax", "Saxophones", "Saxes", "Bari Sax"}, {"Baritone"}),
        ("pianos", {"EP", "Prepared Piano", "Basses. Piano"}, {"Organ"}),
        ("strings", {"Cellos", "Fiddle", "Pizz"}, {"12 String Guitar"}),
        ("brass", {"French Horns", "Tuba"}, {"English Horn", "Car Horns"}),
        ("bass", {"Basses", "SynthBass", "Double Bass"}, {"Bass Clarinet", "Bass Drum"}),
        ("drums", {"Kit", "Brushed Kit", "Tympani"}, {"Marimba"}),
        ("harp", {"Concert Harps"}, {"Harpsichord"}),
    ],
)
def test_an_instrument_takes_in_its_forms_and_its_family(bundled, asked, taken, left):
    found = set(map(fold, bundled.find_instruments(asked)))
    assert set(map(fold, taken)) <= found
    assert found.isdisjoint(map(fold, left))


def test_the_glossary_knows_every_bundled_instrument(bundled):
    known = INSTRUMENTS.taken_in([term.en for term in INSTRUMENTS.terms], bundled.instruments)
    unknown = set(bundled.instruments) - set(known)
    noises = {"Rain", "River", "Wind", "Tables", "Machines", "Farts", "Misc", "Various", "Other"}
    assert {name for name in unknown if "not sure" not in name} <= noises


def test_the_schema_has_nothing_that_some_providers_refuse():
    schema = json.dumps(Filters.model_json_schema())
    assert not [word for word in ("exclusiveM", "$ref") if word in schema]


def test_a_family_contradicts_its_member_only_when_left_out():
    assert Filters(instruments=["strings"], exclude_instruments=["violin"]).conflicts() == []
    assert Filters(instruments=["violin"], exclude_instruments=["弦乐"]).conflicts()


@pytest.mark.parametrize(
    "limits",
    [
        {"bpm_min": True},
        {"bpm_min": "120"},
        {"bpm_min": 1.5},
        {"budget": float("nan")},
        {"count": 201},
        {"year": 1},
    ],
)
def test_filters_refuse_what_they_would_have_to_guess(limits):
    with pytest.raises(ValidationError):
        Filters.model_validate(limits)


def test_filters_take_what_their_schema_allows():
    filters = Filters.model_validate(
        {"style": "Jazz", "bpm_min": 120.0, "moods": [], "title": None}
    )
    assert filters.stated() == {"styles": ["Jazz"], "bpm_min": 120}


def test_contradictions_are_named():
    filters = Filters(styles=["Jazz"], exclude_styles=["爵士"], bpm_min=150, bpm_max=100)
    assert filters.conflicts() == [("bpm_min", "bpm_max"), ("styles", "exclude_styles")]

from collections import Counter

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from catalog_data import Filters
from catalog_data.glossary import MOODS, STYLES, fold, simplified
from tests.catalog.helpers import titles


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Salt & Sand", "salt and sand"),
        ("霧中燈塔", "雾中灯塔"),
        ("Ｃａｆé!", "cafe"),
        ("Sjø", "SJO"),
    ],
)
def test_spellings_of_one_name_have_one_key(one, other):
    assert fold(one) == fold(other)


@pytest.mark.parametrize(("one", "other"), [("???", "!!!"), ("かき", "かぎ"), ("Tide", "Tide 2")])
def test_different_names_have_different_keys(one, other):
    assert fold(one) != fold(other)


@given(st.text())
def test_simplifying_keeps_positions(text):
    assert len(simplified(text + "搖滾")) == len(text) + 2


@pytest.mark.parametrize("glossary", [STYLES, MOODS])
def test_the_glossary_is_consistent(glossary):
    keys = Counter(key for term in glossary.terms for key in set(map(fold, term.spellings)))
    assert [key for key, terms in keys.items() if terms > 1] == []
    assert {name for term in glossary.terms for name in term.near} <= {t.en for t in glossary.terms}


def test_labels_are_translated_where_they_can_be():
    assert [STYLES.label(name, "zh") for name in ("Electronica", "古风", "Moth Step")] == [
        "电子",
        "古风",
        "Moth Step",
    ]
    assert STYLES.label("爵士乐", "en") == "Jazz"


@pytest.mark.parametrize(
    ("name", "found"),
    [
        ("电子摇滚", ["Electronic Rock"]),
        ("electronic", ["Electronica"]),
        ("電音", ["Electronica"]),
        ("film score", ["Soundtrack"]),
        ("爵士风格", ["Jazz"]),
        ("K-pop", []),
        ("hard rock", []),
    ],
)
def test_styles_of_the_bundled_catalog(bundled, name, found):
    assert bundled.find_styles(name) == found


@pytest.mark.parametrize(
    ("name", "found"),
    [
        ("calm", "Calming"),
        ("平静", "Calming"),
        ("happy", "Bright"),
        ("sad", "Somber"),
        ("有活力", "Driving"),
    ],
)
def test_moods_of_the_bundled_catalog(bundled, name, found):
    assert bundled.find_moods(name) == [found]


def test_the_catalogs_own_spelling_beats_a_synonym(read):
    catalog = read("title,style\nA,Rap\nB,Hip-Hop\nC,爵士\n")
    assert [catalog.find_styles(name) for name in ("rap", "嘻哈", "jazz")] == [
        ["Rap"],
        ["Hip-Hop"],
        ["爵士"],
    ]
    assert set(catalog.find_styles("说唱")) == {"Rap", "Hip-Hop"}


@pytest.mark.parametrize(
    ("name", "first"), [("K-pop", "Pop"), ("yacht rock", "Rock"), ("clasical", "Classical")]
)
def test_a_missing_style_is_not_substituted_but_the_nearest_is_offered(bundled, name, first):
    result = bundled.search(Filters(styles=[name]))
    assert (result.tracks, result.missing) == ([], {"styles": [name]})
    assert result.nearest_styles[0] == first
    assert result.suggestions[0].filters.styles == [first]


def test_exact_titles_come_before_partial_ones(read):
    catalog = read(
        "title,artist\nHome Again,The Owls\nHOME!,The Moths\nHome,The Moths\nFog,The Owls\n"
    )
    assert titles(catalog.search(Filters(title="Home"))) == ["Home", "HOME!", "Home Again"]
    assert set(titles(catalog.search(Filters(title="ｈｏｍｅ", count=2)))) == {"Home", "HOME!"}
    assert catalog.search(Filters(title="%")).missing == {"title": ["%"]}


def test_looking_up_artists(read):
    catalog = read("title,artist\nA,Salt & Sand\nB,Salt\nC,纸船乐队\nD,Salt & Sand\n")
    assert catalog.artists(["salt and sand", "sand"]) == {"saltandsand": "Salt & Sand"}
    assert catalog.artists_like("salt") == ["Salt", "Salt & Sand"]
    assert [track.title for track in catalog.browse("紙船")] == ["C"]


@settings(max_examples=10, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.text("aZ9 &_'?-.éİ霧ß！", min_size=1).map(str.strip).filter(bool), min_size=1))
def test_every_title_is_found_by_its_own_name(read, names):
    catalog = read(("title\tbpm\n" + "".join(f"{name}\t1\n" for name in names)).encode("utf-8-sig"))
    assert set(catalog.titled(names)) == set(map(fold, names))


@given(st.text(st.characters(), max_size=20))
def test_no_name_breaks_a_query(bundled, text):
    name = f"'\\{text}\0no such name"
    assert bundled.get([name]) == bundled.browse(name) == bundled.artists_like(name) == []
    assert bundled.titled([name]) == bundled.artists([name]) == {}


def test_a_title_is_found_without_its_guest(read):
    catalog = read(
        "title,artist\nTide (feat. Elm),Ash\nTide,Oak\nTide Drift,Oak\nTide Feather,Oak\n"
    )
    assert [track.title for track in catalog.titled(["tide"])["tide"]] == [
        "Tide",
        "Tide (feat. Elm)",
    ]

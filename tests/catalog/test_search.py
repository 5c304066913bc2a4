import random
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate, combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from catalog_data import Filters, open_catalog
from catalog_data.fields import FIELDS
from tests.catalog.helpers import titles

STYLES, MOODS = ["Rock", "Jazz", "Pop", "Folk"], ["Calm", "Dark", "Epic"]
PRICED = "title,artist,style,bpm,price\n" + "\n".join(
    [
        "Tide,The Moths,Rock,120,100",
        "Fog,The Owls,Rock,130,200",
        "Dusk,The Foxes,Rock,141,400",
        "Dawn,The Hares,Rock,,50",
        "Rain,The Crows,Rock,125,",
        "Snow,The Crows,Jazz,90,10",
    ]
)


@pytest.fixture(scope="module")
def varied(tmp_path_factory):
    """Tracks with several styles, halves of a BPM, cents, and gaps in every column."""
    pick = random.Random(1)
    lines = ["title,artist,style,bpm,price,duration_s,mood,instrumental,explicit"]
    for number in range(300):
        cells = [
            f"Band {pick.randrange(30)}",
            "/".join(pick.sample(STYLES, pick.choice([1, 1, 2]))),
            pick.randrange(120, 360) / 2,
            pick.choice([0, 0.1, 0.2, 49.99, *range(50, 900, 37)]),
            pick.randrange(60, 400),
            pick.choice(MOODS),
            *pick.choices(["yes", "no"], k=2),
        ]
        lines.append(",".join([f"Song {number}", *(str(c) * (pick.random() > 0.1) for c in cells)]))
    path = tmp_path_factory.mktemp("varied") / "tracks.csv"
    path.write_text("\n".join(lines), "utf-8")
    catalog = open_catalog(path, private=True)
    yield catalog, catalog.browse(limit=300)
    catalog.close()


def some(**limits):
    """Filters in which each limit is more often unset than set."""
    fields = {name: st.one_of(st.none(), st.none(), values) for name, values in limits.items()}
    return st.fixed_dictionaries(fields).map(Filters.model_validate)


any_filters = some(
    styles=st.lists(st.sampled_from(STYLES), max_size=2),
    exclude_styles=st.lists(st.sampled_from(STYLES), max_size=1),
    moods=st.lists(st.sampled_from(MOODS), max_size=2),
    bpm_min=st.integers(50, 190),
    bpm_max=st.integers(50, 190),
    budget=st.sampled_from([0, 0.3, 49.99, 300, 3000]),
    max_price=st.sampled_from([0, 0.1, 200]),
    count=st.integers(1, 40),
    instrumental=st.booleans(),
    clean=st.booleans(),
    min_seconds=st.integers(0, 300),
    max_seconds=st.integers(100, 400),
    artist=st.sampled_from(["band 1", "Band 22"]),
)


@given(any_filters)
def test_a_search_agrees_with_brute_force(varied, filters):
    catalog, everything = varied
    matches = [track for track in everything if not filters.broken_by(track, catalog)]
    most = min(len(matches), filters.count or 5)
    if filters.budget is not None:
        cheapest = sorted(track.price for track in matches)[:most]
        most = sum(round(total, 2) <= filters.budget for total in accumulate(cheapest))

    result = catalog.search(filters)

    assert (result.matches, len({track.id for track in result.tracks})) == (len(matches), most)
    assert all(track in matches for track in result.tracks)
    assert filters.budget is None or result.total_price <= filters.budget
    assert catalog.search(filters) == result


@given(any_filters)
def test_every_suggestion_keeps_its_promise(varied, filters):
    catalog, _ = varied
    result = catalog.search(filters)
    for suggestion in result.suggestions + result.joint_changes:
        assert len(catalog.search(suggestion.filters).tracks) == suggestion.tracks
        assert suggestion.tracks > len(result.tracks)
    for suggestion in result.suggestions:
        assert suggestion.filters == result.filters.changed(**{suggestion.field: suggestion.value})


def changes(suggestions):
    return [(suggestion.field, suggestion.value, suggestion.tracks) for suggestion in suggestions]


def test_the_smallest_change_is_offered_first(read):
    result = read(PRICED).search(Filters(styles=["Rock"], bpm_min=125, budget=150))
    assert changes(result.suggestions) == [("bpm_min", 120, 1), ("budget", 200, 1)]
    assert (result.unknown_bpm, result.unknown_price) == (1, 1)


def test_too_few_tracks_get_the_budget_that_buys_them_all(read):
    result = read(PRICED).search(Filters(styles=["Rock"], bpm_min=100, budget=350, count=3))
    assert (titles(result) in (["Tide", "Fog"], ["Fog", "Tide"]), result.total_price) == (True, 300)
    assert ("budget", 700, 3) in changes(result.suggestions)


def test_two_limits_in_the_way_are_loosened_together(read):
    result = read(PRICED).search(Filters(bpm_min=200, budget=5))
    assert result.suggestions == []
    assert changes(result.joint_changes) == [("budget", 400, 1), ("bpm_min", 141, 1)]


def test_good_fit_and_different_artists_beat_cheapness(read):
    rows = [
        "Edge,The Owls,100,1",
        "Mid,The Moths,120,90",
        "Mid Two,The Moths,120,95",
        "Near,The Foxes,124,90",
    ]
    catalog = read("title,artist,bpm,price\n" + "\n".join(rows))
    result = catalog.search(Filters(bpm_min=100, bpm_max=140, budget=200, count=2))
    assert [track.artist for track in result.tracks] == ["The Moths", "The Foxes"]


def test_a_song_listed_at_many_prices_is_recommended_once(read):
    copies = "".join(f"Tide,The Moths,{price}\n" for price in range(1, 100))
    catalog = read(f"title,artist,price\n{copies}Fog,The Owls,500\n")
    result = catalog.search(Filters(budget=501))
    assert (sorted(titles(result)), result.total_price) == (["Fog", "Tide"], 501)


def test_a_swap_stays_within_the_same_total(bundled):
    filters = Filters(styles=["Jazz"], budget=3000)
    dropped, *kept = bundled.search(filters).tracks
    result = bundled.search(filters, keep=kept, skip=[dropped.id])
    assert result.tracks[:4] == kept
    assert result.tracks[4] not in [dropped, *kept]
    assert result.total_price <= 3000


@pytest.mark.parametrize(
    "limits",
    [
        {"total_minutes": 45, "budget": 6000},
        {"total_minutes": 30, "count": 8},
        {"total_minutes": 300},
    ],
)
def test_a_set_has_its_length_and_rises_in_tempo(bundled, limits):
    result = bundled.search(Filters(bpm_min=90, bpm_max=140, **limits))
    tempos = [track.bpm for track in result.tracks]
    assert (result.total_seconds, tempos) == (limits["total_minutes"] * 60, sorted(tempos))
    assert result.total_price <= limits.get("budget", float("inf"))
    assert len(result.tracks) == limits.get("count", len(result.tracks))


@given(st.integers(1, 25), st.sampled_from([100, 700, 2000]), st.integers(10, 29))
def test_a_small_set_is_as_close_as_any_other(varied, minutes, budget, band):
    catalog, everything = varied
    filters = Filters(artist=f"Band {band}", total_minutes=minutes, budget=budget)
    pool = [
        track for track in everything if track.duration_s and not filters.broken_by(track, catalog)
    ]
    gaps = [
        abs(sum(track.duration_s for track in tracks) - minutes * 60)
        for size in range(1, len(pool) + 1)
        for tracks in combinations(pool, size)
        if round(sum(track.price for track in tracks), 2) <= budget
    ]
    result = catalog.search(filters)
    assert abs(result.total_seconds - minutes * 60) == min(gaps, default=minutes * 60)


def test_a_set_that_the_budget_cuts_short_is_offered_the_budget_it_needs(bundled):
    result = bundled.search(Filters(styles=["Jazz"], total_minutes=60, budget=1000))
    [longer] = [s.filters for s in result.suggestions if s.field == "budget"]
    assert result.total_seconds < 3000
    assert abs(bundled.search(longer).total_seconds - 3600) < 60


def test_a_set_shorter_than_every_match_gets_the_shortest(read):
    catalog = read("title,length\nTide,9:00\nFog,7:00\n")
    assert titles(catalog.search(Filters(total_minutes=1))) == ["Fog"]


def test_a_set_of_tracks_too_long_and_too_dear_is_offered_their_price(read):
    catalog = read("title,length,bpm,price\nTide,9:00,90,500\n")
    result = catalog.search(Filters(total_minutes=1, max_price=100, bpm_min=60))
    assert [(s.field, s.value, s.tracks) for s in result.suggestions] == [("max_price", 500, 1)]


def test_visitors_at_once_each_get_their_own_rows(bundled):
    searches = [Filters(styles=[style]) for style in bundled.styles] * 4
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(bundled.search, searches)) == list(map(bundled.search, searches))


@pytest.mark.parametrize(
    ("minutes", "count", "budget"),
    [(60, 25, 5000), (60, 8, 3000), (20, 30, None), (600, 150, 90000)],
)
def test_a_set_holds_its_count_where_that_can_be_done(bundled, minutes, count, budget):
    result = bundled.search(Filters(total_minutes=minutes, count=count, budget=budget))
    assert (len(result.tracks), result.more_may_fit) == (count, False)
    assert abs(result.total_seconds - minutes * 60) <= 30
    assert budget is None or result.total_price <= budget


@given(st.integers(3, 25), st.integers(2, 9), st.sampled_from([300, 2000]), st.integers(10, 29))
def test_no_more_fit_is_said_of_a_set_only_when_true(varied, minutes, count, budget, band):
    catalog, everything = varied
    filters = Filters(artist=f"Band {band}", total_minutes=minutes, count=count, budget=budget)
    pool = [track for track in everything if track.duration_s and not filters.broken_by(track)]
    result = catalog.search(filters)
    could = any(
        sum(track.duration_s for track in tracks) <= minutes * 60
        and round(sum(track.price for track in tracks), 2) <= budget
        for tracks in combinations(pool, len(result.tracks) + 1)
    )
    assert len(result.tracks) == count or result.more_may_fit or not could


def test_browsing_finds_every_word_and_pages_in_any_order(read):
    catalog = read(PRICED)

    def page(*arguments, **options):
        return [track.title for track in catalog.browse(*arguments, **options)]

    assert (page("crows roc"), catalog.count("摇滚 the"), catalog.count()) == (["Rain"], 5, 6)
    assert page(order="price", descending=True) == ["Dusk", "Fog", "Tide", "Dawn", "Snow", "Rain"]
    assert page(limit=2, offset=1, order="title") == ["Dusk", "Fog"]
    assert all(len(page(order=field)) == 6 for field in FIELDS)
    with pytest.raises(ValueError, match="no field"):
        page(order="1; DROP TABLE tracks")


def test_a_set_of_equally_cheap_tracks_has_its_count_and_its_length(read):
    rows = "".join(f"Song {n},{60 + n},0\n" for n in range(400))
    catalog = read(f"title,duration_s,price\n{rows}")
    result = catalog.search(Filters(total_minutes=200, count=50, budget=10))
    assert (len(result.tracks), result.total_seconds) == (50, 12000)

"""Importing a million tracks, and searching them beside plain DuckDB queries.

    python -m benchmarks.search [--tracks 1000000]

The baseline is the table as `read_csv` gives it, in memory. It is spared all that it can be: its
tie-breaking column is computed beforehand, and it scans the table once for each search. Both sides
choose with the same code, and must give the same list and the same count of matches.
"""

import argparse
import random
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from statistics import median

import duckdb

from catalog_data import Catalog, Filters, open_catalog
from catalog_data.glossary import STYLES
from catalog_data.search.lists import choose_list
from catalog_data.search.matching import Candidate, price_units

SEARCHES = 300
COUNT = 5
NAMES = [term.en for term in STYLES.terms[::10]]

Outcome = tuple[int, list[str]]


def write_tracks(path: Path, tracks: int) -> None:
    duckdb.execute(f"""
        COPY (
            SELECT 'T' || i AS id, 'Song ' || i AS title, 'Band ' || i % 9973 AS artist,
                {NAMES}[1 + (hash(i || 's') % {len(NAMES)})::INTEGER] AS style,
                50 + hash(i || 'b') % 151 AS bpm, 20 + hash(i || 'p') % 1981 AS price,
                60 + hash(i || 'd') % 300 AS duration_s
            FROM range({tracks}) AS numbers(i)
        ) TO '{path}'
    """)


def random_filters() -> Filters:
    low, budget = random.randint(60, 160), random.randint(500, 5000)
    style = random.choice(NAMES)
    return Filters(styles=[style], bpm_min=low, bpm_max=low + 30, budget=budget, count=COUNT)


def ours(catalog: Catalog, filters: Filters) -> Outcome:
    result = catalog.search(filters)
    return result.matches, [track.id for track in result.tracks]


def plain(table: duckdb.DuckDBPyConnection, filters: Filters) -> Outcome:
    assert filters.styles and filters.bpm_min and filters.bpm_max and filters.budget
    low, high, budget = filters.bpm_min, filters.bpm_max, filters.budget
    firsts = " UNION ALL ".join(
        f"(SELECT *, (SELECT count(*) FROM matches) FROM matches"
        f" ORDER BY {order} misfit, shuffle LIMIT {2 * COUNT + 20})"
        for order in ("", "price,", f"price > {budget / COUNT},")
    )
    rows = table.execute(f"""
        WITH matches AS MATERIALIZED (
            SELECT abs(2 * bpm - {low + high}) * 10 // {high - low} AS misfit, *
            FROM tracks
            WHERE style = '{filters.styles[0]}' AND bpm BETWEEN {low} AND {high}
                AND price <= {budget:.0f}
        ) {firsts}
    """).fetchall()
    candidates = {
        Candidate(misfit, shuffle, int(track_id[1:]), price_units(price), 0, hash(by), hash(title))
        for misfit, track_id, title, by, _, _, price, _, shuffle, _ in rows
    }
    chosen = choose_list(sorted(candidates), COUNT, price_units(budget))
    return rows[0][-1], [f"T{candidate.row}" for candidate in chosen]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tracks", type=int, default=1_000_000)
    tracks = parser.parse_args().tracks
    random.seed(0)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "tracks.csv")
        write_tracks(path, tracks)
        start = time.perf_counter()
        catalog = open_catalog(path, private=True)
        print(f"import of {tracks:,} tracks: {time.perf_counter() - start:.1f} s")
        table = duckdb.connect()
        shuffle = "(md5_number_lower(id) >> 40)::INTEGER AS shuffle"
        table.execute(f"CREATE TABLE tracks AS SELECT *, {shuffle} FROM '{path}'")

    sides: dict[str, Callable[[Filters], Outcome]] = {
        "truetrack": lambda filters: ours(catalog, filters),
        "plain DuckDB": lambda filters: plain(table, filters),
    }
    times: dict[str, list[float]] = {name: [] for name in sides}
    with closing(catalog):
        for filters in (random_filters() for _ in range(SEARCHES)):
            outcomes = []
            for name, search in sides.items():
                start = time.perf_counter()
                outcomes.append(search(filters))
                times[name].append(time.perf_counter() - start)
            if outcomes[0] != outcomes[1]:
                raise SystemExit(f"The two sides disagree on {filters.stated()}: {outcomes}")
        start = time.perf_counter()
        catalog.search(Filters(total_minutes=60, count=25, budget=5000))
        print(f"a set of 25 tracks in an hour: {1000 * (time.perf_counter() - start):.0f} ms")
    fast, slow = (1000 * median(seconds) for seconds in times.values())
    print(f"search: truetrack {fast:.1f} ms, plain DuckDB {slow:.1f} ms, {slow / fast:.1f}x faster")


if __name__ == "__main__":
    main()

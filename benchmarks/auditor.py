"""The auditor's precision and recall on labelled answers, and its time on a million tracks.

    python -m benchmarks.auditor ANSWERS.jsonl CATALOG.csv [--tracks 1000000]

Each line of ANSWERS has `id`, `text`, `filters`, and `claims`: a `title` and a `verdict` for every
song that the text puts forward. A claim is right when both agree.
"""

import argparse
import json
import tempfile
import time
from collections import Counter
from pathlib import Path
from statistics import median
from typing import Any

import duckdb

from catalog_data import Catalog, Filters, open_catalog
from catalog_data.glossary import fold
from truetrack.contrast.auditor import audit

Case = dict[str, Any]


def score(cases: list[Case], catalog: Catalog) -> str:
    right = reported = expected = whole = 0
    for case in cases:
        claims = audit(case["text"], catalog, Filters.model_validate(case["filters"])).claims
        got = Counter((fold(claim.title), str(claim.verdict)) for claim in claims)
        want = Counter((fold(claim["title"]), claim["verdict"]) for claim in case["claims"])
        right += (got & want).total()
        reported += got.total()
        expected += want.total()
        whole += got == want
        if got != want:
            print(f"  {case['id']}: missed {list(want - got)}, wrong {list(got - want)}")
    return (
        f"precision {right / max(reported, 1):.1%}, recall {right / max(expected, 1):.1%} "
        f"({expected} songs in {len(cases)} answers, {whole} of them wholly right)"
    )


def pace(cases: list[Case], catalog: Catalog) -> str:
    audit(cases[0]["text"], catalog)  # Builds what is built once for a catalog.
    times = []
    for case in cases:
        start = time.perf_counter()
        audit(case["text"], catalog, Filters.model_validate(case["filters"]))
        times.append((time.perf_counter() - start) * 1000)
    return f"median {median(times):.1f} ms, slowest {max(times):.1f} ms an answer"


def enlarge(small: Catalog, size: int, path: Path) -> None:
    """The labelled catalog's tracks among generated ones, so that the look-ups still find some."""
    rows = [
        (track.title, track.artist, "; ".join(track.styles), track.bpm, track.price)
        for track in small.sample(Filters(), small.size)
    ]
    with duckdb.connect() as db:
        db.execute(
            "CREATE TABLE tracks AS SELECT 'Song ' || i AS title, 'Act ' || i % 9973 AS artist, "
            "['Pop', 'Rock', 'Jazz', 'Folk'][i % 4 + 1] AS style, 50 + i % 151 AS bpm, "
            "20 + i % 1981 AS price FROM range(?) AS numbers(i)",
            [max(size - len(rows), 0)],
        )
        db.executemany("INSERT INTO tracks VALUES (?, ?, ?, ?, ?)", rows)
        db.table("tracks").write_csv(str(path))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("answers", type=Path)
    parser.add_argument("catalog", type=Path)
    parser.add_argument("--tracks", type=int, default=1_000_000, help="0 leaves the timing out")
    options = parser.parse_args()
    lines = options.answers.read_text(encoding="utf-8").split("\n")
    cases = [json.loads(line) for line in lines if line.strip()]
    small = open_catalog(options.catalog)
    print(score(cases, small))
    if options.tracks:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "catalog.csv")
            enlarge(small, options.tracks, path)
            large = open_catalog(path, private=True)
            print(f"{large.size:,} tracks: {pace(cases, large)}")
            large.close()


if __name__ == "__main__":
    main()

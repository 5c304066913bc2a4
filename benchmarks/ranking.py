"""Ranking by a description, beside BM25: how well, and how fast.

    python -m benchmarks.ranking [suit] [found] [time] [--tracks 1000000] [--descriptions 400]

suit    the share of five places that hold a suitable track, over cases/briefs.jsonl. The briefs
        and what suits them are model-labelled.
found   how often the composer's description of a track finds it among the first ten, in a catalog
        of titles and tags alone. The descriptions are fetched as the build script fetches them.
        An even spread of them is used; all 1,228 take some minutes.
time    what a description adds to a search, on the bundled catalog and on copies of its rows.

The weights were chosen on the cases marked "tuned", and never on those marked "held".
"""

import argparse
import heapq
import json
import math
import os
import re
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from statistics import mean, median
from typing import Any

import duckdb

from catalog_data import Catalog, Filters, Track, open_catalog
from catalog_data.opening import BUNDLED
from catalog_data.ranking import ENCODER
from catalog_data.ranking.words import words
from scripts.build_catalog import fetch_tracks, to_row

CASES = Path(__file__).parent / "cases" / "briefs.jsonl"
BRIEFS = [json.loads(line) for line in CASES.read_text("utf-8").splitlines()]

Finder = Callable[[str, int], Sequence[Track]]


def bm25(catalog: Catalog) -> Finder:
    tracks = catalog.browse(limit=catalog.size)
    texts = [
        words(" ".join([t.title, *t.styles, *t.moods, *t.instruments, *t.keywords])) for t in tracks
    ]
    usual = mean(map(len, texts))
    index: dict[str, dict[int, float]] = defaultdict(dict)
    for row, text in enumerate(texts):
        for word, n in Counter(text).items():
            index[word][row] = n * 2.2 / (n + 1.2 * (0.25 + 0.75 * len(text) / usual))

    def find(about: str, count: int) -> list[Track]:
        scores: dict[int, float] = defaultdict(float)
        for rows in (index.get(word, {}) for word in dict.fromkeys(words(about))):
            rarity = math.log((len(tracks) + 1) / (len(rows) + 0.5))
            for row, weight in rows.items():
                scores[row] += rarity * weight
        return [tracks[row] for row in heapq.nlargest(count, scores, key=scores.__getitem__)]

    return find


def finders(catalog: Catalog) -> Iterator[tuple[str, Finder]]:
    yield "BM25", bm25(catalog)
    for way in "words", "meaning":
        os.environ["TRUETRACK_RANKING"] = way
        yield way, lambda about, n: catalog.search(Filters(about=about[:1000], count=n)).tracks


def suits(track: Track, brief: dict[str, Any]) -> bool:
    def has(patterns: dict[str, str]) -> bool:
        return any(
            pattern and re.search(pattern, str(getattr(track, field)), re.IGNORECASE)
            for field, pattern in patterns.items()
        )

    return all(map(has, brief["suits"])) and not has({"moods": brief["unless"]})


def suit() -> None:
    for name, find in finders(open_catalog()):
        shares = defaultdict(list)
        for brief in BRIEFS:
            for language in "en", "zh":
                suited = sum(suits(track, brief) for track in find(brief[language], 5))
                shares[f"{brief['part']} {language}"].append(suited / 5)
        print(f"suit, {name}:", ", ".join(f"{part} {mean(s):.0%}" for part, s in shares.items()))


def copy_of_bundled(query: str) -> Catalog:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "tracks.csv")
        duckdb.execute(f"COPY (WITH bundled AS (FROM '{BUNDLED}') {query}) TO '{path}'")
        return open_catalog(path, private=True)


def found(most: int) -> None:
    described = [
        (to_row(source)["id"], source["description"].strip())
        for source in fetch_tracks()
        if len((source["description"] or "").split()) >= 8
    ]
    step = len(described) // most | 1  # Odd, so that "tuned" and "held" go on taking turns.
    described = described[::step]
    with closing(copy_of_bundled("SELECT * EXCLUDE keywords FROM bundled")) as catalog:
        for name, find in finders(catalog):
            hits = [track_id in [t.id for t in find(text, 10)] for track_id, text in described]
            tuned, held = mean(hits[::2]), mean(hits[1::2])
            print(f"found, {name}: tuned {tuned:.0%}, held {held:.0%}, of {len(hits)}")


def milliseconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    work(*arguments)
    return 1000 * (time.perf_counter() - start)


def timed(catalog: Catalog) -> None:
    texts = [brief[language] for brief in BRIEFS[::6] for language in ("en", "zh")]
    first, *ranked = (milliseconds(catalog.search, Filters(about=text)) for text in texts)
    plain = median(milliseconds(catalog.search, Filters()) for _ in range(5))
    line = f"time, {catalog.size:,} tracks: a description adds {median(ranked) - plain:.0f} ms"
    line += f" to {plain:.0f} ms; the first takes {first:.0f} ms"
    if catalog.size < 100_000:
        find = bm25(catalog)
        english = texts[::2]  # In Chinese it finds nothing, and at once.
        line += f"; BM25 takes {median(milliseconds(find, text, 5) for text in english):.2f} ms"
    print(line)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["suit", "found", "time"])
    parser.add_argument("--tracks", type=int, default=1_000_000)
    parser.add_argument("--descriptions", type=int, default=400)
    options = parser.parse_args()
    print(f"the encoder loads in {milliseconds(ENCODER.get):.0f} ms")
    if ENCODER.state != "ready":
        raise SystemExit(f"The encoder is {ENCODER.state}, so meaning cannot be measured.")
    if "time" in options.parts:
        timed(open_catalog())
        many = f"""
            SELECT id || copy AS id, title, 'Band ' || copy AS artist, styles, bpm, duration_s,
                moods, instruments, keywords
            FROM bundled, range({options.tracks // 1000}) AS copies(copy) LIMIT {options.tracks}
        """
        with closing(copy_of_bundled(many)) as catalog:
            timed(catalog)
    if "suit" in options.parts:
        suit()
    if "found" in options.parts:
        found(options.descriptions)


if __name__ == "__main__":
    main()

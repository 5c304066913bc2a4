"""Importing a large, messy CSV file, beside DuckDB copying the same file into a database.

    python -m benchmarks.importing [--tracks 1000000]

A million tracks make 125 MB: Chinese titles, quoted lists of styles, prices such as "¥1,299",
lengths such as "3:45", links, unknown values and repeated rows. The baseline keeps every cell as
text, and checks, merges and indexes nothing, so it is a floor and not a rival.
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import duckdb

from catalog_data import open_catalog
from catalog_data.glossary import STYLES

WORDS = ["夏天", "燈塔", "晚风", "远方", "Night ", "小河", "星光", "Café ", "旅人", "雨后", "回声"]


def write_tracks(path: Path, tracks: int) -> None:
    def pick(values: list[str], salt: str) -> str:
        return f"{values}[1 + (hash(i || '{salt}') % {len(values)})::INTEGER]"

    styles = [term.zh for term in STYLES.terms[::6]]
    duckdb.execute(f"""
        SET enable_progress_bar = false;
        COPY (
            SELECT 'T' || i AS 编号, {pick(WORDS, "a")} || {pick(WORDS, "b")} || i AS 歌名,
                {pick(WORDS, "c")} || '乐队' || i % 9973 AS 歌手,
                {pick(styles, "d")} || if(i % 3 = 0, ', ' || {pick(styles, "e")}, '') AS 风格,
                if(i % 50 = 0, 'N/A', (50 + hash(i || 'f') % 151)::TEXT) AS BPM,
                if(i % 40 = 0, '免费', format('¥{{:,}}', 20 + hash(i || 'g') % 1981)) AS 价格,
                format('{{}}:{{:02d}}', 1 + i % 7, hash(i || 'h') % 60) AS 时长,
                'https://music.example.com/a/' || md5(i::TEXT)[:18] || '.mp3' AS 试听链接
            FROM (SELECT n - (n % 1000 = 999)::INTEGER AS i FROM range({tracks}) AS numbers(n))
        ) TO '{path}'
    """)


def copy_plainly(path: Path) -> None:
    with duckdb.connect(path.with_suffix(".duckdb")) as database:
        database.execute("SET enable_progress_bar = false")
        database.execute(f"CREATE TABLE tracks AS FROM read_csv('{path}', all_varchar = true)")


def timed(name: str, work: Callable[[], object]) -> float:
    start, cpu = time.perf_counter(), time.process_time()
    work()
    seconds = time.perf_counter() - start
    print(f"{name}: {seconds:.1f} s ({time.process_time() - cpu:.1f} s of CPU)")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tracks", type=int, default=1_000_000)
    tracks = parser.parse_args().tracks
    with tempfile.TemporaryDirectory() as folder:
        write_tracks(path := Path(folder, "tracks.csv"), tracks)
        print(f"{tracks:,} rows, {path.stat().st_size / 1e6:.0f} MB")
        ours = timed("truetrack", lambda: open_catalog(path, private=True).close())
        plain = timed("plain DuckDB", lambda: copy_plainly(path))
    print(f"{ours / plain:.1f}x as long")


if __name__ == "__main__":
    main()

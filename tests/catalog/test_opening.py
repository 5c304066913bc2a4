import subprocess
import sys
import tempfile

import pytest

from catalog_data import CatalogError, Filters, open_catalog, opening
from tests.catalog.helpers import column


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("TRUETRACK_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache" / "catalogs"


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "tracks.csv"
    path.write_text("title,name\nTide,Fog\n", "utf-8")
    return path


def imports(path, **options):
    """Open a file; return its titles and whether it had to be imported."""
    steps = []
    catalog = open_catalog(path, progress=lambda _, done: steps.append(done), **options)
    found = column(catalog, "title")
    catalog.close()
    assert steps == sorted(steps)
    return found, 1.0 in steps


def test_a_file_is_imported_again_only_when_it_or_the_options_change(cache, file):
    assert imports(file) == (["Tide"], True)
    assert imports(file) == (["Tide"], False)
    assert imports(file, columns={"title": "name"}) == (["Fog"], True)
    file.write_text("title,name\nDusk,Fog\n", "utf-8")
    assert imports(file) == (["Dusk"], True)
    assert len(list(cache.iterdir())) == 2


def test_a_damaged_cache_entry_is_rebuilt(cache, file):
    imports(file)
    next(cache.iterdir()).write_bytes(b"cut short")
    assert imports(file) == (["Tide"], True)


@pytest.mark.parametrize("place", [0.0, 0.4, 0.9])
def test_one_flipped_byte_rebuilds_a_cache_entry(cache, file, place):
    imports(file)
    [entry] = cache.glob("*.duckdb")
    content = bytearray(entry.read_bytes())
    content[int(place * len(content))] ^= 0xFF
    entry.write_bytes(content)
    assert imports(file) == (["Tide"], True)


def test_the_cache_keeps_only_the_most_recently_used(cache, file, monkeypatch):
    monkeypatch.setattr(opening, "MAX_CACHED_FILES", 2)
    for currency in "USD", "EUR", "USD", "GBP":
        imports(file, currency=currency)
    assert len(list(cache.iterdir())) == 2
    assert imports(file, currency="USD") == (["Tide"], False)


def test_a_catalog_opens_where_no_cache_can_be_made(file, monkeypatch):
    monkeypatch.setenv("TRUETRACK_CACHE", str(file))
    assert imports(file) == (["Tide"], True)


def test_processes_can_import_one_file_at_once(cache, file):
    code = "import sys, catalog_data as c; print(c.open_catalog(sys.argv[1]).size)"
    command = [sys.executable, "-c", code, str(file)]
    runs = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(3)]
    assert [run.communicate()[0].strip() for run in runs] == [b"1"] * 3
    assert len(list(cache.iterdir())) == 1


def test_a_cached_catalog_is_searched_without_loading_any_reader(cache, file):
    imports(file)
    code = (
        "import sys, catalog_data as c; c.open_catalog(sys.argv[1]).search(c.Filters(title='x'));"
        "print({'chardet', 'python_calamine', 'numpy', 'pandas'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code, str(file)]).strip() == b"set()"


def test_an_upload_leaves_no_trace(cache, file, tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    before = file.read_bytes(), file.stat().st_mtime_ns
    imports(file, private=True)
    with pytest.raises(CatalogError):
        open_catalog(file, private=True, columns={"title": "nothing"})
    assert (list(scratch.iterdir()), cache.exists()) == ([], False)
    assert (file.read_bytes(), file.stat().st_mtime_ns) == before


def test_a_missing_or_oversized_file_is_refused(file, monkeypatch):
    with pytest.raises(CatalogError, match="There is no catalog file at"):
        open_catalog(file.with_name("gone.csv"))
    monkeypatch.setattr(opening, "MAX_UPLOAD_BYTES", 5)
    with pytest.raises(CatalogError, match=r"tracks\.csv is over the limit"):
        open_catalog(file, private=True)


def test_the_fingerprint_follows_the_tracks_and_not_the_file(read):
    same = read("title,bpm\nTide,120\n"), read("Song;Tempo\r\nTide;120.0\r\n")
    assert same[0].fingerprint == same[1].fingerprint != read("title,bpm\nTide,121\n").fingerprint


def test_the_bundled_catalog_is_whole(bundled):
    report, overview = bundled.report, bundled.overview()
    assert (report.tracks, report.with_bpm, report.problems) == (1442, 1196, [])
    assert (bundled.styles["Electronic Rock"], bundled.sample_prices) == (18, True)
    assert 100 <= overview.price_min < overview.price_median < overview.price_max <= 2000
    assert sum(overview.bpm_histogram.values()) == 1196
    assert all(t.title in t.credit and t.audio_url for t in bundled.sample(Filters(), 2000))


def test_the_bundled_catalog_does_not_guess_at_vocals(bundled):
    assert bundled.search(Filters(instrumental=True, clean=False)).not_applied == ["instrumental"]

import io
import json
import zipfile
from datetime import time, timedelta

import duckdb
import openpyxl
import pytest

from catalog_data import CatalogError, open_catalog
from catalog_data.importing import workbook
from tests.catalog.helpers import column, problems

RECORDS = [{"title": "Tide", "bpm": 120}, {"title": "Fog", "bpm": "90"}]


def xlsx(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    "document",
    [
        RECORDS,
        {"tracks": RECORDS, "count": 2},
        {"name": "Mine", "data": {"items": [{"track": record} for record in RECORDS]}},
        {"a": RECORDS[0], "b": RECORDS[1]},
        {"title": ["Tide", "Fog"], "bpm": [120, 90]},
        {"title": {"0": "Tide", "1": "Fog"}, "bpm": {"0": 120, "1": 90}},
        {"columns": ["title", "bpm"], "data": [["Tide", 120], ["Fog", 90]]},
        [["title", "bpm"], ["Tide", 120], ["Fog", 90]],
    ],
)
@pytest.mark.parametrize("indent", [None, 2])
def test_records_are_found_in_any_shape_of_json(read, document, indent):
    catalog = read(json.dumps(document, indent=indent) + "\n", ".json")
    assert (column(catalog, "title"), column(catalog, "bpm")) == (["Tide", "Fog"], [120, 90])


def test_nested_values_and_lists_are_read(read):
    first = {
        "album": {"name": "Shore"},
        "name": "Tide",
        "artists": [{"name": "The Moths"}, {"name": "The Owls"}],
        "genres": ["Rock", "Pop"],
        "features": {"tempo": 120.5},
        "price": {"amount": 9.5, "currency": "EUR"},
    }
    catalog = read(
        json.dumps([first, {"name": "Fog", "genres": "Jazz"}, {"name": "Dusk", "genres": []}]),
        ".json",
    )
    track = catalog.browse()[0]
    assert (track.title, track.artist, track.bpm) == ("Tide", "The Moths, The Owls", 120.5)
    assert (track.price, catalog.currency) == (9.5, "EUR")
    assert column(catalog, "styles") == [["Rock", "Pop"], ["Jazz"], []]


def test_a_broken_json_line_costs_one_track(read):
    catalog = read('{"title": "Tide"}\n\n{"title": "F\1o\n[1]\n{"title": "Dusk"}\n', ".jsonl")
    assert column(catalog, "title") == ["Tide", "Dusk"]
    assert problems(catalog) == [(3, "not_a_record"), (4, "not_a_record")]


def test_a_single_record_is_a_catalog(read):
    assert column(read('{"title": "Tide"}\n', ".jsonl"), "title") == ["Tide"]


def test_broken_json_is_refused_with_its_line(read):
    with pytest.raises(CatalogError, match="line 3, column 10"):
        read('[\n{"title": "Tide"},\n{"title" "Fog"}]', ".json")


def test_json_nested_without_end_is_refused(read):
    with pytest.raises(CatalogError):
        read("[" * 100_000 + "]" * 100_000, ".json")


@pytest.mark.parametrize("artist", ["'The Moths'", "{name: 'The Moths'}"])
def test_parquet_is_read_whatever_its_name(tmp_path, artist):
    row = f"'Tide' AS title, {artist} AS artist, ['Rock', 'Pop'] AS genres, 120.5 AS bpm"
    duckdb.execute(f"COPY (SELECT {row}) TO '{tmp_path / 'plain.parquet'}'")
    path = (tmp_path / "plain.parquet").rename(tmp_path / "it's [1].parquet")
    [track] = open_catalog(path, private=True).browse()
    assert (track.artist, track.styles, track.bpm) == ("The Moths", ["Rock", "Pop"], 120.5)


def test_the_sheet_of_tracks_is_found_and_rows_keep_their_numbers(read):
    rows = [[], ["Our music"], ["Title", "BPM"], [1999, 120], ["Two\nLines", 90], ["Fog", "slow"]]
    catalog = read(xlsx(Notes=[["Read me"]], Music=rows), ".xlsx")
    assert column(catalog, "title") == ["1999", "Two Lines", "Fog"]
    assert problems(catalog) == [(None, "other_sheet"), (2, "above_header"), (6, "unreadable")]


@pytest.mark.parametrize(
    ("cells", "seconds"),
    [
        ([time(0, 3, 45), timedelta(minutes=4)], [225, 240]),
        ([time(3, 45), timedelta(hours=25, minutes=2)], [225, 1502]),
    ],
)
def test_lengths_that_a_spreadsheet_holds_as_times(read, cells, seconds):
    rows = [["Title", "Length"], *zip("AB", cells, strict=True)]
    assert column(read(xlsx(Music=rows), ".xlsx"), "duration_s") == seconds


def test_a_workbook_that_unpacks_too_large_is_refused(read, monkeypatch):
    monkeypatch.setattr(workbook, "MAX_UNPACKED_BYTES", 100_000)
    file = io.BytesIO(xlsx(Music=[["Title"], ["Tide"]]))
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("padding", b"0" * 100_000)
    with pytest.raises(CatalogError, match="unpacks to more than"):
        read(file.getvalue(), ".xlsx")


@pytest.mark.parametrize("corner", ["ZZ900000", "Z1048576", "H1048576"])
def test_a_stray_value_in_the_far_corner_is_refused(read, corner):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["A2"], book.active[corner] = "Title", "Tide", "x"
    book.save(file := io.BytesIO())
    with pytest.raises(CatalogError, match="stray values"):
        read(file.getvalue(), ".xlsx")


def test_a_key_may_be_a_text_in_one_record_and_an_object_in_another(read):
    records = [
        {"title": "A", "artist": "The Moths"},
        {"title": "B", "artist": {"name": "The Owls"}},
    ]
    assert column(read(json.dumps(records), ".json"), "artist") == ["The Moths", "The Owls"]


def test_the_tracks_of_albums_are_the_tracks(read):
    tracks = [{"title": "Tide"}, {"title": "Fog", "artist": "The Owls"}]
    albums = [{"title": "Shore", "artist": "The Moths", "price": 9, "tracks": tracks}, {"id": 2}]
    catalog = read(json.dumps(albums), ".json")
    assert [(track.title, track.artist, track.price) for track in catalog.browse()] == [
        ("Tide", "The Moths", None),
        ("Fog", "The Owls", None),
    ]
    assert problems(catalog) == [(2, "not_a_track")]


def test_lists_of_like_records_are_all_read(read):
    document = {"rock": RECORDS[:1], "jazz": RECORDS[1:], "labels": [{"name": "Shore"}]}
    catalog = read(json.dumps(document), ".json")
    assert column(catalog, "title") == ["Tide", "Fog"]
    assert problems(catalog) == [(None, "other_list")]

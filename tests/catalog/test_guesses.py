"""A file is read rightly or plainly refused, and each guess is named and can be overruled."""

import io
import json

import openpyxl
import pytest

from catalog_data import CatalogError, Filters
from tests.catalog.helpers import column, problems, titles
from tests.catalog.test_other_formats import xlsx

SONGS = [{"title": "Tide", "artist": "The Moths"}, {"title": "Fog", "artist": "The Moths"}]


@pytest.mark.parametrize(
    "header",
    [
        "Nom(s) de l'artiste,Nom du titre,Nom de l'album",
        "Nome(s) do artista,Nome da faixa,Nome do álbum",
        "Nome dell'artista,Nome della traccia,Nome dell'album",
        "Künstlername(n),Track-Name,Album-Name",
        "Исполнитель,Название,Альбом",
        "Name (Artist),Name (Track),Name (Album)",
        "Composer,Cue Title,Album Title",
    ],
)
def test_a_header_is_matched_as_a_whole(read, header):
    [track] = read(f"{header}\nThe Moths,Tide,Shore\n").browse()
    assert (track.artist, track.title, track.album) == ("The Moths", "Tide", "Shore")


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        ("Name,Description,URL\nRoad trip,For the car,https://example.com\n", "no_title_column"),
        ("Track,Werk,Artist\n1,Tide,The Moths\n2,Fog,The Moths\n", "no_title_column"),
        (
            "Piece,Kind,Mix\nTide,Loop,Full\nFog,Song,Instrumental\nDusk,Loop,Full",
            "no_title_column",
        ),
        ("Songs\nWerk,Speed\nTide,120\nFog,90\n", "no_title_column"),
        ("Tide,120,Song,Instrumental\nFog,90,Loop,Full\n", "no_header"),
    ],
)
def test_when_the_title_is_unclear_the_importer_asks(read, content, kind):
    with pytest.raises(CatalogError, match="--column title=") as refusal:
        read(content)
    assert refusal.value.kind == kind


@pytest.mark.parametrize("content", ["Time;The Moths\nFog;The Owls\n", "Time\t\t90\nFog\tx\t80\n"])
def test_a_file_with_no_header_keeps_its_first_row(read, content):
    catalog = read(content, columns={"title": "1"})
    assert (column(catalog, "title"), catalog.report.header_row) == (["Time", "Fog"], 0)


def test_the_user_says_which_row_is_the_header(read):
    content = "Title,Artist\nSong,Band\nTide,The Moths\n"
    assert column(read(content, header_row=2), "title") == ["Tide"]
    assert read(content, header_row=0, columns={"title": "2"}).size == 3


def test_guesses_are_named_and_a_plain_file_has_none(read):
    report = read("Our music\nTitle,Price,Shelf,\nTide,20,B,\n").report
    assert (report.unused, report.header_row) == (["Shelf"], 2)
    assert list(report.guesses("zh")) == ["currency", "header_row", "columns"]
    assert read("Title,Price\nTide,$20\n").report.guesses("en") == {}


@pytest.mark.parametrize(
    ("header", "cells", "prices"),
    [
        ("Annual License (USD)", ("49", "120"), [49, 120]),
        ("Broadcast Fee", ("$4", "$9"), [4, 9]),
        ("License", ("CC BY 4.0", "CC0"), [None, None]),
        ("rights.fee", ("8", "1"), [None, None]),
    ],
)
def test_a_doubtful_header_is_a_price_if_its_values_are(read, header, cells, prices):
    catalog = read(f"title,{header}\nTide,{cells[0]}\nFog,{cells[1]}\n")
    assert column(catalog, "price") == prices


@pytest.mark.parametrize(
    ("header", "cells"), [("Instrumental", "0 1 0.83"), ("Explicit", "0 1 75"), ("Genre", "2 7 9")]
)
def test_scores_and_codes_are_not_read_as_values(read, header, cells):
    rows = "".join(f"Tide {n},{cell}\n" for n, cell in enumerate(cells.split()))
    catalog = read(f"title,{header}\n{rows}")
    assert (catalog.report.unused, problems(catalog)) == ([header], [(None, "misfit")])


@pytest.mark.parametrize("last", ["Total,,210", "Summe,,210", "合计,6 首,210", "Yhteensä,,210"])
def test_a_total_is_no_track(read, last):
    rows = "".join(f"Tide {n},The Moths,{10 * n}\n" for n in range(1, 7))
    assert problems(read(f"title,artist,price\n{rows}{last}\n")) == [(8, "not_a_track")]


def test_songs_that_resemble_a_total_stay(read):
    assert read("title,price\nTotal,100\nTotal Eclipse,200\nFog,300\n").size == 3


def test_joined_styles_are_found_by_each_part(read):
    styles = [
        "Soul & Funk",
        "Drum & Bass",
        "Liquid Drum & Bass",
        "R&B",
        "Stage & Screen",
        "Pop\\Ska",
    ]
    catalog = read("title,genre\n" + "".join(f"T{n},{s}\n" for n, s in enumerate(styles)))
    assert column(catalog, "styles") == [
        ["Soul & Funk", "Soul", "Funk"],
        *([style] for style in styles[1:5]),
        ["Pop", "Ska"],
    ]
    assert titles(catalog.search(Filters(styles=["funk"]))) == ["T0"]


def test_a_year_is_read_out_of_a_date(read):
    catalog = read("title,released\nA,1994\nB,2001-05-03\nC,3/5/1987\nD,19750102\nE,0\nF,soon\n")
    assert column(catalog, "year") == [1994, 2001, 1987, 1975, None, None]


@pytest.mark.parametrize(
    "document",
    [
        [{"name": "Mix", "entries": [{"song": song} for song in SONGS]}],
        {"name": "Mix", "id": 1, "description": "x", "tracks": {"data": SONGS}},
        [{"name": "The Moths", "albums": [{"title": "Shore", "year": 2001, "tracks": SONGS}]}],
        [{"title": "Mix", "items": SONGS}],
        [song | {"writers": [{"name": "Somebody"}]} for song in SONGS],
    ],
)
def test_tracks_are_told_from_what_holds_them_and_from_what_they_hold(read, document):
    assert column(read(json.dumps(document), ".json"), "title") == ["Tide", "Fog"]


def test_the_user_chooses_the_sheet_or_the_list(read):
    book = xlsx(Old=[["Title", "BPM"], ["Tide", 90]], New=[["Title"], ["Fog"]])
    assert column(read(book, ".xlsx", sheet="new"), "title") == ["Fog"]
    with pytest.raises(CatalogError, match="it has Old, New"):
        read(book, ".xlsx", sheet="Newer")
    document = json.dumps({"old": SONGS[:1], "new": SONGS[1:]})
    assert column(read(document, ".json", sheet="new"), "title") == ["Fog"]


@pytest.mark.parametrize(
    ("code", "currency"),
    [
        ('"$"#,##0.00_);("$"#,##0.00)', "USD"),
        ("#,##0.00\\ [$€-407]", "EUR"),
        ('_-"£"* #,##0.00_-', "GBP"),
        ("[$¥-411]#,##0", "JPY"),
        ("[Red]0.00", "CNY"),
    ],
)
def test_a_cell_formatted_as_money_names_its_currency(read, code, currency):
    book = openpyxl.Workbook()
    sheet = book.create_sheet("Music")
    sheet["B2"], sheet["C2"], sheet["B3"], sheet["C3"] = "Title", "Price", "Tide", 1299.5
    sheet["C3"].number_format = code
    book.save(file := io.BytesIO())
    catalog = read(file.getvalue(), ".xlsx")
    assert (catalog.currency, column(catalog, "price")) == (currency, [1299.5])


@pytest.mark.parametrize("key", ["items", "entries", "track"])
def test_a_playlist_that_looks_like_a_track_gives_its_tracks(read, key):
    playlist = {"title": "Mix", "creator": "me", "duration": 400, "genre": "Pop", key: SONGS}
    assert column(read(json.dumps(playlist), ".json"), "title") == ["Tide", "Fog"]


def test_a_row_that_counts_tracks_is_a_track_only_if_it_is_on_an_album(read):
    with pytest.raises(CatalogError, match="clearly the title"):
        read("Title,Tracks,Duration\nRoad trip,12,45:00\n")
    assert read("Name,Album,Track Count\nTide,Shore,12\n").size == 1
    assert read("Songs,Artist\nTide,The Moths\n").size == 1


@pytest.mark.parametrize(
    ("header", "price"), [("license.fee", 200), ("Rate (USD)", 200), ("pay.price_track", None)]
)
def test_a_price_must_be_the_tracks_own(read, header, price):
    assert column(read(f"title,{header}\nTide,200\n"), "price") == [price]


@pytest.mark.parametrize(
    "foot", ["Total fees due,Both,750", "2 songs,Total,750", "Yhteensä,,750", "Total time,,"]
)
def test_a_short_table_has_a_total_too(read, foot):
    catalog = read(f"title,artist,price\nTide,Ash,300\nTotal Eclipse,Ash,450\n{foot}\n")
    assert column(catalog, "title") == ["Tide", "Total Eclipse"]


@pytest.mark.parametrize(
    "content",
    ["Tide,Ash,\nFog,Ash,213\n1999,Ash,90\n", '[["Tide", 90], ["Fog", 80], ["1999", 70]]'],
)
def test_a_first_row_is_no_header_for_lacking_a_figure(read, content):
    assert column(read(content, columns={"title": "1"}), "title") == ["Tide", "Fog", "1999"]


@pytest.mark.parametrize("style", ["R&B & Soul", "Soul＆Funk", "Funk &amp; Soul", "Jazz · Soul"])
def test_styles_are_joined_in_many_ways(read, style):
    assert "Soul" in read(f"title,genre\nTide,{style}\n").styles


@pytest.mark.parametrize("title", ["Mädchen", "Corazón", "São Paulo", "Garçon"])
def test_one_accent_is_read_as_western(read, title):
    content = f"title,artist,bpm\nTide,The Moths,120\n{title},Ash,90\n".encode("cp1252")
    assert column(read(content), "title") == ["Tide", title]

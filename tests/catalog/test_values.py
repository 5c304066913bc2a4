import pytest

from catalog_data import CatalogError, Filters
from tests.catalog.helpers import column, problems


@pytest.fixture
def read_column(read):
    def read_column(header, cells, **options):
        rows = "".join(f"Track {number}\t{cell}\n" for number, cell in enumerate(cells))
        return read(f"title\t{header}\n{rows}", **options)

    return read_column


@pytest.mark.parametrize(
    ("header", "cells", "currency"),
    [
        (
            "price",
            {"¥1,299": 1299, "免费": 0, "499元/年": 499, "1.5万": 15000, "３００": 300},
            "CNY",
        ),
        ("Preis", {"1.299,00 €": 1299, "0,99": 0.99, "1.500": 1500, "2 500,5": 2500.5}, "EUR"),
        ("Price", {"$1,299.50": 1299.5, "1.250": 1.25, "Free": 0, "USD 3k": 3000}, "USD"),
        ("price_gbp", {"10": 10, "": None, "N/A": None, "0": 0}, "GBP"),
        ("价格（美元）", {"10": 10, "$2/mo": 24}, "USD"),
        ("Price (JPY)", {"¥1,000": 1000}, "JPY"),
        ("价格（万元）", {"1.5": 15000, "2万": 20000, "500元": 500}, "CNY"),
        ("price_cents", {"199": 1.99}, "CNY"),
        ("Monthly fee", {"10": 120}, "CNY"),
        (
            "price",
            {"5": 5, "-5": None, "面议": None, "10-20": None, "inf": None, "1,2,3": None},
            "CNY",
        ),
    ],
)
def test_prices(read_column, header, cells, currency):
    catalog = read_column(header, cells)
    assert (column(catalog, "price"), catalog.currency) == (list(cells.values()), currency)


def test_a_price_in_another_currency_is_not_taken_at_face_value(read):
    catalog = read("title,price,currency\nA,5,USD\nB,6,usd\nC,700,JPY\n")
    assert (column(catalog, "price"), catalog.currency) == ([5, 6, None], "USD")
    assert problems(catalog) == [(4, "other_currency")]


def test_the_user_says_which_dollar(read_column):
    catalog = read_column("price", ["$5", "6"], currency="cad")
    assert (column(catalog, "price"), catalog.currency) == ([5, 6], "CAD")


def test_a_doubtful_point_is_reported(read_column):
    catalog = read_column("price", ["1.299", "499"])
    assert (column(catalog, "price"), problems(catalog)) == ([1299, 499], [(None, "thousands")])


def test_tempos(read_column):
    cells = {"128.00": 128, "128 BPM": 128, "92,5": 92.5, "95.053": 95.053, "0": None, "-3": None}
    assert column(read_column("BPM", cells), "bpm") == list(cells.values())


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("Time", {"3:45": 225, "160:36": 9636, "1:02:03": 3723, "03：45": 225, "0:00": None}),
        ("时长", {"3分45秒": 225, "3m 45s": 225, "PT3M45S": 225, "3'45\"": 225, "4 min": 240}),
        ("Length", {"225": 225, "211.437": 211.437, "3:75": None}),
        ("Length", {"225000": 225, "211,437": 211.437}),
        ("Length", {"3:45:00 AM": 225, "4:02:00 AM": 242}),
        ("Length", {"3.5": 210, "4": 240}),
        ("Duration", {"0 days 00:03:45": 225}),
        ("Duration (ms)", {"900": 0.9}),
        ("trackTimeMillis", {"225000": 225}),
        ("时长(秒)", {"5": 5}),
        ("duration_s", {"5": 5}),
        ("Length (mm:ss)", {"3:45": 225}),
        ("Duration (min)", {"30": 1800}),
    ],
)
def test_lengths(read_column, header, cells):
    assert column(read_column(header, cells), "duration_s") == list(cells.values())


@pytest.mark.parametrize(
    ("header", "field", "cells"),
    [
        ("Instrumental", "instrumental", {"TRUE": True, "否": False, "0": False, "": None}),
        ("Has Vocals", "instrumental", {"Yes": False, "No": True, "Instrumental": True}),
        ("Explicit", "explicit", {"E": True, "": False}),
        ("Explicit", "explicit", {"1.0": True, "clean": False, "maybe": None}),
    ],
)
def test_flags(read_column, header, field, cells):
    assert column(read_column(header, cells), field) == list(cells.values())


def test_styles_are_split_and_their_spellings_merged(read_column):
    cells = [
        "Hip-Hop",
        "Hip-Hop/R&B",
        "hip hop; RnB",
        "['嘻哈', 'R&B']",
        "Singer/Songwriter、Rap",
        "set()",
    ]
    catalog = read_column("Genre", cells)
    assert catalog.styles == {"Hip-Hop": 4, "R&B": 3, "Rap": 1, "Singer/Songwriter": 1}


def test_only_web_addresses_are_audio_links(read_column):
    catalog = read_column("Audio URL", ["https://example.com/a b.mp3", "javascript:x()", "/a.mp3"])
    assert column(catalog, "audio_url") == ["https://example.com/a%20b.mp3", None, None]
    assert problems(catalog) == [(3, "bad_link"), (4, "bad_link")]


def test_a_track_listed_once_for_each_style_is_one_track(read):
    catalog = read(
        "title,artist,genre\nTide,The Moths,Rock\nTide,The Moths,Pop\nTide,The Owls,Pop\n"
    )
    assert column(catalog, "styles") == [["Rock", "Pop"], ["Pop"]]


def test_every_track_gets_an_id_of_its_own(read):
    catalog = read("id,title\n007,A\n007,B\n,C\n007-3,D\n")
    assert column(catalog, "id") == ["007", "007-3", "row-3", "007-3-5"]


def test_without_prices_a_budget_is_not_applied_and_no_price_is_made_up(read):
    result = read("title\nTide\n").search(Filters(budget=0))
    assert (result.not_applied, result.total_price, result.tracks[0].price) == (
        ["budget"],
        None,
        None,
    )


def test_headers_that_only_look_right_are_passed_over(read):
    catalog = read("Album Cover,Artist URI,GenreId,Tempos,Style Of,歌名 Title\na,b,1,120,c,Tide\n")
    assert catalog.report.columns == {"title": "歌名 Title"}


def test_of_two_columns_the_filled_one_is_used_and_a_rival_is_named(read):
    catalog = read("Name,Title,Style,Genre\nfile1,Tide,N/A,Rock\n")
    assert catalog.report.columns == {"title": "Title", "styles": "Genre"}
    assert [(p.kind, p.value) for p in catalog.report.problems] == [("other_column", "Name")]


def test_the_user_maps_columns_that_are_not_recognised(read):
    content = "Werk,Speed,Price\nTime,120,5\nFog,90,6\n"
    with pytest.raises(CatalogError, match="--column title=") as refusal:
        read(content)
    assert refusal.value.facts["headers"] == ["Werk", "Speed", "Price"]

    catalog = read(content, columns={"title": "werk", "bpm": "Speed", "price": ""})
    assert catalog.report.columns == {"title": "Werk", "bpm": "Speed"}
    assert column(catalog, "title") == ["Time", "Fog"]


@pytest.mark.parametrize(
    ("options", "kind"),
    [
        ({"columns": {"colour": "title"}}, "unknown_field"),
        ({"columns": {"bpm": "Speed"}}, "unknown_header"),
        ({"columns": {"bpm": "2"}}, "unknown_header"),
        ({"encoding": "morse"}, "unknown_encoding"),
        ({"encoding": "hex"}, "unknown_encoding"),
        ({"header_row": 9}, "no_such_row"),
        ({"currency": "shells"}, "unknown_currency"),
    ],
)
def test_a_wrong_option_is_named(read, options, kind):
    with pytest.raises(CatalogError) as refusal:
        read("title\nTide\n", **options)
    assert refusal.value.kind == kind


def test_a_telling_word_in_a_longer_header_is_enough(read):
    catalog = read("Songs,Artist / Band,BPM值,Album Genre,Genre 1,List Price\nA,B,120,Pop,Rock,5\n")
    assert list(catalog.report.columns.values()) == [
        "Songs",
        "Artist / Band",
        "Genre 1",
        "BPM值",
        "List Price",
    ]


def test_a_list_of_artists_saved_by_python_is_unwrapped(read_column):
    catalog = read_column("artists", ["['The Moths', \"Owl's Nest\"]", "[the brackets]"])
    assert column(catalog, "artist") == ["The Moths, Owl's Nest", "[the brackets]"]


@pytest.mark.parametrize(
    ("header", "cells", "field"),
    [
        ("Tempo", ["Fast", "Slow"], "bpm"),
        ("时间", ["2007", "1999-05-01"], "duration_s"),
        ("fee", ["8", "0"], "price"),
    ],
)
def test_a_header_in_its_other_meaning_gives_no_values(read_column, header, cells, field):
    catalog = read_column(header, cells)
    assert (column(catalog, field), problems(catalog)) == ([None, None], [(None, "misfit")])


def test_a_column_that_the_user_maps_is_read_whatever_it_looks_like(read_column):
    assert column(read_column("fee", ["8", "0"], columns={"price": "Fee"}), "price") == [8, 0]


def test_figures_are_preferred_to_words_for_the_tempo(read):
    assert column(read("Title,Tempo,Tempo BPM\nTide,Fast,140\n"), "bpm") == [140]


def test_a_tempo_among_words_is_read_but_a_range_is_not(read_column):
    cells = {"Fast (140 BPM)": 140, "124 BPM - A min": 124, "120-125 BPM": None}
    assert column(read_column("BPM", cells), "bpm") == list(cells.values())


def test_a_style_is_not_cut_out_of_brackets_or_records(read_column):
    cells = ["Techno (Peak Time / Driving)", "[{'id': '21', 'genre_title': 'Folk', 'url': 'a/b'}]"]
    styles = column(read_column("Genre", cells), "styles")
    assert styles == [["Techno (Peak Time / Driving)"], ["Folk"]]

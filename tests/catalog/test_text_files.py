import csv
import io

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from catalog_data import CatalogError
from tests.catalog.helpers import column, problems

CHINESE = "歌名,歌手,风格\n雾中的灯塔,纸船乐队,民谣\n夏天的最后一班车,北纬乐队,摇滚\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_chinese_is_read_in_any_encoding(read, encoding):
    assert column(read(CHINESE.encode(encoding)), "title") == ["雾中的灯塔", "夏天的最后一班车"]


def test_latin_1_is_read(read):
    content = "Title,Artist\nCafé für Zwei,Die Möwen\nMañana,Los Faros\n".encode("latin-1")
    assert column(read(content), "title") == ["Café für Zwei", "Mañana"]


@pytest.mark.parametrize("title", ["Y cómo será?", "Corazón mágico"])
def test_a_few_accents_are_not_taken_for_chinese(read, title):
    assert column(read(f"title,bpm\n{title},90\n".encode("cp1252")), "title") == [title]


@pytest.mark.parametrize(
    ("encoding", "titles"),
    [
        ("big5", ["霧中的燈塔", "夏天的最後一班車"]),
        ("shift_jis", ["夜明けの電車", "さくらの坂道"]),
        ("euc_kr", ["여름의 마지막 기차", "안개 속의 등대"]),
        ("cp1251", ["Последний поезд", "Маяк в тумане"]),
    ],
)
def test_a_guessed_encoding_is_named_with_a_title_and_the_way_to_change_it(read, encoding, titles):
    catalog = read("\n".join(["title", "Tide", *titles]).encode(encoding))
    assert column(catalog, "title") == ["Tide", *titles]
    for language in "en", "zh":
        notice = catalog.notice(language)
        assert all(part in notice for part in (catalog.report.encoding, titles[0], "--encoding"))
        assert "--" not in catalog.notice(language, on_page=True)


def test_utf_8_with_a_late_first_accent_is_read_without_a_warning(read):
    rows = "".join(f"A fairly long English title number {n},The Moths\n" for n in range(6000))
    catalog = read(f"title,artist\n{rows}Rêverie,The Owls\n")
    assert (catalog.browse("reverie")[0].title, catalog.notice("en")) == ("Rêverie", None)


@pytest.mark.parametrize("separator", ",;\t|，")
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_any_separator_and_line_ending(read, separator, newline):
    catalog = read(f"title{separator}bpm{newline}Tide{separator}120{newline}Fog{separator}90")
    assert (column(catalog, "title"), column(catalog, "bpm")) == (["Tide", "Fog"], [120, 90])


def test_a_sep_line_names_the_separator(read):
    catalog = read("sep=^\ntitle^bpm\nTide, High^fast\n")
    assert (column(catalog, "title"), problems(catalog)) == (["Tide, High"], [(3, "unreadable")])


def test_each_row_left_out_is_reported_with_its_own_line(read):
    catalog = read(
        "Tracks\n\ntitle,artist,bpm\n"
        'Tide,"The\n\nMoths",120\n\n\n'
        ",The Owls,100\n"
        "Fog,Rain,The Owls,90\n"
        "title,artist,bpm\n"
        "Dusk,The Owls,brisk\n"
        ",,\n"
        "tide,the moths,120.2\n"
        "Total,,\n"
    )
    assert column(catalog, "title") == ["Tide", "Dusk"]
    assert problems(catalog) == [
        (1, "above_header"),
        (9, "no_title"),
        (10, "extra_cells"),
        (11, "not_a_track"),
        (12, "unreadable"),
        (15, "not_a_track"),
        (14, "duplicate"),
    ]
    assert catalog.report.problems[4].reason == 'BPM "brisk" could not be read, and is unknown.'
    assert "第 4 行" in catalog.report.problems[-1].describe("zh")


@pytest.mark.parametrize(
    ("cell", "title"),
    [
        ('"Tide" (live)', '"Tide" (live)'),
        ('"Tide', '"Tide'),
        ('Tide 12" mix', 'Tide 12" mix'),
        (' "Tide, High" ', "Tide, High"),
        (r'"The \"Tide\" Song"', 'The "Tide" Song'),
    ],
)
def test_a_stray_quote_swallows_no_row(read, cell, title):
    catalog = read(f'title,bpm\n{cell},120\nFog,90\n"Dusk, Late",80\n')
    assert column(catalog, "title") == [title, "Fog", "Dusk, Late"]
    assert column(catalog, "bpm") == [120, 90, 80]


def test_titles_that_look_like_something_else_are_titles(read):
    names = ["Total", "Unknown", "NULL", "?", "1999", "007", "Title", "<b>x</b>", "'; DROP TABLE t"]
    catalog = read("title,bpm\n" + "".join(f"{name},100\n" for name in names))
    assert column(catalog, "title") == names


def test_one_column_of_titles_keeps_its_commas(read):
    assert column(read("Title\nTide, High\nFog\n"), "title") == ["Tide, High", "Fog"]


def test_control_characters_never_reach_a_title(read):
    assert column(read("title,bpm\n\x1b[32mTi\0de\x1b[0m\u202e,1\n"), "title") == ["Ti de"]


_cells = st.text("ab雾é ,;\"'\\|", min_size=1, max_size=8).map(lambda text: f"x{text}".strip())


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(_cells, _cells), min_size=1, max_size=6), st.sampled_from(",;\t"))
def test_whatever_a_csv_writer_writes_is_read_back(read, rows, separator):
    text = io.StringIO()
    numbered = [(*row, 60 + number) for number, row in enumerate(rows)]
    csv.writer(text, delimiter=separator).writerows([("title", "artist", "bpm"), *numbered])
    catalog = read(text.getvalue().encode("utf-8-sig"))
    assert column(catalog, "title") == [title for title, _ in rows]
    assert column(catalog, "bpm") == [bpm for *_, bpm in numbered]


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        (b"", "no_tracks"),
        (b"title,bpm\n", "no_tracks"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1\0\0\0\1", "not_a_table"),
        (b"<?xml version='1.0'?><plist/>", "not_a_table"),
        (b"<table><tr><td>title</td></tr></table>", "not_a_table"),
        (b"#EXTM3U\n#EXTINF:1,Tide\ntide.mp3\n", "not_a_table"),
        (b"title,bpm\n1,Tide,120\n", "short_header"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"PAR1 cut short", "damaged"),
        (b"title,bpm\nTide,1\n" + b"x" * 40_000 + b",2\n", "cell_too_long"),
        (b"title,notes\nTide," + b"x" * 3_000_000, "cell_too_long"),
        (b"title" + b",x" * 2000 + b"\nTide\n", "too_many_columns"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_used_is_refused_by_name(read, content, kind):
    with pytest.raises(CatalogError) as refusal:
        read(content)
    assert refusal.value.kind == kind
    assert "tracks0.csv" in str(refusal.value)
    assert "tracks0.csv" in refusal.value.describe("zh")


def test_the_user_names_the_encoding(read):
    catalog = read("Title;Price\nDon’t Stop – Café;5 €\n".encode("cp1252"), encoding="Windows-1252")
    assert (column(catalog, "title"), catalog.currency) == (["Don’t Stop – Café"], "EUR")
    assert catalog.notice("en") is None


@pytest.mark.parametrize("title", ["夏天的最后一班车", "Café für Zwei"])
@pytest.mark.parametrize(("damage", "shown"), [(b"Caf\xe9", "Caf\ufffd"), (b"\xe5\xa4", "\ufffd")])
def test_a_bad_byte_in_utf_8_costs_one_character_and_is_reported(read, title, damage, shown):
    names = [f"{title} {number}" for number in range(5)]
    content = "\n".join(["title", *names, ""]).encode() + damage + b"\nFog\n"
    assert "--encoding" in read(content).notice("en")
    catalog = read(content, encoding="utf-8")
    assert column(catalog, "title") == [*names, shown, "Fog"]
    assert problems(catalog) == [(7, "damaged_text")]


@pytest.mark.parametrize("separator", ",\t")
def test_a_quote_that_a_later_row_seems_to_close_swallows_no_row(read, separator):
    content = 'title,bpm\n"Tide,120\nFog,90\n\nDusk 12",80\nDawn,brisk\n'
    catalog = read(content.replace(",", separator))
    assert column(catalog, "title") == ['"Tide', "Fog", 'Dusk 12"', "Dawn"]
    assert column(catalog, "bpm") == [120, 90, 80, None]
    assert problems(catalog) == [(6, "unreadable")]


def test_lines_of_lyrics_are_not_taken_for_rows(read):
    catalog = read('title,lyrics\nTide,"in it comes\nout, again"\nFog,"grey, grey\ngrey"\n')
    assert column(catalog, "title") == ["Tide", "Fog"]


def test_the_session_row_of_a_serato_history_is_no_track(read):
    catalog = read("name,artist,start time\nFriday,,2/1/27 21:00\nTide,The Moths,21:00\nFog,,21:04")
    assert (column(catalog, "title"), problems(catalog)) == (["Tide", "Fog"], [(2, "not_a_track")])


def test_rekordbox_in_chinese_is_read(read):
    content = "#\t插图\t音轨标题\t艺术家\tBPM\t时间\r\n1\t\t潮\t纸船乐队\t128.00\t04:18\r\n"
    [track] = read(content.encode("utf-16"), ".txt").browse()
    assert (track.title, track.artist, track.bpm, track.duration_s) == ("潮", "纸船乐队", 128, 258)


def test_utf_16_is_read_when_a_character_holds_the_byte_of_a_line_break(read):
    names = ["海上", "Fog", "高山", "Tide", "上高楼", "Dusk", "还在路上还在唱", "飞过高高的山"]
    assert column(read("\n".join(["title", *names]).encode("utf-16")), "title") == names

import csv
import io

from catalog_data import Filters
from catalog_data.export import template, to_csv, to_m3u, warning
from catalog_data.money import format_money


def test_a_csv_keeps_chinese_and_holds_no_formula(read):
    catalog = read("title,artist,price\n=1+1,@纸船乐队,$0.99\n")
    content = to_csv(catalog.browse(), catalog)
    [row] = csv.DictReader(io.StringIO(content.decode("utf-8-sig")))
    assert content.startswith(b"\xef\xbb\xbf")
    assert (row["title"], row["artist"], row["price (USD/year)"]) == ("'=1+1", "'@纸船乐队", "0.99")


def test_an_export_reads_back_as_the_same_tracks_with_sample_prices(bundled, read):
    tracks = bundled.sample(Filters(), 50)
    again = read(to_csv(tracks, bundled))
    assert (again.browse(), again.sample_prices) == (tracks, True)


def test_a_playlist_carries_credit_and_labels_the_price(bundled):
    [track] = bundled.search(Filters(title="Blue Scorpion")).tracks
    assert to_m3u([track], bundled).decode().splitlines() == [
        "#EXTM3U",
        f"# Credit: {track.credit}",
        "# Sample price: ¥200 a year",
        "#EXTINF:197,Kevin MacLeod - Blue Scorpion",
        track.audio_url,
    ]


def test_a_track_without_audio_adds_no_entry_to_a_playlist(read):
    catalog = read('title,bpm\n"Tide\nhttps://example.com/x.mp3",1\n')
    lines = to_m3u(catalog.browse(), catalog).decode().splitlines()
    assert lines == ["#EXTM3U", "# No audio link: Tide https://example.com/x.mp3"]
    assert "empty" in warning(".m3u8", catalog.browse(), "en")
    assert warning(".csv", catalog.browse(), "en") is None


def test_the_template_is_read_without_a_problem(read):
    report = read(template()).report
    assert (report.tracks, report.problems, len(report.columns)) == (2, [], 8)


def test_money_is_written_with_its_sign():
    amounts = [(3000, "CNY"), (0.5, "USD"), (5, "THB")]
    assert [format_money(*amount) for amount in amounts] == ["¥3,000", "$0.50", "THB 5"]

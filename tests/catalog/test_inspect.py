from truetrack.cli import main


def test_inspect_sums_up_a_file_and_caps_its_notes(tmp_path, capsys):
    rows = "".join(f"Tide {number},Rock,${number + 1},brisk,Shore\n" for number in range(8))
    (path := tmp_path / "ours.csv").write_text(f"Song,Genre,Price,BPM,Shelf\n{rows}", "utf-8")

    assert main(["catalog", "inspect", str(path)]) == 0

    shown = capsys.readouterr().out
    assert shown.splitlines()[:3] == [
        "ours.csv: 8 tracks, 0 with a BPM, 8 with a price",
        "Prices: $1 to $8 a year, in USD",
        "Styles: Rock (8)",
    ]
    assert "Columns not used: Shelf." in shown
    assert 'Line 6: BPM "brisk" could not be read, and is unknown.\n    and 3 more' in shown
    assert "Line 7" not in shown

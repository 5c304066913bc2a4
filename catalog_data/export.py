"""A list of tracks as a file to take away, with the credits that its licences ask for."""

import csv
import io
from collections.abc import Iterable, Sequence

from catalog_data.catalog import Catalog
from catalog_data.fields import FIELDS
from catalog_data.money import format_money
from catalog_data.track import Track

_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def to_csv(tracks: Sequence[Track], catalog: Catalog) -> bytes:
    """A table for a spreadsheet, which truetrack also reads back as a catalog."""
    price = f"{'sample ' if catalog.sample_prices else ''}price ({catalog.currency}/year)"
    header = [price if field == "price" else field for field in FIELDS]
    return _csv([header, *(track.model_dump(include=set(FIELDS)).values() for track in tracks)])


def to_m3u(tracks: Sequence[Track], catalog: Catalog) -> bytes:
    """A playlist in UTF-8. A track with no audio link is there as a comment."""
    lines = ["#EXTM3U"]
    for track in tracks:
        name = f"{track.artist} - {track.title}" if track.artist else track.title
        if track.credit:
            lines.append(f"# Credit: {track.credit}")
        if track.price is not None:
            label = "Sample price" if catalog.sample_prices else "Price"
            lines.append(f"# {label}: {format_money(track.price, catalog.currency)} a year")
        if track.audio_url:
            lines += [f"#EXTINF:{round(track.duration_s or -1)},{name}", track.audio_url]
        else:
            # Not #EXTINF, which a player would attach to the next track's link.
            lines.append(f"# No audio link: {name}")
    return "".join(" ".join(line.splitlines()) + "\n" for line in lines).encode()


def template() -> bytes:
    """A catalog file to fill in. Only the title is required."""
    header = "id,title,artist,style,bpm,price,duration,mood,instrumental,explicit,audio_url,credit"
    first = [
        "A1",
        "Example Track",
        "The Example Band",
        "Rock, Electronic",
        128,
        499,
        "3:45",
        "Energetic",
    ]
    second = ["A2", "示例曲目", "示例乐队", "民谣", 84, 0, "4:10", "平静"]
    link = "https://example.com/track.mp3"
    return _csv(
        [header.split(","), [*first, True, False, link, ""], [*second, False, False, "", ""]]
    )


def _csv(rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(map(_cell, row) for row in rows)
    return text.getvalue().encode("utf-8-sig")  # Without the mark, Excel garbles Chinese.


def _cell(value: object) -> str:
    if isinstance(value, list):
        value = ", ".join(value)
    if isinstance(value, str):
        # The apostrophe tells a spreadsheet that the cell is text and not a formula.
        return f"'{value}" if value.lstrip().startswith(_FORMULA_STARTS) else value
    if isinstance(value, float):
        return f"{value:.15g}"
    return "" if value is None else str(value).lower()

"""A list of tracks as a file to take away, with the credits that its licences ask for."""

import csv
import io
from collections.abc import Sequence

from catalog_data.catalog import Catalog
from catalog_data.errors import word
from catalog_data.fields import FIELDS
from catalog_data.money import format_money
from catalog_data.track import Track
from catalog_data.wording import Language

_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def to_csv(tracks: Sequence[Track], catalog: Catalog) -> bytes:
    """A table for a spreadsheet, which truetrack also reads back as a catalog."""
    price = f"{'sample ' if catalog.sample_prices else ''}price ({catalog.currency}/year)"
    return _csv([price if field == "price" else field for field in FIELDS], tracks)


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


FORMATS = {".csv": to_csv, ".m3u": to_m3u, ".m3u8": to_m3u}


def warning(suffix: str, tracks: Sequence[Track], language: Language) -> str | None:
    """What to tell someone who saves these tracks in a file with this ending."""
    n = sum(not track.audio_url for track in tracks) if suffix.lower() != ".csv" else 0
    kind = "no_links" if n == len(tracks) else "some_links"
    return word(kind, language, n=n) if n else None


def template() -> bytes:
    """A catalog file to fill in. Only the title is required."""
    tracks = [
        Track(
            id="A1",
            title="Example Track",
            artist="The Example Band",
            styles=["Rock", "Pop"],
            bpm=128,
            price=499,
            instrumental=False,
        ),
        Track(id="A2", title="示例曲目", styles=["民谣"], duration_s=250, instrumental=True),
    ]
    return _csv([field.en for field in FIELDS.values()], tracks)


def _csv(header: list[str], tracks: Sequence[Track]) -> bytes:
    text = io.StringIO()
    rows = ([_cell(getattr(track, field)) for field in FIELDS] for track in tracks)
    csv.writer(text).writerows([header, *rows])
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

"""What a person sees in the terminal, and what a script gets."""

import json
import sys
from collections.abc import Callable, Iterable, Sequence
from itertools import zip_longest
from pathlib import Path

from catalog_data import Catalog, Track, export
from catalog_data.limits import clock
from catalog_data.money import format_money
from truetrack.cli.inputs import BatchLine, CommandError, WrongCall, printable
from truetrack.files import save
from truetrack.lookups import Json


def say(text: str) -> None:
    print(printable(text))


def warn(text: str) -> None:
    print(printable(text), file=sys.stderr)


def emit(result: Json) -> None:
    print(json.dumps(result, ensure_ascii=False), flush=True)


def run_batch(lines: Iterable[BatchLine], work: Callable[[BatchLine], Json]) -> bool:
    succeeded = True
    for line in lines:
        try:
            result = work(line)
        except CommandError as error:
            result = {"status": "error", "text": str(error)}
        succeeded &= result.get("status") != "error"
        emit({"id": line.id, **result})
    return succeeded


def table(
    headers: Sequence[str],
    rows: Sequence[Sequence[str]],
    numbers: int = 0,
    notes: Sequence[str] = (),
) -> None:
    """Print aligned columns, the last `numbers` of them to the right, and a note under each row."""
    from rich.cells import cell_len  # rich's own table takes longer to import than a search takes.

    lines = [[" ".join(cell.split()) for cell in row] for row in (headers, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["─" * width for width in widths])
    for line, note in zip_longest(lines, ["", "", *notes]):
        pads = [" " * (width - cell_len(cell)) for cell, width in zip(line, widths, strict=True)]
        cells = [
            pad + cell if place >= len(line) - numbers else cell + pad
            for place, (cell, pad) in enumerate(zip(line, pads, strict=True))
        ]
        say("  ".join(cells).rstrip())
        if note:
            say(" " * (widths[0] + 4) + " ".join(note.split()))


def show_tracks(tracks: Sequence[Track], catalog: Catalog) -> None:
    def row(track: Track) -> list[str]:
        return [
            track.id,
            track.title,
            track.artist or "-",
            ", ".join(track.styles) or "-",
            str(track.tempo or "-"),
            clock(track.duration_s) if track.duration_s else "-",
            "-" if track.price is None else format_money(track.price, catalog.currency),
        ]

    if tracks:
        price = "Sample price" if catalog.sample_prices else "Price"
        print()
        headers = ["ID", "Title", "Artist", "Style", "BPM", "Length", price]
        reasons = [f"why: {', '.join(track.why)}" if track.why else "" for track in tracks]
        table(headers, [*map(row, tracks)], numbers=3, notes=reasons)


def check_export(file: Path | None, *other_suffixes: str) -> None:
    """Before the work is done, not after."""
    suffixes = *export.FORMATS, *other_suffixes
    if file and file.suffix.lower() not in suffixes:
        raise WrongCall(f"--export needs a name that ends in {' or '.join(suffixes)}.")
    if file and not file.parent.is_dir():
        raise CommandError(f"{file} cannot be written: there is no folder {file.parent}.")


def export_tracks(file: Path, tracks: Sequence[Track], catalog: Catalog) -> None:
    if not tracks:
        raise CommandError(f"There are no tracks to save, so {file} was left as it is.")
    suffix = file.suffix.lower()
    save(file, export.FORMATS[suffix](tracks, catalog))
    if warning := export.warning(suffix, tracks, "en"):
        warn(warning)

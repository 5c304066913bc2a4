"""What a person sees in the terminal, and what a script gets."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from agent.music.replies import clock
from catalog_data import Catalog, Track
from catalog_data.money import format_money
from truetrack.cli.inputs import BatchLine, CommandError, WrongCall

Json = dict[str, Any]
# A title or a model's answer must not move the cursor or recolour the terminal.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def say(text: str) -> None:
    print(_CONTROL.sub("", text))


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


def table(headers: Sequence[str], rows: Sequence[Sequence[str]], numbers: int = 0) -> None:
    """Print aligned columns, the last `numbers` of them to the right."""
    from rich.cells import cell_len  # rich's own table takes longer to import than a search takes.

    lines = [[" ".join(cell.split()) for cell in row] for row in (headers, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["─" * width for width in widths])
    for line in lines:
        pads = [" " * (width - cell_len(cell)) for cell, width in zip(line, widths, strict=True)]
        cells = [
            pad + cell if place >= len(line) - numbers else cell + pad
            for place, (cell, pad) in enumerate(zip(line, pads, strict=True))
        ]
        say("  ".join(cells).rstrip())


def show_tracks(tracks: Sequence[Track], catalog: Catalog) -> None:
    def row(track: Track) -> list[str]:
        return [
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
        table(["Title", "Artist", "Style", "BPM", "Length", price], [*map(row, tracks)], numbers=3)


def check_export(file: Path | None, *suffixes: str) -> None:
    """Before the work is done, not after."""
    if file and file.suffix.lower() not in suffixes:
        raise WrongCall(f"--export needs a name that ends in {' or '.join(suffixes)}.")


def export_tracks(file: Path, tracks: Sequence[Track], catalog: Catalog) -> None:
    from catalog_data.export import to_csv, to_m3u

    if not tracks:
        raise CommandError(f"There are no tracks to save, so {file} was left as it is.")
    file.write_bytes((to_csv if file.suffix.lower() == ".csv" else to_m3u)(tracks, catalog))

from argparse import Namespace
from collections import Counter

from catalog_data import Catalog
from catalog_data.money import format_money
from catalog_data.report import Report
from truetrack.cli import inputs, output

NAMES_SHOWN = 12
NOTES_OF_A_KIND = 5


def run(options: Namespace) -> bool:
    catalog = inputs.load_catalog(options)
    if options.json:
        output.emit(catalog.report.model_dump(mode="json"))
    else:
        _show_tracks(catalog)
        _show_columns(catalog.report)
        _show_notes(catalog.report)
    return True


def _show_tracks(catalog: Catalog) -> None:
    figures = catalog.overview()
    tracks = "1 track" if catalog.size == 1 else f"{catalog.size:,} tracks"
    output.say(
        f"{catalog.name}: {tracks}, {figures.with_bpm:,} with a BPM, "
        f"{figures.with_price:,} with a price"
    )
    if figures.price_min is not None and figures.price_max is not None:
        low = format_money(figures.price_min, catalog.currency)
        high = format_money(figures.price_max, catalog.currency)
        label = "Sample prices" if catalog.sample_prices else "Prices"
        output.say(f"{label}: {low} to {high} a year, in {catalog.currency}")
    for label, counts in ("Styles", catalog.styles), ("Moods", catalog.moods):
        if counts:
            output.say(f"{label}: {_first([f'{name} ({n:,})' for name, n in counts.items()])}")


def _show_columns(report: Report) -> None:
    print()
    output.table(["Field", "Column"], list(report.columns.items()))
    if report.encoding:
        output.say(f"\nEncoding: {report.encoding}")
    for choice, guess in report.guesses("en").items():
        if choice != "encoding":  # Every command says that one as it opens the catalog.
            output.say(guess)


def _show_notes(report: Report) -> None:
    total = sum(report.problem_counts.values())
    if total:
        print(f"\nNotes ({total:,}):")
    elif not report.guesses("en"):
        print("\nEvery row and value was read.")
    shown: Counter[str] = Counter()
    for problem in report.problems:
        shown[problem.kind] += 1
        if shown[problem.kind] <= NOTES_OF_A_KIND:
            output.say(f"  {f'Line {problem.line}: ' if problem.line else ''}{problem.reason}")
            left = report.problem_counts[problem.kind] - NOTES_OF_A_KIND
            if shown[problem.kind] == NOTES_OF_A_KIND and left:
                print(f"    and {left:,} more of this kind; see --json")


def _first(names: list[str]) -> str:
    left = len(names) - NAMES_SHOWN
    return ", ".join(names[:NAMES_SHOWN]) + (f" and {left:,} more" if left > 0 else "")

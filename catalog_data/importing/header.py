"""Which row of a table is its header, if any is."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from catalog_data.glossary import fold
from catalog_data.importing.columns import header_score
from catalog_data.importing.workspace import Workspace

_FIGURE = re.compile(r"\W{0,3}\d[\d.,: ]*\W{0,2}")


class Row(NamedTuple):
    cells: list[str]
    first_line: int
    last_line: int

    @property
    def filled(self) -> int:
        return sum(bool(cell.strip()) for cell in self.cells)

    @property
    def figures(self) -> set[int]:
        return {column for column, cell in enumerate(self.cells) if _FIGURE.fullmatch(cell)}


def is_tabular(rows: Sequence[Row]) -> bool:
    return 2 * sum(row.filled > 1 for row in rows) > len(rows)


def find_header(rows: Sequence[Row], work: Workspace) -> Row:
    """The header among the first rows. With none, a row of blanks that takes up no line."""
    widest = max(row.filled for row in rows)
    first = next(row for row in rows if 3 * row.filled >= 2 * widest)
    blanks = [""] * max(len(row.cells) for row in rows)
    if (line := work.header_row) is not None:
        return next((row for row in rows if row.first_line == line), Row(blanks, 1, 0))
    for row in rows if work.named else ():
        if work.named <= set(map(fold, row.cells)):
            return row
    by_number = work.columns.get("title", "").isdecimal()

    def merit(row: Row) -> int:
        score = header_score(row.cells)
        if any(other.filled >= row.filled for other in rows if other.last_line < row.first_line):
            # Under a row as full as itself it is likely a track, whatever words it holds.
            return score if not row.figures and (score > 2 or score == row.filled > 1) else 0
        if row.figures:
            return score if score > 2 else 0
        is_heading = row.first_line < first.first_line and is_tabular(rows)
        return 0 if score == 1 and (is_heading or by_number) else score

    if merit(best := max(rows, key=merit)):
        return best
    below = [row for row in rows if row.first_line > first.first_line]
    # A word at the top of a column of figures is a header.
    is_over_figures = any(
        cell.strip() and 2 * sum(column in row.figures for row in below) > len(below)
        for column, cell in enumerate(first.cells)
    )
    if first.figures or (by_number and not is_over_figures):
        return Row(blanks, first.first_line, first.first_line - 1)
    return first

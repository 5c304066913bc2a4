"""Excel and OpenDocument workbooks."""

import csv
import io
import re
import zipfile
from collections.abc import Collection
from datetime import timedelta
from pathlib import Path

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from catalog_data.errors import CatalogError
from catalog_data.importing.columns import header_score
from catalog_data.importing.delimited import read_delimited
from catalog_data.importing.workspace import Table, Workspace
from catalog_data.sizes import MAX_UNPACKED_BYTES, MAX_WORKBOOK_CELLS, MB


def read_workbook(work: Workspace, path: Path, named: Collection[str]) -> Table:
    """Read the sheet whose header names the most fields, and a visible one if there is a choice."""
    if zipfile.is_zipfile(path):
        _refuse_oversized(path)
    with (
        path.open("rb") as file,
        CalamineWorkbook.from_filelike(file) as book,
    ):
        scores = {}
        for entry in book.sheets_metadata:
            if entry.typ == SheetTypeEnum.WorkSheet:
                sheet = book.get_sheet_by_name(entry.name, load_merged_cells=False)
                if top := sheet.to_python(nrows=50):
                    score = max(header_score(list(map(_text, row)), named) for row in top)
                    is_visible = entry.visible == SheetVisibleEnum.Visible
                    scores[entry.name] = (score > 0 and is_visible, score, sheet.height)
        if not scores:
            raise CatalogError("no_tracks")
        best = max(scores, key=scores.__getitem__)
        rows = book.get_sheet_by_name(best, load_merged_cells=False).to_python(
            skip_empty_area=False
        )
    for name in scores:
        if name != best:
            work.note("other_sheet", name)
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(map(_text, row) for row in rows)
    return read_delimited(work, text.getvalue(), named, is_sheet=True)


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"  # The title "1999" arrives as 1999.0.
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(cell.total_seconds(), 60)
        return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:02g}"
    return str(cell).replace("\r", "")


def _refuse_oversized(path: Path) -> None:
    too_large = CatalogError(
        "workbook_too_large", limit=MAX_UNPACKED_BYTES // MB, cells=MAX_WORKBOOK_CELLS
    )
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise too_large
        for name in archive.namelist():
            if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
                # A sheet is held as a full grid, so one stray value far out costs gigabytes.
                xml = archive.read(name)
                filled = re.finditer(rb'<c r="([A-Z]{2,3})\d+"[^>/]*>', xml)
                width = max((_column_number(cell[1]) for cell in filled), default=1)
                last = re.compile(rb'<row r="(\d+)').match(
                    xml, xml.rfind(b"<row ", 0, xml.rfind(b"</c>"))
                )
                if last and width * int(last[1]) > MAX_WORKBOOK_CELLS:
                    raise too_large


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))

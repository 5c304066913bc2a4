"""Excel and OpenDocument workbooks."""

import csv
import io
import re
from datetime import timedelta
from pathlib import PurePosixPath
from typing import Any
from xml.etree.ElementTree import fromstring
from zipfile import ZipFile, is_zipfile

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from catalog_data.errors import CatalogError
from catalog_data.importing.columns import header_score
from catalog_data.importing.delimited import read_delimited
from catalog_data.importing.workspace import Table, Workspace
from catalog_data.money import currency_of
from catalog_data.sizes import MAX_EMPTY_CELLS, MAX_UNPACKED_BYTES, MAX_WORKBOOK_CELLS, MB

_FILLED_CELL = re.compile(rb'r="([A-Z]{1,3})(\d+)"[^>/]*>')
# Excel's own formats for money, which a file may use without spelling them out.
_MONEY_FORMATS = dict.fromkeys(("5", "6", "7", "8", "42", "44"), "$")


def read_workbook(work: Workspace, data: bytes) -> Table:
    """Read the sheet whose header names the most fields, and a visible one if there is a choice."""
    parts = _unpack(data) if is_zipfile(io.BytesIO(data)) else {}
    with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
        merits = {}
        for entry in book.sheets_metadata:
            if entry.typ == SheetTypeEnum.WorkSheet:
                sheet = book.get_sheet_by_name(entry.name, load_merged_cells=False)
                if top := sheet.to_python(nrows=50):
                    score = max(header_score(map(_text, row), work.named) for row in top)
                    is_visible = entry.visible == SheetVisibleEnum.Visible
                    merits[entry.name] = (score > 0 and is_visible, score, sheet.height)
        best = work.choose_sheet(merits)
        sheet = book.get_sheet_by_name(best, load_merged_cells=False)
        rows = sheet.to_python(skip_empty_area=False)
    for name in merits:
        if name != best:
            work.note("other_sheet", name)
    if {"xl/styles.xml", "xl/workbook.xml"} <= parts.keys():
        _write_currencies(parts, best, rows)
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(map(_text, row) for row in rows)
    return read_delimited(work, text.getvalue(), is_sheet=True)


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"  # The title "1999" arrives as 1999.0.
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(cell.total_seconds(), 60)
        return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:02g}"
    return str(cell).replace("\r", "")


def _unpack(data: bytes) -> dict[str, bytes]:
    """The XML parts of a workbook, unless reading it would take too much memory."""
    limits = {"limit": MAX_UNPACKED_BYTES // MB, "cells": MAX_WORKBOOK_CELLS}
    with ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise CatalogError("workbook_too_large", **limits)
        parts = {n: archive.read(n) for n in archive.namelist() if n.endswith((".xml", ".rels"))}
    for xml in (xml for name, xml in parts.items() if "worksheets/" in name):
        if last_rows := {cell[1]: cell[2] for cell in _FILLED_CELL.finditer(xml)}:
            # A sheet is held as a full grid, so one stray value far out costs gigabytes.
            column, row = max(last_rows, key=_column_number), max(map(int, last_rows.values()))
            if _column_number(column) * row > MAX_EMPTY_CELLS + len(xml):
                raise CatalogError("stray_cell", column=column.decode(), row=row)
            if _column_number(column) * row > MAX_WORKBOOK_CELLS:
                raise CatalogError("workbook_too_large", **limits)
    return parts


def _write_currencies(parts: dict[str, bytes], sheet: str, rows: list[list[Any]]) -> None:
    """Put its sign beside each number that is formatted as money, which calamine leaves bare."""
    styles, book = fromstring(parts["xl/styles.xml"]), fromstring(parts["xl/workbook.xml"])
    codes = {f.get("numFmtId"): f.get("formatCode", "") for f in styles.iterfind("*/{*}numFmt")}
    signs = {}
    for number, style in enumerate(styles.iterfind("{*}cellXfs/*")):
        code = (_MONEY_FORMATS | codes).get(style.get("numFmtId", ""), "")
        # "[$€-407]" is a sign and a country, and Japan's "¥" is not China's.
        code = re.sub(r"\[\$([^-\]]*)[^\]]*\]", r" \1 ", re.sub(r"[¥￥]-(411|ja)", "JPY-", code))
        if found := list(
            filter(currency_of, re.findall(r"[^\d\s#,.;_*\"()\[\]/-]+", code.replace("\\", "")))
        ):
            signs[str(number).encode()] = found[0]
    ids = {
        v for s in book.iterfind("*/{*}sheet") if s.get("name") == sheet for v in s.attrib.values()
    }
    links = fromstring(parts.get("xl/_rels/workbook.xml.rels", b"<none/>"))
    files = [PurePosixPath(link.get("Target", "")).name for link in links if link.get("Id") in ids]
    xml = parts.get(f"xl/worksheets/{files[0]}", b"") if files and signs else b""
    for cell in _FILLED_CELL.finditer(xml):
        if (style_id := re.search(rb' s="(\d+)"', cell[0])) and style_id[1] in signs:
            row, column = int(cell[2]) - 1, _column_number(cell[1]) - 1
            if row < len(rows) and column < len(rows[row]) and type(rows[row][column]) is float:
                rows[row][column] = f"{signs[style_id[1]]} {rows[row][column]:.4f}"


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))

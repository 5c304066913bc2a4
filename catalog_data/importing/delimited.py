"""CSV, TSV and other text exports.

DuckDB's sniffer is not used: one ragged row makes it see a single column, or drop rows silently.
"""

import csv
import io
import re
from collections.abc import Collection
from itertools import filterfalse, islice
from operator import methodcaller
from typing import NamedTuple

import chardet

from catalog_data.database import literal
from catalog_data.errors import CatalogError
from catalog_data.importing.columns import header_score
from catalog_data.importing.workspace import Table, Workspace
from catalog_data.sizes import MAX_CELL_CHARACTERS, MAX_COLUMNS, MAX_ROWS

# Not Big5: an accented Latin letter and the next one often make a plausible character of it.
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "gb18030", "cp1252"]
_ASCII = bytes(range(128))
_SEPARATORS = "\t,;|，"
_OTHER_FORMAT = re.compile(r"\s*(<\?xml|<!|<html|<table|#EXTM3U|%PDF)", re.IGNORECASE)
_ROWS_TO_HEADER = 50
_SPARE_CELLS = 3
_MAX_LINE_BYTES = 2_000_000


def decode(data: bytes) -> str:
    found = chardet.detect(_sample(data), include_encodings=_ENCODINGS, no_match_encoding="utf-8")
    return io.TextIOWrapper(io.BytesIO(data), found["encoding"] or "utf-8", "replace").read()


def _sample(data: bytes) -> bytes:
    """The lines with most to tell. chardet reads only the start, where there may be no Chinese
    yet, and one stray byte in its input makes it rule UTF-8 out for all the rest."""
    if b"\0" in data[:100]:  # Characters of two bytes cannot be cut into lines.
        return data
    lines = list(islice(filterfalse(methodcaller("isascii"), io.BytesIO(data)), 2000))
    telling = sorted(lines[1:], key=lambda line: -len(line.translate(None, _ASCII)))
    return b"".join(lines[:1] + telling[: min(len(lines) * 3 // 4, 20)])


class _Header(NamedTuple):
    score: int
    cells: list[str]
    separator: str
    first_line: int
    last_line: int


def _find_header(text: str, separator: str, named: Collection[str]) -> _Header:
    """The row near the top that names the most fields; failing that, the first of the widest."""
    # The csv module refuses a longer field, and a header is never that far down.
    top = _requote(text[: csv.field_size_limit() // 2], separator)
    reader = csv.reader(io.StringIO(top), delimiter=separator, skipinitialspace=True)
    rows, line = [], 1
    for cells in islice(reader, _ROWS_TO_HEADER):
        score = header_score(cells[:MAX_COLUMNS], named)
        rows.append(_Header(score, cells, separator, line, reader.line_num))
        line = reader.line_num + 1
    widest = max(rows, key=lambda row: _filled(row.cells))
    best = max(rows, key=lambda row: row.score)
    # One telling word may be a heading, or a track called "Time" under headers that we don't know.
    is_doubtful = best.score == 1 and (
        _filled(best.cells) == 1 or best.first_line > widest.first_line
    )
    if best.score == 0 or (is_doubtful and _is_typical(widest, rows)):
        return widest
    return best


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _is_typical(row: _Header, rows: list[_Header]) -> bool:
    return 2 * sum(len(other.cells) == len(row.cells) for other in rows) > len(rows)


def _requote(text: str, separator: str, width: int = 0) -> str:
    """Mend cells that begin with a quote but are not quoted, such as `"Heroes" (live)`.

    DJ software quotes nothing, and read as CSV such a cell would swallow the rows after it.
    Knowing the `width` of a row, it also sees through a quote that a later row seems to close.
    """
    if '"' not in text:
        return text
    end = re.escape(separator) + r"\n"
    quoted = r'"(?:[^"]++|"")*+"'
    in_one_line = r'"(?:[^"\n]++|"")*+"'
    # Possessive, so one match passes over all that is sound and Python sees only the doubts.
    cell = rf'(?:(?<![^{end}]){in_one_line}(?![^{end}])|(?! *")[^{end}]*+)(?:[{end}]|\Z)'
    sound = rf'[^"]*[{end}]|{cell}'
    padded = rf" *({quoted}) *(?![^{end}])"
    backslashed = rf' *"((?:[^"\\\n]|\\.)*+)" *(?![^{end}])'
    faults = re.compile(rf"((?:{sound}){{0,1000}}+)(?:{padded}|{backslashed}|( *\"[^{end}]*))?")

    def mend(match: re.Match[str]) -> str:
        before, trimmed, escaped, bare = match.groups()
        if trimmed and _joins_rows(text, *match.span(2), separator, width):
            bare = re.split(f"[{end}]", trimmed, maxsplit=1)[0]
            return before + _quote(bare) + _requote(trimmed[len(bare) :], separator)
        if escaped is None and bare is None:
            return before + (trimmed or "")
        return before + _quote(bare or escaped.replace('\\"', '"'))

    return faults.sub(mend, text)


def _quote(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"'


def _joins_rows(text: str, start: int, stop: int, separator: str, width: int) -> bool:
    """Whether a quoted stretch runs over several lines that are each a whole row."""
    if text.find("\n", start, stop) < 0:
        return False
    last_break = text.find("\n", stop)
    # In a last column, lines of prose may have a comma or two each by chance.
    if width < 2 or (separator == "," and width < 4 and last_break == stop):
        return False
    lines = text[text.rfind("\n", 0, start) + 1 : last_break].split("\n")
    return all(line.count(separator) == width - 1 for line in lines if line)


def _refuse_oversized(text: str, first_line: int) -> None:
    if text.count("\n") > MAX_ROWS:
        raise CatalogError("too_many_rows", limit=MAX_ROWS)
    # A stretch with no break in it is part of too long a line.
    stretch = _MAX_LINE_BYTES // 8
    for start in range(0, len(text) - stretch, stretch):
        if text.find("\n", start, start + stretch) < 0:
            line = first_line + text.count("\n", 0, start)
            raise CatalogError("cell_too_long", line=line, limit=MAX_CELL_CHARACTERS)


def read_delimited(
    work: Workspace, text: str, named: Collection[str], *, is_sheet: bool = False
) -> Table:
    """Read separated text. In a sheet tabs separate, and a break inside a cell is no new line."""
    if text.count("\0", 0, 1000) > 3 or _OTHER_FORMAT.match(text):
        raise CatalogError("not_a_table")
    stated = re.match(r'"?sep=([^"\w\n ])"?[,;\t]*\n', text, re.IGNORECASE)
    if stated:
        text = text[stated.end() - 1 :]
    separators = "\t" if is_sheet else stated[1] if stated else _SEPARATORS
    header = max(
        (_find_header(text, separator, named) for separator in separators),
        key=lambda found: (found.score, _filled(found.cells)),
    )
    *top, body = (text + "\n").split("\n", header.last_line)
    for line, words in enumerate(top[: header.first_line - 1], 1):
        if words := words.strip(header.separator + ' "'):
            work.note("above_header", words, line=line)
    _refuse_oversized(body, header.last_line + 1)
    width = len(header.cells)
    body = body.replace("\0", " ")
    if not is_sheet:
        body = _requote(body, header.separator, width)

    names = [f"c{column}" for column in range(width + _SPARE_CELLS)]
    rows = f"""read_csv({work.save_lines(body)}, auto_detect = false, header = false,
        delim = {literal(header.separator)}, quote = '"', escape = '"', new_line = '\\n',
        columns = {dict.fromkeys(names, "TEXT")}, null_padding = true, strict_mode = false,
        parallel = false, max_line_size = {_MAX_LINE_BYTES})"""
    line_sql = f"{header.last_line - 1} + row_number() OVER ()"
    if '"' in body and not is_sheet:
        whole = f"concat({', '.join(names)})"
        breaks = f"strlen({whole}) - strlen(replace({whole}, chr(10), ''))"
        line_sql += f" + sum({breaks}) OVER (ROWS UNBOUNDED PRECEDING) - ({breaks})"
    overflows = f"trim(concat({', '.join(names[width:])})) <> ''"
    source = f"SELECT *, {line_sql} AS line, {overflows} AS overflows FROM {rows}"
    return Table(source, header.cells, names[:width])

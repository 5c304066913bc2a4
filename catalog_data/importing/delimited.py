"""CSV, TSV and other text exports.

DuckDB's sniffer is not used: one ragged row makes it see a single column, or drop rows silently.
"""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

import chardet

from catalog_data.database import literal
from catalog_data.errors import CatalogError
from catalog_data.importing.columns import header_score
from catalog_data.importing.header import Row, find_header, is_tabular
from catalog_data.importing.workspace import Table, Workspace
from catalog_data.sizes import MAX_CELL_CHARACTERS, MAX_COLUMNS, MAX_ROWS

_SEPARATORS = "\t,;|，"
_OTHER_FORMAT = re.compile(r"\s*(<\?xml|<!|<html|<table|#EXTM3U|%PDF)", re.IGNORECASE)
_ROWS_TO_HEADER = 50
_ONE_LINE_EACH = re.compile(r'(?:[^"]*+"[^"\n]*+")*+[^"]*+')  # No quote runs past its line.
_SPARE_CELLS = 3
_MAX_LINE_BYTES = 2_000_000


def detect(data: bytes) -> str:
    era = chardet.EncodingEra.MODERN_WEB  # Else a few accents pass for a code page of DOS or a Mac.
    found = chardet.detect(data, encoding_era=era, max_bytes=len(data) or 1)["encoding"]
    return "utf-8" if found in (None, "ascii") else found


def decode(data: bytes, encoding: str | None = None) -> str:
    text = data.decode(encoding or detect(data), "replace").removeprefix("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _top_rows(work: Workspace, text: str, separator: str) -> list[Row]:
    # The csv module refuses a longer field, and a header is never that far down.
    top = "".join(_requote(text[: csv.field_size_limit() // 2], separator))
    reader = csv.reader(io.StringIO(top), delimiter=separator, skipinitialspace=True)
    rows, line = [], 1
    for cells in islice(reader, _ROWS_TO_HEADER + min(work.header_row or 0, len(top))):
        rows.append(Row(cells[: MAX_COLUMNS + 1], line, reader.line_num))
        line = reader.line_num + 1
    return [row for row in rows if row.filled] or rows


def _find_layout(work: Workspace, text: str, separators: str) -> tuple[str, Row]:
    """The separator that gives the best header, or failing that the most like a table."""
    layouts = []
    for separator in separators:
        header = find_header(rows := _top_rows(work, text, separator), work)
        score, width = header_score(header.cells, work.named), len(header.cells)
        is_table = width > 1 and is_tabular(rows)
        alike = is_table * sum(len(row.cells) == width for row in rows)
        layouts.append(((score * (width > 1), alike, score, is_table * width), separator, header))
    return max(layouts, key=lambda layout: layout[0])[1:]


def _requote(text: str, separator: str, width: int = 0, start: int = 0) -> Iterator[str]:
    """Mend cells that begin with a quote but are not quoted, such as `"Heroes" (live)`.

    DJ software quotes nothing, and read as CSV such a cell would swallow the rows after it.
    Knowing the `width` of a row, it also sees through a quote that a later row seems to close.
    """
    end = re.escape(separator) + r"\n"
    quoted = r'"(?:[^"]++|"")*+"'
    in_one_line = r'"(?:[^"\n]++|"")*+"'
    # Possessive, so one match passes over all that is sound and Python sees only the doubts.
    up_to_quoted = rf'[^"]{{0,1000}}+(?<![^{end}]){in_one_line}(?:[{end}]|\Z)'
    sound = rf'{up_to_quoted}|[^"]{{0,1000}}[{end}]|(?! *")[^{end}]*+(?:[{end}]|\Z)'
    padded = rf" *({quoted}) *(?![^{end}])"
    backslashed = rf' *"((?:[^"\\\n]|\\.)*+)" *(?![^{end}])'
    faults = re.compile(rf"((?:{sound}){{0,1000}}+)(?:{padded}|{backslashed}|( *\"[^{end}]*))?")
    for match in faults.finditer(text, start):
        before, trimmed, escaped, bare = match.groups()
        yield before
        if trimmed and _joins_rows(text, *match.span(2), separator, width):
            bare = re.split(f"[{end}]", trimmed, maxsplit=1)[0]
            yield from (_quote(bare), *_requote(trimmed[len(bare) :], separator))
        elif escaped is None and bare is None:
            yield trimmed or ""
        else:
            yield _quote(bare or escaped.replace('\\"', '"'))


def _quote(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"'


def _joins_rows(text: str, start: int, stop: int, separator: str, width: int) -> bool:
    """Whether a quoted stretch runs over several lines that are each a whole row."""
    if text.find("\n", start, stop) < 0:
        return False
    last_break = text.find("\n", stop) % (len(text) + 1)  # The end, if there is none.
    # In a last column, lines of prose may have a comma or two each by chance.
    if width < 2 or (separator == "," and width < 4 and last_break == stop):
        return False
    lines = text[text.rfind("\n", 0, start) + 1 : last_break].split("\n")
    return all(line.count(separator) == width - 1 for line in lines if line.strip())


def _refuse_oversized(text: str) -> None:
    if text.count("\n") > MAX_ROWS:
        raise CatalogError("too_many_rows", limit=MAX_ROWS)
    # A stretch with no break in it is part of too long a line.
    stretch = _MAX_LINE_BYTES // 8
    for start in range(0, len(text) - stretch, stretch):
        if text.find("\n", start, start + stretch) < 0:
            line = 1 + text.count("\n", 0, start)
            raise CatalogError("cell_too_long", line=line, limit=MAX_CELL_CHARACTERS)


def read_delimited(work: Workspace, text: str, *, is_sheet: bool = False) -> Table:
    """Read separated text. In a sheet tabs separate, and a break inside a cell is no new line."""
    if text.count("\0", 0, 1000) > 3 or _OTHER_FORMAT.match(text):
        raise CatalogError("not_a_table")
    stated = re.match(r'"?sep=([^"\w\n ])"?[,;\t]*\n', text, re.IGNORECASE)
    if stated:
        text = text[stated.end() - 1 :]
    separators = "\t" if is_sheet else stated[1] if stated else _SEPARATORS
    _refuse_oversized(text := text.replace("\0", " "))
    separator, header = _find_layout(work, text, separators)
    work.facts["header_row"] = header.first_line if header.filled else 0
    if work.header_row and not header.filled:
        raise CatalogError("no_such_row", line=work.header_row)
    top = re.findall(r".*\n?", text[: csv.field_size_limit()])[: header.last_line]
    for line, words in enumerate(top[: header.first_line - 1], 1):
        if words := words.strip(separator + ' "\n'):
            work.note("above_header", words, line=line)
    start, width = sum(map(len, top)), len(header.cells)
    path = work.save([text[start:]] if is_sheet else _requote(text, separator, width, start))

    names = [f"c{column}" for column in range(width + _SPARE_CELLS)]
    rows = f"""read_csv({path}, auto_detect = false, header = false,
        delim = {literal(separator)}, quote = '"', escape = '"', new_line = '\\n',
        columns = {dict.fromkeys(names, "TEXT")}, null_padding = true, strict_mode = false,
        parallel = false, max_line_size = {_MAX_LINE_BYTES})"""
    line_sql = f"{header.last_line - 1} + row_number() OVER ()"
    if not is_sheet and not _ONE_LINE_EACH.fullmatch(text):
        whole = f"concat({', '.join(names)})"
        breaks = f"strlen({whole}) - strlen(replace({whole}, chr(10), ''))"
        line_sql += f" + sum({breaks}) OVER (ROWS UNBOUNDED PRECEDING) - ({breaks})"
    overflows = f"trim(concat({', '.join(names[width:])})) <> ''"
    source = f"SELECT *, {line_sql} AS line, {overflows} AS overflows FROM {rows}"
    return Table(source, header.cells, names[:width])

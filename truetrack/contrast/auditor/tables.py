"""Songs in a table, whichever way up it is and whatever divides its cells."""

import re
from collections.abc import Iterator
from itertools import groupby, zip_longest
from operator import itemgetter
from typing import NamedTuple

from truetrack.contrast.auditor.cues import cue
from truetrack.contrast.auditor.mentions import Mention
from truetrack.contrast.auditor.records import field_kind, record

_DIVIDERS = [r"\|", r"\t", r"(?<=\S)  +(?=\S)", ";", ","]
_CELLS = {
    divider: re.compile(rf'(?:^|{divider}) *("[^"]*"(?= *(?:{divider}|$))|.*?(?={divider}|$))')
    for divider in _DIVIDERS
}


class _Cell(NamedTuple):
    text: str
    start: int


def table_rows(text: str) -> Iterator[Mention]:
    for divider, block in groupby(_divided_lines(text), key=itemgetter(0)):
        if divider:
            rows = [_cells(line, divider) for _, line in block]
            yield from _by_row(text, rows) or _by_column(text, rows)


def _divided_lines(text: str) -> Iterator[tuple[str, re.Match[str]]]:
    """Bars and tabs always divide cells. Failing those, what divided the line above still does."""
    divider = ""
    for line in re.finditer(r"^.*$", text, re.MULTILINE):
        if re.search(r"\w", line[0]):  # Rules and empty lines are passed over.
            likely = (*_DIVIDERS[:2], divider, *_DIVIDERS[2:])
            divider = next((mark for mark in likely if mark and re.search(mark, line[0])), "")
            yield divider, line


def _cells(line: re.Match[str], divider: str) -> list[_Cell]:
    indent = len(line[0]) - len(line[0].lstrip().removeprefix("|"))
    found = _CELLS[divider].finditer(line[0][indent:])
    return [_Cell(cell[1].strip(), line.start() + indent + cell.start(1)) for cell in found]


def _by_row(text: str, rows: list[list[_Cell]]) -> list[Mention]:
    mentions = []
    kinds: list[str | None] = []
    for row in rows:
        if header := _header(row):
            kinds = header
        elif kinds and (mention := _entry(text, kinds, row)):
            mention.start, mention.end = row[0].start, row[-1].start + len(row[-1].text)
            mentions.append(mention)
    return mentions


def _by_column(text: str, rows: list[list[_Cell]]) -> list[Mention]:
    labels, *columns = map(list, zip_longest(*rows, fillvalue=_Cell("", 0)))
    kinds = _header(labels) if len(rows) < 12 else []
    return [mention for column in columns if (mention := _entry(text, kinds, column))]


def _header(cells: list[_Cell]) -> list[str | None]:
    if any(re.search(r":|\d\d", cell.text) or len(cell.text) > 30 for cell in cells):
        return []
    kinds = [field_kind(cell.text) for cell in cells]
    if "title" not in kinds and "artist" in kinds[1:] and not kinds[kinds.index("artist") - 1]:
        label = cells[kinds.index("artist") - 1].text  # Whatever it is called, if not an album.
        if cue("artist_label").fullmatch(cells[kinds.index("artist")].text.strip("* ")) and not (
            cue("not_a_song", "other_label").search(label) or label == "#"
        ):
            kinds[kinds.index("artist") - 1] = "title"
    return kinds if "title" in kinds and len(set(kinds)) > 1 and kinds.count("title") < 3 else []


def _entry(text: str, kinds: list[str | None], cells: list[_Cell]) -> Mention | None:
    given = {kind: cell for kind, cell in reversed([*zip(kinds, cells, strict=False)]) if kind}
    fields = {kind: cell.text for kind, cell in given.items()}
    sums_up = cue("total").search(cells[0].text) and not re.search(r"\w", fields.get("artist", ""))
    if sums_up or not re.search(r"\w", fields.get("title", "")):
        return None
    title = given["title"].start, given["title"].start + len(fields["title"])
    return record(text, title, title, fields)

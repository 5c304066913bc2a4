"""Tables of any drawing, turned into lines of labelled fields."""

import re
from collections.abc import Iterator

from truetrack.contrast.auditor.cues import FIELDS, cue
from truetrack.contrast.auditor.markup import Traced, inserted, joined

# A Markdown parser knows only the first of these, and only under a rule of dashes.
_CELLS = [
    re.compile(pattern)
    for pattern in (
        r"(?:^\|)?([^|]*)(?:\||$)",
        r"([^\t]*)(?:\t|$)",
        r"([^;]*)(?:;|$)",
        r' *("[^"]*"|[^,]*)(?:,|$)',
        r"(\S+(?: \S+)*)",
    )
]
Row = list[Traced]


def labelled_rows(lines: list[Traced]) -> Iterator[tuple[Traced, bool]]:
    """Each line, and whether it is a row. A header stays a line, which leads in to its rows."""
    header: Row = []
    drawing = _CELLS[0]
    rows = [_cells(line, drawing) for line in lines if re.search(r"\w", line.text)]
    if _lies_on_its_side(rows):
        header, *songs = map(list, zip(*rows, strict=True))
        yield from ((_labelled(header, song, first="title"), True) for song in songs)
        return
    for line, following in zip(lines, [*lines[1:], None], strict=True):
        if not re.search(r"\w", line.text):
            yield line, False
        elif header and len(row := _cells(line, drawing)) > 1:
            yield _labelled(header, row), True
        elif following and (found := _drawing(line, following)):
            header, drawing = _cells(line, found), found
            yield line, False
        else:
            header = []
            yield line, line.text.count("|") > 2 and line.text.endswith("|")


def _drawing(line: Traced, following: Traced) -> re.Pattern[str] | None:
    """What parts the cells, if the line is a header."""
    if "|" in line.text and re.fullmatch(r"[|: -]+", following.text):
        return _CELLS[0]
    for pattern in _CELLS:
        names = [cell.text for cell in _cells(line, pattern)]
        if sum(bool(_field(name)) for name in names if len(name) < 20 and ":" not in name) > max(
            1, len(names) // 2
        ):
            return pattern
    return None


def _cells(line: Traced, pattern: re.Pattern[str]) -> Row:
    found = (cell for cell in pattern.finditer(line.text) if cell[0])
    return [line[slice(*cell.span(1))].rewritten(r"\A +|(?<! ) +\Z", "") for cell in found]


def _field(name: str) -> str:
    """ "Song price" is a price, and "Song / Artist" holds a title."""
    name = re.split("[(/&]", name)[0].strip('*" ')
    name = "" if re.search(r"\d", name) else name
    whole = (field for field in FIELDS if cue(field).fullmatch(name))
    ending = (field for field in FIELDS[1:] if cue(field).search(name))
    return next(whole, "") or next(ending, "")


def _lies_on_its_side(rows: list[Row]) -> bool:
    return (
        len({len(row) for row in rows}) == 1
        and len(rows[0]) > 1
        and sum(bool(_field(row[0].text)) and len(row[0].text) < 12 for row in rows[1:]) > 1
        and not any(
            _field(cell.text) or cue("other_label").fullmatch(cell.text) for cell in rows[0][1:]
        )
    )


def _labelled(header: Row, row: Row, first: str = "") -> Traced:
    """As `title: Stay | price: 99 (USD)`: a header's unit follows the value."""
    fields = [first or _field(header[0].text), *(_field(name.text) for name in header[1:])]
    pieces = []
    for name, field, cell in zip(header, fields, row, strict=False):
        if cell.text:
            label = field or ("note" if "title" in fields else "")
            unit = "".join(re.findall(r"\(.*", name.text)) if field == "price" else ""
            before = inserted(f"{label}: " * bool(label), cell.sources[0])
            pieces += [before, cell, inserted(f" {unit}| ", cell.sources[-1])]
    return joined(pieces)

"""What the steps of an import share."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import duckdb

from catalog_data.database import OFFLINE, Row, literal
from catalog_data.errors import CatalogError, listed
from catalog_data.glossary import fold


class Table(NamedTuple):
    """A file of any format, as SQL that gives its cells as text."""

    source: str
    """A query with the columns `line` and `overflows`, and whatever `cells` refer to."""
    headers: list[str]
    cells: list[str]
    """For each header, an expression over `source`."""


@dataclass
class Workspace:
    """The user's choices, a scratch database and folder, and what has been found so far."""

    folder: Path
    facts: dict[str, Any]
    columns: Mapping[str, str]
    currency: str | None
    encoding: str | None
    sheet: str | None
    header_row: int | None

    def __post_init__(self) -> None:
        self.named = {fold(name) for name in self.columns.values() if name and not name.isdecimal()}
        config = OFFLINE | {"memory_limit": "1GB", "temp_directory": str(self.folder / "spill")}
        self._connection = duckdb.connect(config=config)
        self.run("SET enable_progress_bar = false")
        self.run("CREATE TABLE problems (line INTEGER, kind TEXT, field TEXT, value TEXT)")

    def run(self, sql: str, *values: object) -> list[Row]:
        return self._connection.execute(sql, values).fetchall()

    def value(self, sql: str) -> Any:
        rows = self.run(sql)
        return rows[0][0] if rows else None

    def load(self, table: str, columns: dict[str, str], rows: Iterable[Sequence[object]]) -> None:
        """Make a table of Python rows. As one JSON text they cross far faster than one by one."""
        records = json.dumps([dict(zip(columns, row, strict=True)) for row in rows])
        shape = literal(json.dumps([columns]))
        select = f"SELECT unnest(from_json(?, {shape}), max_depth := 2)"
        self.run(f"CREATE OR REPLACE TABLE {table} AS {select}", records)

    def save(self, pieces: Iterable[str]) -> str:
        """Write a text for DuckDB to read, after one blank line, and return its path as SQL."""
        with (self.folder / "lines.txt").open("w", encoding="utf-8", newline="") as file:
            file.write(" \n")
            file.writelines(pieces)
        return literal(file.name)

    def choose_sheet(self, merits: Mapping[str, tuple[int, ...]]) -> str:
        """The user's choice among a workbook's sheets or a document's lists, or else the best."""
        self.facts["sheets"] = names = list(merits)
        wanted = [name for name in names if not self.sheet or fold(name) == fold(self.sheet)]
        if not wanted:
            kind = "unknown_sheet" if names else "no_tracks"
            raise CatalogError(kind, sheet=self.sheet, listed=listed(names))
        self.facts["sheet"] = best = max(wanted, key=lambda n: (n == self.sheet, merits[n]))
        return best

    def note(
        self, kind: str, value: str, field: str | None = None, line: int | None = None
    ) -> None:
        self.run("INSERT INTO problems VALUES (?, ?, ?, left(?, 80))", line, kind, field, value)

    def note_rows(self, kind: str, value: str, rows: str, field: str | None = None) -> int:
        """Note a problem on each of some rows, and count them; `value` and `rows` are SQL."""
        select = f"SELECT line, ?, ?, left({value}::TEXT, 80) FROM {rows}"
        return int(self.run(f"INSERT INTO problems {select}", kind, field)[0][0])

    def close(self) -> None:
        self._connection.close()

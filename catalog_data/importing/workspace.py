"""What the steps of an import share."""

import json
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import duckdb

from catalog_data.database import OFFLINE, Row, literal


class Table(NamedTuple):
    """A file of any format, as SQL that gives its cells as text."""

    source: str
    """A query with the columns `line` and `overflows`, and whatever `cells` refer to."""
    headers: list[str]
    cells: list[str]
    """For each header, an expression over `source`."""


class Workspace:
    """A scratch database and folder, and the list of problems met so far."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        config = OFFLINE | {"memory_limit": "1GB", "temp_directory": str(folder / "spill")}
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

    def save_lines(self, text: str) -> str:
        """Write a text for DuckDB to read, after one blank line, and return its path as SQL."""
        path = self.folder / "lines.txt"
        # DuckDB skips empty lines, which would put every later line number out.
        path.write_text(re.sub(r"\n(?=\n)", "\n ", " \n" + text), "utf-8", newline="")
        return literal(str(path))

    def note(
        self, kind: str, value: str, field: str | None = None, line: int | None = None
    ) -> None:
        self.run("INSERT INTO problems VALUES (?, ?, ?, left(?, 80))", line, kind, field, value)

    def note_rows(self, kind: str, value: str, rows: str, field: str | None = None) -> None:
        """Note a problem on each of some rows; `value` and `rows` are SQL."""
        select = f"SELECT line, ?, ?, left({value}::TEXT, 80) FROM {rows}"
        self.run(f"INSERT INTO problems {select}", kind, field)

    def close(self) -> None:
        self._connection.close()

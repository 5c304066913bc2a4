"""Reading an imported catalog: the layout of its tables, and safe ways to query them.

tracks     one row a track, sorted by style and tempo so that a search reads few blocks
name_sets  (field, name, set_id): the combinations of styles, or of moods, that hold a name
artists    (key, name, tracks)
problems   (line, kind, field, value)
facts      one JSON object: name counts, columns, currency, and the like
"""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import duckdb

from catalog_data.track import Track

Row = tuple[Any, ...]

NAME_SEPARATOR = "\x1f"
LIST_FIELDS = ("styles", "moods", "instruments")

OFFLINE: dict[str, Any] = {"autoinstall_known_extensions": False}


def literal(value: str | float | bool) -> str:
    """A value as SQL. With constants in the text, DuckDB plans a query once and not twice."""
    if isinstance(value, str):
        # Half a surrogate pair and NUL can come from JSON, and no stored text holds either.
        text = value.encode("utf-8", "replace").decode().replace("\0", "\ufffd")
        return "'" + text.replace("'", "''") + "'"
    return f"{value!r}::DOUBLE" if isinstance(value, float) else str(value)


def literals(values: Iterable[str]) -> str:
    """A subquery of many texts, which is far quicker to parse than a list of constants."""
    joined = NAME_SEPARATOR.join(value.replace(NAME_SEPARATOR, " ") for value in values)
    return f"(SELECT unnest(string_split({literal(joined)}, {literal(NAME_SEPARATOR)})) AS value)"


class Database:
    """A read-only connection that threads can share, and that can reach no other file."""

    def __init__(self, path: Path) -> None:
        config = OFFLINE | {"enable_external_access": False}
        self._connection = duckdb.connect(path, read_only=True, config=config)
        self.facts: dict[str, Any] = json.loads(self.rows("FROM facts")[0][0])
        # Every column that a query names costs time, even one with nothing in it.
        self._fields = [field for field, known in self.facts["known"].items() if known]
        self._columns = ", ".join(self._fields)

    def rows(self, sql: str) -> list[Row]:
        # A connection holds one result at a time: without a cursor of its own, a thread can be
        # handed another visitor's rows.
        with self._connection.cursor() as cursor:
            return cursor.execute(sql).fetchall()

    def tracks(self, clauses: str) -> list[Track]:
        return list(map(self._track, self.rows(f"SELECT {self._columns} FROM tracks {clauses}")))

    def tracks_at(self, rows: Sequence[int]) -> dict[int, Track]:
        """Tracks by their row numbers, in the order of the file."""
        if not rows:
            return {}
        where = f"rowid IN ({', '.join(map(str, rows))})"
        found = self.rows(f"SELECT {self._columns}, line, rowid FROM tracks WHERE {where}")
        return {row[-1]: self._track(row) for row in sorted(found, key=lambda row: row[-2])}

    def _track(self, row: Row) -> Track:
        values = dict(zip(self._fields, row, strict=False))
        for field in LIST_FIELDS:
            values[field] = values[field].split(NAME_SEPARATOR) if values.get(field) else []
        return Track(**values)

    def close(self) -> None:
        self._connection.close()

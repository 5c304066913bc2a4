"""Reading an imported catalog: the layout of its tables, and safe ways to query them.

tracks     one row a track, sorted by style and tempo so that a search reads few blocks
name_sets  (field, name, set_id): the combinations of styles, or of moods, that hold a name
artists    (key, name, tracks)
problems   (line, kind, field, value)
facts      one JSON object: name counts, columns, currency, and the like
"""

import json
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import duckdb

from catalog_data.fields import LIST_FIELDS
from catalog_data.track import Track

Row = tuple[Any, ...]

NAME_SEPARATOR = "\x1f"

# DuckDB keeps a note of every buffer that a query has used, some 40 MB of them, until it is closed.
QUERIES_A_CONNECTION = 1000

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
        self._path = path
        self._connection = self._connect()
        self._queries = 0
        # A connection takes one query at a time, and DuckDB keeps over a megabyte for each thread
        # that ever asked it. A large query still uses every core.
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="catalog")
        self.facts: dict[str, Any] = json.loads(self.rows("FROM facts")[0][0])
        # Every column that a query names costs time, even one with nothing in it.
        self._fields = [field for field, known in self.facts["known"].items() if known]
        self._columns = ", ".join(self._fields)

    def rows(self, sql: str) -> list[Row]:
        return self._thread.submit(self._run, sql).result()

    def arrays(self, sql: str) -> dict[str, Any]:
        """Each column as a NumPy array, for results that are too long for tuples."""
        return self._thread.submit(lambda: self._connection.execute(sql).fetchnumpy()).result()

    def _run(self, sql: str) -> list[Row]:
        rows = self._connection.execute(sql).fetchall()
        self._queries += 1
        # Another process may have pruned the file from the cache since it was opened.
        if self._queries % QUERIES_A_CONNECTION == 0 and self._path.exists():
            self._connection.close()
            self._connection = self._connect()
        return rows

    def _connect(self) -> duckdb.DuckDBPyConnection:
        config = OFFLINE | {"enable_external_access": False}
        connection = duckdb.connect(self._path, read_only=True, config=config)
        return connection.execute("SET enable_progress_bar = false")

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
        """Waits for the queries that were asked before."""
        self._thread.submit(lambda: self._connection.close()).result()

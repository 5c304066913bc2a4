"""The limits as SQL. `Filters.broken_by` is the same in Python, and tests hold the two together."""

from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from catalog_data.database import Database, literal, literals
from catalog_data.glossary import fold

Limits = Mapping[str, Any]
"""The filters that apply to this catalog, by name, with names in its spelling."""

FIELD_OF = {
    "styles": "styles",
    "exclude_styles": "styles",
    "bpm_min": "bpm",
    "bpm_max": "bpm",
    "budget": "price",
    "max_price": "price",
    "moods": "moods",
    "instrumental": "instrumental",
    "clean": "explicit",
    "min_seconds": "duration_s",
    "max_seconds": "duration_s",
    "total_minutes": "duration_s",
    "title": "title",
    "artist": "artist",
}
"""The field of a track that each limit needs."""

BOUNDS = {
    "bpm_min": ("tempo", ">="),
    "bpm_max": ("tempo", "<="),
    "min_seconds": ("duration_s", ">="),
    "max_seconds": ("duration_s", "<="),
    "max_price": ("price", "<="),
    "budget": ("price", "<="),
}
_MOST_INLINE_SETS = 100
_PRICE_UNITS = 10_000


def price_units(price: float | None) -> int:
    """A price as an integer, so that sums meet a budget exactly: 0.1 + 0.2 is within 0.3."""
    return round((price or 0) * _PRICE_UNITS)


def price_of(units: int) -> float:
    return units / _PRICE_UNITS


class Candidate(NamedTuple):
    """As much of a track as choosing needs. Sorted, candidates come best fit first."""

    misfit: int
    shuffle: int
    row: int
    cost: int
    seconds: float
    artist: int
    song: int


class Matcher:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._in_sets = lru_cache(maxsize=1024)(self._find_sets)

    def where(self, limits: Limits) -> str:
        return " AND ".join(self._condition(*limit) for limit in limits.items()) or "true"

    def count(self, limits: Limits, also: str = "true") -> int:
        [(count,)] = self._database.rows(
            f"SELECT count(*) FROM tracks WHERE {self.where(limits)} AND {also}"
        )
        return int(count)

    def values(self, column: str, limits: Limits, also: str) -> list[float]:
        """The distinct values of a column among the matches, ascending."""
        where = f"{self.where(limits)} AND {also}"
        rows = self._database.rows(f"SELECT DISTINCT {column} FROM tracks WHERE {where} ORDER BY 1")
        return [value for (value,) in rows]

    def candidates(
        self, limits: Limits, skip: Collection[str], orders: Sequence[str], each: int
    ) -> tuple[int, list[Candidate]]:
        """In one scan, the count of matches and the first few of them in each of some orders."""
        # Whoever names a title wants to see every version of it.
        song = "rowid" if "title" in limits else "song"
        columns = "misfit, shuffle, row, price, duration_s, artist_hash, song"
        unseen = f"WHERE id NOT IN {literals(skip)}" if skip else ""
        firsts = " UNION ALL ".join(
            f"(SELECT {columns} FROM matches {unseen}"
            f" ORDER BY {order}, misfit, shuffle, row LIMIT {each})"
            for order in orders
        )
        rows = self._database.rows(f"""
            WITH matches AS MATERIALIZED (
                SELECT {_misfit(limits)} AS misfit, shuffle, rowid AS row, price, duration_s,
                    artist_hash, {song} AS song {", id" if skip else ""}
                FROM tracks WHERE {self.where(limits)}
            )
            {firsts} UNION ALL SELECT -1, 0, count(*), 0, 0, 0, 0 FROM matches
        """)
        counted, *found = sorted(
            Candidate(misfit, shuffle, row, price_units(price), seconds or 0, artist, song)
            for misfit, shuffle, row, price, seconds, artist, song in set(rows)
        )
        return counted.row, found

    def _condition(self, name: str, value: Any) -> str:
        if name in BOUNDS:
            return " ".join([*BOUNDS[name], literal(value)])
        match name:
            case "styles" | "moods":
                return self._in_sets(name, tuple(value))
            case "exclude_styles":
                return f"NOT {self._in_sets('styles', tuple(value))}"
            case "title" | "artist":
                return f"contains({name}_key, {literal(fold(value))})"
            case "instrumental":
                return f"instrumental = {value}"
            case "clean" if value:
                return "NOT explicit"
            case "total_minutes":
                return "duration_s NOT NULL"
        return "true"

    def _find_sets(self, field: str, names: tuple[str, ...]) -> str:
        listed = ", ".join(map(literal, names))
        sets = f"SELECT set_id FROM name_sets WHERE field = '{field}' AND name IN ({listed})"
        found = self._database.rows(f"{sets} LIMIT {_MOST_INLINE_SETS + 1}")
        # Constants let DuckDB skip most of the table; too many take longer to plan than to scan.
        if len(found) <= _MOST_INLINE_SETS:
            sets = ", ".join(str(set_id) for (set_id,) in found)
        return f"{field}_set IN ({sets})" if found else "false"


INEXACT = 1000
"""What each step away from the very name that was asked for adds to a misfit."""


def _misfit(limits: Limits) -> str:
    """SQL for how poorly a match fits: an inexact name, then tenths of the way to a tempo limit."""
    parts = [
        f"({name} <> {literal(limits[name])})::INTEGER * {INEXACT}"
        f" + ({name}_key <> {literal(fold(limits[name]))})::INTEGER * {2 * INEXACT}"
        for name in ("title", "artist")
        if name in limits
    ]
    if "bpm_min" in limits and "bpm_max" in limits:
        low, high = limits["bpm_min"], limits["bpm_max"]
        parts.append(f"abs(2 * tempo - {low + high}) * 10 // {max(high - low, 1)}")
    return " + ".join(parts) or "0"

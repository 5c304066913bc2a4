"""The tracks that meet the limits, found in SQL."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from catalog_data.database import Database, literal, literals
from catalog_data.filters import LIMITS
from catalog_data.glossary import fold
from catalog_data.index import NameIndex
from catalog_data.limits import Titled, as_list

Limits = Mapping[str, Any]
"""The filters that apply to this catalog, by name, with names in its spelling."""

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
    def __init__(self, database: Database, index: NameIndex) -> None:
        self._database = database
        self.index = index

    def where(self, limits: Limits) -> str:
        conditions = (LIMITS[name].sql(value, self.index) for name, value in limits.items())
        return " AND ".join(conditions) or "true"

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


INEXACT = 1000
"""What each step away from the very name that was asked for adds to a misfit."""


def _misfit(limits: Limits) -> str:
    """SQL for how poorly a match fits: an inexact name, then tenths of the way to a tempo limit."""
    parts = []
    for name, value in limits.items():
        if isinstance(limit := LIMITS[name], Titled) and not limit.excludes:
            spelled = ", ".join(map(literal, as_list(value)))
            keys = ", ".join(literal(fold(each)) for each in as_list(value))
            parts.append(f"({limit.field} NOT IN ({spelled}))::INTEGER * {INEXACT}")
            parts.append(f"({limit.field}_key NOT IN ({keys}))::INTEGER * {2 * INEXACT}")
    if "bpm_min" in limits and "bpm_max" in limits:
        low, high = limits["bpm_min"], limits["bpm_max"]
        parts.append(f"abs(2 * tempo - {low + high}) * 10 // {max(high - low, 1)}")
    return " + ".join(parts) or "0"

"""The tracks that meet the limits, found in SQL."""

from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from catalog_data.database import Database, literal, literals
from catalog_data.filters import LIMITS
from catalog_data.glossary import fold
from catalog_data.index import NameIndex
from catalog_data.limits import Titled, as_list

if TYPE_CHECKING:
    from catalog_data.ranking.postings import Rows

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

    misfit: float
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

    def rows(self, limits: Limits) -> "Rows":
        sql = f"SELECT rowid::INTEGER AS row FROM tracks WHERE {self.where(limits)}"
        rows: Rows = self._database.arrays(sql)["row"]
        return rows

    def candidates(
        self,
        limits: Limits,
        skip: Collection[str],
        orders: Sequence[str],
        each: int,
        ranked: Mapping[int, float] | None = None,
    ) -> tuple[int, list[Candidate]]:
        """In one scan, the count of matches and the first few of them in each of some orders.

        `ranked` is the only rows to consider, each with how poorly it suits a description.
        """
        # Whoever names a title wants to see every version of it.
        song = "tracks.rowid" if "title" in limits else "song"
        columns = "misfit, shuffle, row, price, duration_s, artist_hash, song"
        unseen = f"WHERE id NOT IN {literals(skip)}" if skip else ""
        firsts = " UNION ALL ".join(
            f"(SELECT {columns} FROM matches {unseen}"
            f" ORDER BY {order}, misfit, shuffle, row LIMIT {each})"
            for order in orders
        )
        misfit, source = _off_tempo(limits), "tracks"
        if ranked is not None:
            listed = f"unnest({list(ranked)}::INTEGER[]), unnest({list(ranked.values())}::FLOAT[])"
            source += f" JOIN (SELECT {listed}) AS ranked(place, unsuited) ON place = tracks.rowid"
            misfit = "unsuited" if "title" in limits else f"unsuited + {_REPEATED_TUNE}"
        rows = self._database.rows(f"""
            WITH matches AS MATERIALIZED (
                SELECT {_inexactness(limits)} + {misfit} AS misfit, shuffle, tracks.rowid AS row,
                    price, duration_s, artist_hash, {song} AS song {", id" if skip else ""}
                FROM {source} WHERE {self.where(limits)}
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

# Versions of one tune suit a description alike, and would fill a list: "Rag - Slow", "Rag (Fast)",
# "Rag No. 2". The second gives way a little, and any more give way a lot.
_VERSION = r"( [-–:] | ?[(\[（]| (no\.? ?|part |v)?([0-9]+|[ivx]{1,3}|one|two|three|four)\b).*"
_REPEATED_TUNE = f"""[0, 1, 8][least(3, row_number() OVER (
    PARTITION BY artist_hash, regexp_replace(lower(title), '{_VERSION}', '') ORDER BY unsuited, line
))]"""


def _inexactness(limits: Limits) -> str:
    parts = []
    for name, value in limits.items():
        if isinstance(limit := LIMITS[name], Titled) and not limit.excludes:
            spelled = ", ".join(map(literal, as_list(value)))
            keys = ", ".join(literal(fold(each)) for each in as_list(value))
            parts.append(f"({limit.field} NOT IN ({spelled}))::INTEGER * {INEXACT}")
            parts.append(f"({limit.field}_key NOT IN ({keys}))::INTEGER * {2 * INEXACT}")
    return " + ".join(parts) or "0"


def _off_tempo(limits: Limits) -> str:
    """Tenths of the way from the middle of a range of tempos to its end."""
    if "bpm_min" not in limits or "bpm_max" not in limits:
        return "0"
    low, high = limits["bpm_min"], limits["bpm_max"]
    return f"abs(2 * tempo - {low + high}) * 10 // {max(high - low, 1)}"

"""Which tracks have a tag or a word. Built in memory, when a catalog is first ranked."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, reduce

import numpy as np
from numpy.typing import NDArray

from catalog_data.database import Database

Rows = NDArray[np.int32]
Scores = NDArray[np.floating]

_NO_ROWS: Rows = np.empty(0, np.int32)


class Postings:
    def __init__(
        self, database: Database, terms: str, keys: Callable[[str], Iterable[str]]
    ) -> None:
        """`terms` is SQL for a track's list of terms; a term is found by any of its `keys`."""
        found = database.arrays(f"""
            SELECT term, list(row) AS rows
            FROM (SELECT unnest({terms}) AS term, rowid::INTEGER AS row FROM tracks)
            GROUP BY term ORDER BY count(*) DESC, term
        """)
        self.terms: list[str] = found["term"].tolist()
        """Commonest first."""
        self._rows: list[Rows] = found["rows"].tolist()
        self._size: int = database.facts["known"]["id"]
        self._by_key: dict[str, list[Rows]] = {}
        for term, rows in zip(self.terms, self._rows, strict=True):
            for key in keys(term):
                self._by_key.setdefault(key, []).append(rows)

    def having_any(self, keys: Iterable[str]) -> Rows:
        """The rows with any of the keys. A row may come twice."""
        parts = (rows for key in keys for rows in self._by_key.get(key, []))
        return np.concatenate([_NO_ROWS, *parts])

    def having_all(self, keys: Sequence[str]) -> Rows:
        if not all(key in self._by_key for key in keys):
            return _NO_ROWS
        each = sorted((self.having_any([key]) for key in keys), key=len)
        return reduce(lambda few, more: few[np.isin(few, more)], each)

    @cached_property
    def lengths(self) -> Scores:
        """How many terms each track has, and at least 1."""
        return np.maximum(self.sums([1] * len(self.terms)), 1)

    def sums(self, weights: Iterable[float]) -> Scores:
        """Given a weight for each term, each track's total."""
        totals = np.zeros(self._size, np.float32)
        for rows, weight in zip(self._rows, weights, strict=True):
            if weight:
                totals[rows] += weight
        return totals

    def lifts(self, chosen: Rows) -> list[float]:
        """For each term, its share of the chosen tracks less its share of all."""
        shares = np.zeros(self._size, np.float32)
        shares[chosen] = 1 / len(chosen)
        return [float(shares[rows].sum()) - len(rows) / self._size for rows in self._rows]

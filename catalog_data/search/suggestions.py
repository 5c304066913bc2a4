"""When nothing or too little fits: the smallest change that would give more."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import Any, NamedTuple

from catalog_data.filters import LIMITS, MAX_MONEY, Filters
from catalog_data.limits import Bound
from catalog_data.results import Suggestion
from catalog_data.search.engine import Search
from catalog_data.search.matching import Limits, price_of

_YIELDING = sorted(
    (name for name, limit in LIMITS.items() if limit.yields),
    key=lambda name: LIMITS[name].yields or 0,
)
_CLOSE_ENOUGH = 0.95


class _Change(NamedTuple):
    field: str
    value: Any


def _changed(limits: Limits, *changes: _Change) -> Limits:
    return {name: value for name, value in {**limits, **dict(changes)}.items() if value is not None}


class Adviser:
    """Works out changes by trying them on the catalog, so each promise is one that it keeps."""

    def __init__(self, search: Search, filters: Filters, limits: Limits, listed: int) -> None:
        self._search = search
        self._filters = filters
        self._limits = limits
        self._listed = listed
        self._fields = [name for name in _YIELDING if name in limits]

    def single_changes(self, other_styles: Sequence[str]) -> list[Suggestion]:
        """For each limit that is in the way, the least that it must give.

        `other_styles` are offered in place of styles that the catalog lacks.
        """
        now = self._reach(self._limits)
        fields = [name for name in self._fields if name != "styles" or not other_styles]
        changes = [change for name in fields if (change := self._loosen(self._limits, name, now))]
        changes.sort(key=self._size)
        changes += [_Change("styles", [style]) for style in other_styles]
        suggestions = (suggestion for change in changes for suggestion in self._tried([change]))
        return [
            s
            for s in suggestions
            if s.tracks > self._listed or (s.tracks and "total_minutes" in self._limits)
        ]

    def budget_that_suits(self) -> list[Suggestion]:
        """For a list that was left short of misfits: what the tracks that suit best would cost."""
        chosen = self._search.choose({**self._limits, "budget": MAX_MONEY}).chosen
        cost = price_of(self._search.spent + sum(candidate.cost for candidate in chosen))
        return [s for s in self._tried([_Change("budget", cost)]) if s.tracks > self._listed]

    def joint_changes(self) -> list[Suggestion]:
        """The fewest limits that must give together, each by as little as it can."""
        for size in 2, 3:
            for fields in combinations(self._fields, size):
                changes = [_Change(name, None) for name in fields]
                if self._search.matcher.count(_changed(self._limits, *changes)):
                    for place, name in reversed(list(enumerate(fields))):
                        others = _changed(self._limits, *changes[:place], *changes[place + 1 :])
                        changes[place] = self._loosen(others, name, 0) or changes[place]
                    return [suggestion for suggestion in self._tried(changes) if suggestion.tracks]
        return []

    def _reach(self, limits: Limits) -> float:
        """How much of what was asked for can be had: seconds of a set, or tracks."""
        tracks, seconds = self._search.thriftiest(limits), self._search.seconds(limits)
        if seconds is not None:
            return min(sum(track.seconds for track in tracks), seconds)
        return len(tracks) if "count" in limits else min(len(tracks), 1)

    def _loosen(self, limits: Limits, name: str, now: float) -> _Change | None:
        without = _changed(limits, _Change(name, None))
        limit = LIMITS[name]
        # With no limit on it, a track would pass whose value is unknown.
        loosest = {**limits, name: limit.loosest} if isinstance(limit, Bound) else without
        goal = self._reach(loosest)
        if goal <= now:
            return _Change(name, None) if self._reach(without) > now else None
        if not isinstance(limit, Bound):
            return _Change(name, None)
        if name == "budget":
            tracks = self._search.thriftiest(loosest)
            needed = tracks if "count" in limits or "total_minutes" in limits else tracks[:1]
            return _Change(name, price_of(self._search.spent + sum(track.cost for track in needed)))
        matcher = self._search.matcher
        outside = (
            f"NOT {matcher.where({name: limits[name]})} AND {matcher.where({name: limit.loosest})}"
        )
        values = matcher.values(limit.column, without, outside)
        if limit.scale.whole:
            values = sorted(set(map(math.floor if limit.is_floor else math.ceil, values)))
        if limit.is_floor:
            values.reverse()
        place = bisect_left(
            values, True, key=lambda value: self._reach({**limits, name: value}) >= goal
        )
        return _Change(name, values[min(place, len(values) - 1)]) if values else None

    def _size(self, change: _Change) -> float:
        if change.value is None:
            return math.inf
        before = self._limits[change.field]
        return float(abs(change.value - before) / max(before, change.value))

    def _tried(self, changes: Sequence[_Change]) -> Iterable[Suggestion]:
        if any(name == "budget" and (value or 0) > MAX_MONEY for name, value in changes):
            return []
        chosen = self._search.choose(_changed(self._limits, *changes)).chosen
        tracks = len(self._search.keep) + len(chosen)
        filters = self._filters.changed(**dict(changes))
        return [
            Suggestion(field=name, value=value, tracks=tracks, filters=filters)
            for name, value in changes
        ]


def falls_short(limits: Limits, tracks: int, kept: int, seconds: float | None) -> bool:
    """Whether a list is less than was asked for. With no count, one new track is an answer."""
    if "total_minutes" in limits:
        return (seconds or 0) < float(limits["total_minutes"]) * 60 * _CLOSE_ENOUGH
    return tracks < int(limits.get("count", kept + 1))

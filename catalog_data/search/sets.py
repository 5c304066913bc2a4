"""Choosing a set by length: as close to a total as the budget allows."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from catalog_data.search.lists import one_of_each_song
from catalog_data.search.matching import Candidate

# The bulk of a long set is filled greedily. Its last few tracks are found by an exact search,
# among this many candidates, which is what lands the total on the second.
_LAST_TRACKS = 6
_SEARCHED = 80
_CLOSE_SECONDS = 30


class _Set(NamedTuple):
    tracks: tuple[Candidate, ...] = ()
    seconds: float = 0
    cost: int = 0

    def plus(self, track: Candidate) -> "_Set":
        return _Set((*self.tracks, track), self.seconds + track.seconds, self.cost + track.cost)


class SetGoal(NamedTuple):
    seconds: float
    budget: float
    most: int
    wants_most: bool
    """The user gave a count, so the set should hold that many."""

    def shortfall(self, found: _Set) -> tuple[float, int, float]:
        gap = round(abs(found.seconds - self.seconds))
        lacking = self.most - len(found.tracks) if self.wants_most else 0
        return max(gap, _CLOSE_SECONDS), lacking, gap

    def is_met(self, found: _Set) -> bool:
        return self.shortfall(found)[1:] == (0, 0)


def choose_set(candidates: Sequence[Candidate], goal: SetGoal) -> list[Candidate]:
    """Try the best-fitting tracks first, and thriftier ones only if those fall short."""
    thrifty = one_of_each_song(sorted(candidates, key=lambda c: c.cost / c.seconds))
    even = goal.seconds / goal.most
    of_even_length = sorted(thrifty, key=lambda c: abs(c.seconds - even))
    best = _Set()
    for order in _varied(sorted(thrifty)), thrifty, of_even_length:
        best = min(best, _fill(order, goal), key=goal.shortfall)
        if goal.is_met(best):
            break
    return list(best.tracks)


def _varied(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Every artist's first track before anyone's second."""
    seen: Counter[int] = Counter()
    turns = {}
    for candidate in candidates:
        turns[candidate] = seen[candidate.artist]
        seen[candidate.artist] += 1
    return sorted(candidates, key=turns.__getitem__)


def _fill(order: Sequence[Candidate], goal: SetGoal) -> _Set:
    greedy = _Set()
    for track in order:
        longer = greedy.plus(track)
        if (
            longer.seconds <= goal.seconds
            and longer.cost <= goal.budget
            and len(longer.tracks) <= goal.most
        ):
            greedy = longer
    start = _Set()
    for track in greedy.tracks[:-_LAST_TRACKS]:
        start = start.plus(track)
    rest = [track for track in order if track not in start.tracks][:_SEARCHED]
    return min(greedy, _complete(start, rest, goal), key=goal.shortfall)


def _complete(start: _Set, rest: Sequence[Candidate], goal: SetGoal) -> _Set:
    """A knapsack: keep the cheapest way to each length, until one is the length that is wanted."""
    ways = {(0, 0): start}
    for track in rest:
        for way in list(ways.values()):
            cost = way.cost + track.cost
            if way.seconds < goal.seconds and cost <= goal.budget and len(way.tracks) < goal.most:
                key = round(way.seconds + track.seconds), len(way.tracks) * goal.wants_most
                if key not in ways or cost < ways[key].cost:
                    ways[key] = way.plus(track)
                    if abs(key[0] - goal.seconds) < 1 and goal.is_met(ways[key]):
                        return ways[key]
    return min(ways.values(), key=goal.shortfall)

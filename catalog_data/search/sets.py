"""Choosing a set by length: as close to a total as the budget allows.

The candidates are put in an order whose first tracks nearly make the set. The bulk is taken from
the top, and the last few tracks are found by an exact search, which lands the total on the second.
"""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from catalog_data.search.lists import one_of_each_song
from catalog_data.search.matching import Candidate

_LAST_TRACKS = 10
_SEARCHED = 80
_MOST_STEPS = 5000
"""Of length, in the exact search. Only a set of very long tracks takes steps of over a second."""
CLOSE_SECONDS = 30
_THRIFT = (0, 0.04, 0.12, 0.3, 0.7)
"""How much price counts against fit, in each attempt."""
_MOST_THRIFT = 0.997  # Not 1: tracks of one price would then be ordered by length alone.


class SetGoal(NamedTuple):
    seconds: float
    budget: float
    most: int
    wants_most: bool
    """The user gave a count, so the set should hold that many."""

    def shortfall(self, tracks: Sequence[Candidate]) -> tuple[float, int, float]:
        """Length matters first, then the count, then the last few seconds."""
        gap = round(abs(_length(tracks) - self.seconds))
        return max(gap, CLOSE_SECONDS), (self.most - len(tracks)) * self.wants_most, gap

    def after(self, tracks: Sequence[Candidate]) -> "SetGoal":
        return self._replace(
            seconds=self.seconds - _length(tracks),
            budget=self.budget - _cost(tracks),
            most=self.most - len(tracks),
        )


def choose_set(candidates: Sequence[Candidate], goal: SetGoal) -> list[Candidate]:
    """The thriftiest set shows what can be had. Take the best-fitting one that is as good."""
    by_fit = _varied(sorted(one_of_each_song(sorted(candidates, key=lambda c: c.cost / c.seconds))))
    best = _fill(_ordered(by_fit, goal, _MOST_THRIFT), goal)
    if goal.budget == math.inf or goal.shortfall(best)[0] > CLOSE_SECONDS:
        return best
    # Lengths are searched in whole seconds, so fractions can add up to one or two.
    as_good = max(goal.shortfall(best), (CLOSE_SECONDS, 0, 2))
    attempts = (_fill(_ordered(by_fit, goal, thrift), goal) for thrift in _THRIFT)
    return next((tracks for tracks in attempts if goal.shortfall(tracks) <= as_good), best)


def may_hold_more(candidates: Sequence[Candidate], goal: SetGoal, held: int) -> bool:
    """False only on proof: one more is too many even of the cheapest, or of the shortest."""
    cheapest = one_of_each_song(sorted(candidates, key=lambda c: c.cost))[: held + 1]
    shortest = one_of_each_song(sorted(candidates, key=lambda c: c.seconds))[: held + 1]
    return (
        held < min(goal.most, len(cheapest))
        and _cost(cheapest) <= goal.budget
        and _length(shortest) <= goal.seconds + CLOSE_SECONDS
    )


def _length(tracks: Sequence[Candidate]) -> float:
    return sum(track.seconds for track in tracks)


def _cost(tracks: Sequence[Candidate]) -> int:
    return sum(track.cost for track in tracks)


def _varied(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Every artist's first track before anyone's second."""
    seen: Counter[int] = Counter()
    turns = {}
    for candidate in candidates:
        turns[candidate] = seen[candidate.artist]
        seen[candidate.artist] += 1
    return sorted(candidates, key=turns.__getitem__)


def _ordered(by_fit: Sequence[Candidate], goal: SetGoal, thrift: float) -> list[Candidate]:
    """By fit and price together, and by length if so many tracks must make the total."""
    seconds, budget = max(goal.seconds, 1), max(goal.budget, 1)
    # Each is about 1 for a track that has its even share of the budget, or of the length.
    misfits = [(1 - thrift) * place / len(by_fit) for place in range(len(by_fit))]
    prices = [thrift * track.cost * goal.most / budget for track in by_fit]
    lengths = [track.seconds * goal.most / seconds for track in by_fit]

    def order(score: Callable[[float, float, float], float]) -> list[Candidate]:
        scores = list(map(score, misfits, prices, lengths))
        return [by_fit[place] for place in sorted(range(len(by_fit)), key=scores.__getitem__)]

    if not goal.wants_most:
        plain = order(lambda misfit, price, length: misfit + price / length)
        if _length(plain[: goal.most]) >= seconds or len(plain) <= goal.most:
            return plain

    def at(angle: float) -> list[Candidate]:
        worth = math.tan(angle)  # Of length: above 0 favours long tracks, and below 0 short ones.
        return order(lambda misfit, price, length: misfit + price - worth * length)

    # Bisect for the worth at which the first tracks are just short of the total.
    low, high = -math.pi / 2, math.pi / 2
    for _ in range(20):
        middle = (low + high) / 2
        too_long = _length(at(middle)[: goal.most]) > seconds
        low, high = (low, middle) if too_long else (middle, high)
    return at(low)


def _fill(order: Sequence[Candidate], goal: SetGoal) -> list[Candidate]:
    greedy, left = [], goal
    for track in order:
        if left.most and track.seconds <= left.seconds and track.cost <= left.budget:
            greedy.append(track)
            left = left.after([track])
    bulk = greedy[:-_LAST_TRACKS]
    taken = set(bulk)
    rest = [track for track in order if track not in taken][:_SEARCHED]
    return min(greedy, bulk + _complete(rest, goal.after(bulk), left.seconds), key=goal.shortfall)


def _complete(rest: Sequence[Candidate], goal: SetGoal, known_gap: float) -> list[Candidate]:
    """A knapsack: keep the cheapest way to each count and length, until one is what is wanted."""
    import numpy as np  # Slow to load, and only a set needs it.

    longest = min(goal.seconds + max(known_gap, CLOSE_SECONDS), _length(rest))
    if longest <= 0:
        return []
    step = math.ceil(longest / _MOST_STEPS)
    most, width = min(goal.most, 2 * _LAST_TRACKS), math.ceil(longest / step) + _LAST_TRACKS
    wanted, budget = round(goal.seconds / step), min(goal.budget, _cost(rest))
    costs = np.full((most + 1, width), np.inf)
    costs[0, 0] = 0
    tried = []
    for track in rest:
        if (steps := round(track.seconds / step)) >= width:
            continue
        with_it, without = costs[:-1, : width - steps] + track.cost, costs[1:, steps:]
        tried.append((track, steps, with_it < without))
        np.minimum(without, with_it, out=without)
        if (costs[most if goal.wants_most else 0 :, wanted : wanted + 1] <= budget).any():
            break
    counts, lengths = np.nonzero(costs <= max(budget, 0))
    gaps = abs(lengths - wanted) * step
    best = np.lexsort((gaps, -counts * goal.wants_most, np.maximum(gaps, CLOSE_SECONDS)))[0]
    count, length, chosen = counts[best], lengths[best], []
    for track, steps, is_cheaper in reversed(tried):
        if count and length >= steps and is_cheaper[count - 1, length - steps]:
            chosen.append(track)
            count, length = count - 1, length - steps
    return chosen

"""Choosing a list by count: as many tracks as the budget allows, and among those the best fit."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate

from catalog_data.search.matching import INEXACT, Candidate

# How much a track that costs twice its share of the budget gives way, in steps of misfit.
_DEARNESS = 3


def one_of_each_song(candidates: Iterable[Candidate]) -> list[Candidate]:
    """The first listing of each song, in the same order."""
    firsts: dict[int, Candidate] = {}
    for candidate in candidates:
        firsts.setdefault(candidate.song, candidate)
    return list(firsts.values())


def affordable(ordered: Sequence[Candidate], budget: int | None) -> list[Candidate]:
    """As many of the first candidates as the budget pays for."""
    totals = accumulate(candidate.cost for candidate in ordered)
    return [
        c for c, total in zip(ordered, totals, strict=True) if budget is None or total <= budget
    ]


def choose_list(
    candidates: Sequence[Candidate], count: int, budget: int | None, artists: Iterable[int] = ()
) -> list[Candidate]:
    """Choose from candidates that include the cheapest. `artists` are on the list already."""
    pool = one_of_each_song(
        sorted(candidates, key=lambda c: c.cost) if budget is not None else candidates
    )
    # The cheapest tracks show how many can fit. They are a reserve: a better track may take the
    # place of the dearest of them while the money lasts, so the list never gets shorter.
    reserve = affordable(pool[:count], budget)
    if not reserve:
        return []
    slack = None if budget is None else budget - sum(candidate.cost for candidate in reserve)
    share = max((budget or 0) / len(reserve), 1)

    def demerit(candidate: Candidate) -> tuple[float, float, Candidate]:
        dearness = 0 if budget is None else max(candidate.cost / share - 1, 0)
        return candidate.misfit // INEXACT, candidate.misfit + _DEARNESS * dearness, candidate

    pool.sort(key=demerit)
    chosen: dict[Candidate, None] = {}
    by_artist = Counter(artists)
    for exactness in sorted({candidate.misfit // INEXACT for candidate in pool}):
        for most_by_one_artist in 1, 2, 3, len(pool) + by_artist.total():
            for candidate in pool:
                if not reserve:
                    return sorted(chosen)
                is_due = candidate.misfit // INEXACT <= exactness and candidate not in chosen
                if not is_due or by_artist[candidate.artist] >= most_by_one_artist:
                    continue
                replaced = candidate if candidate in reserve else reserve[-1]
                if slack is not None:
                    if candidate.cost - replaced.cost > slack:
                        continue
                    slack -= candidate.cost - replaced.cost
                reserve.remove(replaced)
                chosen[candidate] = None
                by_artist[candidate.artist] += 1
    return sorted([*chosen, *reserve])

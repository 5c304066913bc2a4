"""One search: the places that are open on a list, and the tracks that fill them."""

import math
from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from catalog_data.database import Database, literals
from catalog_data.filters import DEFAULT_COUNT, MAX_COUNT
from catalog_data.search.lists import affordable, choose_list, one_of_each_song
from catalog_data.search.matching import Candidate, Limits, Matcher, price_of, price_units
from catalog_data.search.sets import CLOSE_SECONDS, SetGoal, choose_set, may_hold_more
from catalog_data.track import Track

if TYPE_CHECKING:
    from catalog_data.ranking.fit import Fit


class Choice(NamedTuple):
    matches: int
    chosen: list[Candidate]
    is_shortened: bool = False
    """The budget would pay for more tracks, but only for ones that do not suit."""


class Search:
    """Fills a list under any limits, around the tracks to `keep` and without those to `skip`."""

    def __init__(
        self,
        database: Database,
        matcher: Matcher,
        keep: Sequence[Track],
        skip: Collection[str],
        fit: "Fit | None" = None,
    ) -> None:
        self._fit = fit
        self._database = database
        self.matcher = matcher
        self.keep = keep
        self._skip = {*skip, *(track.id for track in keep)}
        self.spent = sum(price_units(track.price) for track in keep)
        self._artists: list[int] = []
        self._songs: set[int] = set()
        if self._skip:
            kept = {track.id for track in keep}
            seen = f"SELECT id, artist_hash, song FROM tracks WHERE id IN {literals(self._skip)}"
            for track_id, artist, song in database.rows(seen):
                self._songs.add(song)
                self._artists += [artist] * (track_id in kept)

    def tracks(self, limits: Limits, chosen: Sequence[Candidate]) -> list[Track]:
        """The list: kept tracks first, but a set in order of tempo."""
        found = self._database.tracks_at([candidate.row for candidate in chosen])
        tracks = [*self.keep, *(found[candidate.row] for candidate in chosen)]
        if fit := self._fit:
            tracks = [track.model_copy(update={"why": fit.why(track)}) for track in tracks]
        if "total_minutes" in limits:
            tracks.sort(key=lambda track: track.bpm or math.inf)
        return tracks

    def choose(self, limits: Limits) -> Choice:
        """Choose among the tracks that suit, and look further only if those fall short."""
        places, seconds = self._places(limits), self.seconds(limits)
        if not (self._fit and places):
            return Choice(*self._choose(limits))
        inside = self.matcher.rows(limits)
        # What suits does not depend on what the budget leaves.
        free = {name: value for name, value in limits.items() if name != "budget"}
        rivals = self.matcher.rows(free) if "budget" in limits else inside
        suited, ranked = self._fit.rank(inside, rivals, len(self._skip))
        matches, (_, best) = len(inside), self._choose(limits, suited)
        if self._is_whole(limits, best):
            return Choice(matches, best)
        _, wider = self._choose(limits, ranked)
        if not self._is_whole(limits, wider) and len(ranked) < matches:
            _, wider = self._choose(limits)
        if best and seconds is None and (budget := self._budget(limits)) is not None:
            # The next best tracks may complete a list, but not tracks picked for being cheap.
            _, ideal = self._choose(free, ranked)
            if sum(candidate.cost for candidate in ideal) <= budget and len(ideal) >= len(wider):
                return Choice(matches, ideal)
            return Choice(matches, best, is_shortened=len(best) < len(wider))
        return Choice(matches, wider)

    def _is_whole(self, limits: Limits, chosen: Sequence[Candidate]) -> bool:
        seconds = self.seconds(limits)
        is_full = len(chosen) == self._places(limits)
        if seconds is None:
            return is_full
        gap = abs(sum(candidate.seconds for candidate in chosen) - seconds)
        return gap <= CLOSE_SECONDS and (is_full or "count" not in limits)

    def _choose(
        self, limits: Limits, ranked: Mapping[int, float] | None = None
    ) -> tuple[int, list[Candidate]]:
        places, budget, seconds = self._places(limits), self._budget(limits), self.seconds(limits)
        if not places:
            return self.matcher.count(limits), []
        orders = ["misfit"]
        if seconds is None:
            # The best fits, and with a budget the cheapest, and the best at a fair share of it.
            if budget is not None:
                orders += ["price", f"price > {price_of(budget) / places}"]
            matches, pool = self._candidates(limits, orders, places, ranked)
            return matches, choose_list(pool, places, budget, self._artists)
        goal = self._goal(limits)
        uneven = f"abs(duration_s - {seconds / places})"
        orders += [uneven, f"abs(duration_s - {seconds})"]
        if budget is not None:
            orders.append("price / duration_s")
        if budget is not None and goal.wants_most:
            orders += ["price", f"price + {uneven} * {price_of(budget) / max(seconds, 1)}"]
        matches, pool = self._candidates(limits, orders, max(places, 40), ranked)
        chosen = choose_set(pool, goal)
        if not (chosen or self.keep):  # Every match is far too long. "Nothing fits" is untrue.
            chosen = sorted(pool, key=lambda candidate: candidate.seconds)[:1]
        return matches, chosen

    def more_may_fit(self, limits: Limits, listed: int) -> bool:
        """Whether a list that is short of its count might be longer. Only a set is not exact."""
        if "total_minutes" not in limits or listed >= limits.get("count", 0):
            return False
        goal = self._goal(limits)
        _, pool = self._candidates(limits, ["price", "duration_s"], goal.most)
        return may_hold_more(pool, goal, listed - len(self.keep))

    def _goal(self, limits: Limits) -> SetGoal:
        budget = self._budget(limits)
        return SetGoal(
            self.seconds(limits) or 0,
            math.inf if budget is None else budget,
            self._places(limits),
            "count" in limits,
        )

    def thriftiest(self, limits: Limits) -> list[Candidate]:
        """The cheapest way to fill the list, or as much of it as the budget pays for."""
        places, seconds = self._places(limits), self.seconds(limits)
        if seconds is None:
            _, pool = self._candidates(limits, ["price"], places)
            pool.sort(key=lambda candidate: candidate.cost)
            return affordable(one_of_each_song(pool)[:places], self._budget(limits))
        _, pool = self._candidates(limits, ["price / duration_s", "-duration_s"], places)
        pool.sort(key=lambda candidate: (candidate.cost / candidate.seconds, -candidate.seconds))
        enough = []
        for candidate in one_of_each_song(pool)[:places]:
            if seconds > 0:
                enough.append(candidate)
                seconds -= candidate.seconds
        return affordable(enough, self._budget(limits))

    def _places(self, limits: Limits) -> int:
        default = MAX_COUNT if "total_minutes" in limits else DEFAULT_COUNT
        return max(int(limits.get("count", default)) - len(self.keep), 0)

    def seconds(self, limits: Limits) -> float | None:
        """How much of a set is still to fill; None if the list is no set."""
        if "total_minutes" not in limits:
            return None
        return float(limits["total_minutes"]) * 60 - sum(
            track.duration_s or 0 for track in self.keep
        )

    def _budget(self, limits: Limits) -> int | None:
        return price_units(limits["budget"]) - self.spent if "budget" in limits else None

    def _candidates(
        self,
        limits: Limits,
        orders: list[str],
        places: int,
        ranked: Mapping[int, float] | None = None,
    ) -> tuple[int, list[Candidate]]:
        each, songs = 2 * places + 20, set() if "title" in limits else self._songs
        while True:
            matches, found = self.matcher.candidates(limits, self._skip, orders, each, ranked)
            fresh = [candidate for candidate in found if candidate.song not in songs]
            # Where songs are listed many times over, the first few rows are too few songs.
            repeats = len(found) - len({candidate.song for candidate in fresh})
            if len(found) < each or each - repeats >= places:
                return matches, fresh
            each *= 4

"""Moods as places, so that "far from what was asked for" can be measured."""

import math
from functools import cache

from catalog_data.glossary import MOODS
from catalog_data.ranking.scenes import read_table
from catalog_data.ranking.wishes import Wish

_TOLERATED = 1.3


@cache
def _places() -> dict[str, list[float]]:
    return {name: list(map(float, place)) for name, *place in read_table("feelings.txt", ",")}


def mood_term(name: str) -> str:
    return term.en if (term := MOODS.find(name)) else name


class Feeling:
    """The moods of a wish."""

    def __init__(self, wish: Wish) -> None:
        self._wanted = {
            mood_term(name): weight
            for (field, name), weight in wish.tags.items()
            if field == "moods"
            and mood_term(name) in _places()
            and (field, name) not in wish.refused
        }
        self._most = max(self._wanted.values(), default=0)

    def clash(self, mood: str) -> float:
        """How far a mood is from all that is wanted. A faint wish counts as further away."""
        if mood not in _places() or not self._most:
            return 0
        gap = min(
            math.dist(_places()[mood], _places()[other]) + 2 * (1 - weight / self._most)
            for other, weight in self._wanted.items()
        )
        return min(self._most, 1) * max(gap - _TOLERATED, 0)

    @property
    def energy(self) -> float:
        """From -2 for stillness to 2 for frenzy."""
        total = sum(_places()[mood][1] * weight for mood, weight in self._wanted.items())
        return total / max(sum(self._wanted.values()), 1)

"""How well each track of a catalog suits one wish, and why."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal

import numpy as np

from catalog_data.ranking.postings import Rows, Scores
from catalog_data.ranking.scenes import Tag
from catalog_data.ranking.wishes import Wish
from catalog_data.ranking.words import WORD, Phrase, found_in, words
from catalog_data.track import Track

Misfits = dict[int, float]
"""By row number: 0 for the best track, and `_MISFIT_STEPS` for one with nothing in its favour."""

_SUITS = 0.65
_WEAK = 0.35
"""Shares of the best score: a track above the first suits, and one below the second is a guess."""
_MISFIT_STEPS = 20
_RANKED = 500
_MOST_REASONS = 4
_SLIGHT, _AMPLE = 0.1, 0.5
_WORD_INTEREST = 2.5
"""A word tells a reader more than a tag of the same worth does: "heist" than "Soundtrack"."""


def best_of(scores: Scores, count: int) -> Rows:
    """The places of the highest scores, highest first."""
    places = (
        np.argpartition(-scores, count)[:count] if count < len(scores) else np.arange(len(scores))
    )
    return places[np.argsort(-scores[places])].astype(np.int32)


class Fit:
    def __init__(self, scores: Scores, wish: Wish) -> None:
        self.scores = scores
        """By row number."""
        self.is_understood = wish.is_understood
        """False if nothing in the description is known, or near to anything that is."""
        self._wants_something = bool(wish.tags)
        self.ranked_by: Literal["meaning", "words"] | None = None
        self.tags: dict[Tag, float] = {}
        self.words: dict[str, dict[Phrase, float]] = defaultdict(dict)
        """What counted for the tracks that have it, and by how much. Words go by field."""

    def rank(self, rows: Rows, rivals: Rows, skipped: int) -> tuple[Misfits, Misfits]:
        """Of some rows, those that come near the best of their rivals, and the first few hundred.

        The `skipped` best are taken to have been listed before.
        """
        if not len(rows):
            return {}, {}
        leaders = self.scores[rivals[best_of(self.scores[rivals], skipped + 3)]]
        top = float(leaders[-3:].mean())  # Not the best alone, which may be one lucky title.
        bar = top - (1 - _SUITS) * max(top, 1)
        best = float(leaders[0])
        firsts = rows[best_of(self.scores[rows], _RANKED + skipped)]
        scores = dict(zip(firsts.tolist(), self.scores[firsts].tolist(), strict=True))
        step = max(best, 1) / _MISFIT_STEPS
        ranked = {row: round((best - score) / step, 4) for row, score in scores.items()}
        return {row: misfit for row, misfit in ranked.items() if scores[row] >= bar}, ranked

    def is_weak(self, rows: Sequence[int], tracks: Sequence[Track]) -> bool:
        """Whether even the best of the listed tracks is a guess."""
        best = float(self.scores.max())
        is_far = self.scores[rows].max() < best - (1 - _WEAK) * max(best, 1)
        is_groundless = self._wants_something and not any(track.why for track in tracks)
        return bool(is_far or is_groundless or not self.is_understood)

    def why(self, track: Track) -> list[str]:
        """The track's own values that counted most."""
        if not self.is_understood:
            return []
        reasons = sorted(self._reasons(track), key=lambda reason: -reason[1])
        floor = np.clip(reasons[0][1] / 3, _SLIGHT, _AMPLE) if reasons else 0
        distinct: dict[Phrase, str] = {}
        for value, gain in reasons:
            if gain > floor:
                distinct.setdefault(words(value), value)
        return list(distinct.values())[:_MOST_REASONS]

    def _reasons(self, track: Track) -> Iterator[tuple[str, float]]:
        yield from (
            (name, gain)
            for (field, name), gain in self.tags.items()
            if name in getattr(track, field)
        )
        for field, gains in self.words.items():
            held = getattr(track, field) or []
            for value in [held] if isinstance(held, str) else held:
                written = list(re.finditer(WORD, value.lower()))
                for place, phrase in found_in(words(value), gains):
                    # A description is too long to quote whole.
                    start, end = written[place].start(), written[place + len(phrase) - 1].end()
                    shown = value[start:end] if field == "description" else value
                    yield shown, gains[phrase] * _WORD_INTEREST

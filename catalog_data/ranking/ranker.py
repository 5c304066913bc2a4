"""From a wish to each track's score, and the reasons for it."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache, partial
from typing import Any

import numpy as np

from catalog_data.database import NAME_SEPARATOR, Database, literal
from catalog_data.glossary import GLOSSARIES
from catalog_data.ranking.encoder import ENCODER
from catalog_data.ranking.feelings import Feeling, mood_term
from catalog_data.ranking.fit import Fit, best_of
from catalog_data.ranking.meaning import Meaning
from catalog_data.ranking.postings import Postings, Rows, Scores
from catalog_data.ranking.scenes import Tag
from catalog_data.ranking.wishes import Wish
from catalog_data.ranking.words import WORD, words
from catalog_data.track import Track
from catalog_data.vocabulary import Vocabulary

# What each kind of evidence is worth. benchmarks/ranking.py measures a change.
_TAGS = {"moods": 1.9, "styles": 2.3, "instruments": 3.6}
_TEXTS = {"keywords": 1.8, "title": 2.3, "description": 1.4, "album": 1.0}
_ENDS = {"tempo": 0.8, "duration_s": 1.7}
_LIMIT = 0.4
_TONE = 2.5
_CLASH = 0.55
_REFUSED = 5.0
_ENERGY = 0.15
_FEEDBACK = 0.4
# A match counts for less in a longer list: a solo piano is more of a piano than one in a band.
_DILUTION = {"moods": 0.4, "styles": 0.0, "instruments": 0.2}
# Tempo and length as numbers from -1 to 1: an ordinary value, and the slope around it.
_SCALES = {"tempo": (105, 2.5), "duration_s": (150, 1.0)}


def _is_explained(field: str, term: str) -> bool:
    return field in GLOSSARIES and GLOSSARIES[field].find(term) is not None


def _keys(field: str, term: str) -> list[str]:
    """A tag is found by its name and, if no glossary explains it, by its words."""
    name = [f"={term}"] if field in GLOSSARIES else []
    return name if _is_explained(field, term) else [*name, *words(term)]


class Ranker:
    """One catalog, made ready for ranking."""

    def __init__(self, database: Database, vocabularies: Mapping[str, Vocabulary]) -> None:
        known = database.facts["known"]
        self._size: int = known["id"]
        self._vocabularies = vocabularies
        self._postings = {
            field: Postings(
                database,
                f"string_split({field}, {literal(NAME_SEPARATOR)})"
                if field in (*_TAGS, "keywords")
                else f"regexp_extract_all(lower({field}), {literal(WORD)})",
                partial(_keys, field),
            )
            for field in (*_TAGS, *_TEXTS)
            if known[field] or field in _TAGS
        }
        columns = database.arrays(
            "SELECT shuffle, coalesce(tempo, 0) AS tempo, coalesce(duration_s, 0) AS duration_s"
            " FROM tracks"
        )
        # Too small to outweigh any evidence.
        self._ties = (columns["shuffle"] / 2**34).astype(np.float32)
        self._measures = {name: _scaled(name, columns[name]) for name in _SCALES}
        self._moods = [mood_term(name) for name in self._postings["moods"].terms]
        self._spellings = lru_cache(maxsize=4096)(self._find)
        self._meaning: Meaning | None = None

    def _ready_meaning(self) -> Meaning | None:
        """None while words must rank."""
        if not (model := ENCODER.get()):
            return None
        if not self._meaning:
            vocabulary = [
                term.lower()
                for field, postings in self._postings.items()
                for term in postings.terms
                if len(term.encode()) > 3 and not _is_explained(field, term)
            ]
            self._meaning = Meaning(model, list(dict.fromkeys(vocabulary)))
        return self._meaning

    def fit(self, text: str, liked: Sequence[Track], limits: Mapping[str, Any]) -> Fit:
        wish, meaning = Wish(), self._ready_meaning() if text else None
        wish.describe(text, meaning)
        for track in liked:
            wish.resemble(track)
        # A mood that is a limit is still a wish: it tells which other moods would clash.
        for field in "moods", "instruments":
            wish.name(field, limits.get(field, ()), _LIMIT)
        fit = self._score(wish)
        if text:
            fit.ranked_by = "meaning" if meaning else "words"
        return fit

    def _score(self, wish: Wish) -> Fit:
        fit = Fit(self._ties.copy(), wish)
        for field in _TAGS:
            self._weigh_tags(field, wish, fit)
        self._weigh_feeling(wish, fit.scores)
        self._weigh_words(wish, fit)
        for name, end in wish.ends.items():
            fit.scores += _ENDS[name] * end * self._measures[name]
        if wish.tempo:
            gaps = abs(self._measures["tempo"] - _scaled("tempo", np.array(wish.tempo)))
            fit.scores -= _ENDS["tempo"] * gaps
        if fit.tags or fit.words:
            # What the best tracks have in common is likely to suit, though no word asked for it.
            best = best_of(fit.scores, 12)
            for postings in self._postings["moods"], self._postings["styles"]:
                lifts = postings.sums(postings.lifts(best))
                fit.scores += _FEEDBACK * lifts / np.sqrt(postings.lengths)
        return fit

    def _find(self, tag: Tag, is_named: bool) -> tuple[str, ...]:
        """The catalog's names for a tag. A scene has other styles to try; a name has not."""
        field, name = tag
        vocabulary = self._vocabularies[field]
        may_stand_in = is_named and field == "styles"
        return tuple(
            vocabulary.find(name) or (vocabulary.nearest(name)[:1] if may_stand_in else ())
        )

    def _having(self, field: str, names: tuple[str, ...]) -> Rows:
        return self._postings[field].having_any(f"={name}" for name in names)

    def _rarity(self, rows: Rows) -> float:
        """From near 0 for what every track has to 1 for what hardly any has."""
        rarest = min(self._size, 300)
        return math.log1p(min(self._size / max(len(rows), 1), rarest)) / math.log1p(rarest)

    def _weigh_tags(self, field: str, wish: Wish, fit: Fit) -> None:
        wanted: dict[tuple[str, ...], float] = defaultdict(float)
        for tag, weight in wish.tags.items():
            if tag[0] == field and tag not in wish.refused and weight > 0.04:
                wanted[self._spellings(tag, weight >= 1)] += weight
        wanted.pop((), None)
        # Where several cues agree on a tag, it must not drown the other fields.
        worth = _TAGS[field] / max([1, *wanted.values()]) ** 0.5
        gains = np.zeros(self._size, np.float32)
        for names, weight in wanted.items():
            rows = self._having(field, names)
            gain = worth * weight * (0.25 + self._rarity(rows))
            gains[rows] += gain
            for name in names:
                fit.tags[field, name] = max(gain, fit.tags.get((field, name), 0))
        if wanted:
            fit.scores += gains / self._postings[field].lengths ** _DILUTION[field]
        for tag in wish.refused:
            if tag[0] == field != "moods":
                fit.scores[self._having(field, self._spellings(tag, False))] -= _REFUSED

    def _weigh_feeling(self, wish: Wish, scores: Scores) -> None:
        feeling, postings = Feeling(wish), self._postings["moods"]
        scores -= postings.sums(
            _REFUSED if ("moods", mood) in wish.refused else _CLASH * feeling.clash(mood)
            for mood in self._moods
        )
        tones = postings.sums(_TONE * wish.tone.get(mood, 0) for mood in self._moods)
        scores += tones / np.sqrt(postings.lengths)
        scores += _ENERGY * feeling.energy * self._measures["tempo"]

    def _weigh_words(self, wish: Wish, fit: Fit) -> None:
        # Gains add as squares, so that one telling word beats a pile of loosely related ones.
        squares = np.zeros(self._size, np.float32)
        for field, postings in self._postings.items():
            usual = float(postings.lengths.mean())
            for phrase, weight in wish.words.items():
                if not len(rows := postings.having_all(phrase)):
                    continue
                gain = _TEXTS.get(field, 1) * weight * self._rarity(rows)
                if weight < 0:
                    fit.scores[rows] -= _REFUSED / 2
                else:
                    squares[rows] += gain**2 * usual / postings.lengths[rows]
                    fit.words[field][phrase] = gain
                    fit.is_understood |= weight == 1
        fit.scores += np.sqrt(squares)


def _scaled(measure: str, values: Scores) -> Scores:
    """An unknown value, given as 0, counts as ordinary."""
    usual, steepness = _SCALES[measure]
    ratios = np.where(values > 0, values / usual, 1).astype(np.float32)
    return np.asarray(np.clip(steepness * np.log(ratios), -1, 1))

"""From a wish to each track's score, and the reasons for it."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache, partial
from typing import Any

import numpy as np

from catalog_data.database import NAME_SEPARATOR, Database, literal
from catalog_data.glossary import MOODS
from catalog_data.ranking.encoder import ENCODER
from catalog_data.ranking.fit import Fit, best_of
from catalog_data.ranking.meaning import Meaning
from catalog_data.ranking.postings import Postings, Rows, Scores
from catalog_data.ranking.scenes import GLOSSARIES, Tag, read_table
from catalog_data.ranking.wishes import Wish
from catalog_data.ranking.words import WORD, words
from catalog_data.track import Track
from catalog_data.vocabulary import Vocabulary

# What each kind of evidence is worth. benchmarks/ranking.py measures a change.
_TAGS = {"moods": 1.0, "styles": 1.6, "instruments": 2.4}
_TEXTS = {"keywords": 1.3, "title": 1.7, "description": 1.0, "album": 0.8}
_ENDS = {"tempo": 0.6, "duration_s": 1.0}
_LIMIT = 0.4
_TONE = 1.0
_CLASH = 0.4
_REFUSED = 2.0
_FEEDBACK = 0.3
_ENERGY = 0.1
_PLAY = 1.3
_SAT = 1.5
_INORM = 0.2
_MNORM = 0.25
_TNORM = 0.3
# Tempo and length as numbers from -1 to 1, around those of an ordinary track.
_SCALES = {"tempo": (105, 2.5), "duration_s": (150, 1.0)}


@cache
def _feelings() -> dict[str, list[float]]:
    return {name: list(map(float, place)) for name, *place in read_table("feelings.txt", ",")}


def _term(mood: str) -> str:
    return term.en if (term := MOODS.find(mood)) else mood


def _keys(field: str, term: str) -> list[str]:
    """A tag is found by its name and, if no glossary explains it, by its words."""
    if field not in GLOSSARIES:
        return list(words(term))
    return [f"={term}", *(() if GLOSSARIES[field].find(term) else words(term))]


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
        self._ties = (columns["shuffle"] / 2**34).astype(np.float32)
        self._measures = {name: _scaled(name, columns[name]) for name in _SCALES}
        self._moods = [_term(name) for name in self._postings["moods"].terms]
        self._spellings = lru_cache(maxsize=4096)(self._find)
        self._meaning: Meaning | None = None

    def meaning(self) -> Meaning | None:
        """None while words must rank."""
        if not (model := ENCODER.get()):
            return None
        if not self._meaning:
            vocabulary = [
                term.lower()
                for field, postings in self._postings.items()
                for term in postings.terms
                if len(term.encode()) > 3 and _keys(field, term)[field in _TAGS :]
            ]
            self._meaning = Meaning(model, list(dict.fromkeys(vocabulary)))
        return self._meaning

    def fit(self, text: str, liked: Sequence[Track], limits: Mapping[str, Any]) -> Fit:
        wish, meaning = Wish(), self.meaning() if text else None
        wish.describe(text, meaning)
        for track in liked:
            wish.resemble(track)
        # A mood that is a limit is still a wish: it tells which other moods would clash.
        for field in "moods", "instruments":
            wish.name(field, limits.get(field, ()), _LIMIT)
        fit = self.score(wish)
        if text:
            fit.ranked_by = "meaning" if meaning else "words"
        return fit

    def score(self, wish: Wish) -> Fit:
        fit = Fit(self._ties.copy(), wish)
        self._weigh_tags(wish, fit)
        self._weigh_moods(wish, fit.scores)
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

    def _find(self, tag: Tag) -> tuple[tuple[str, ...], float]:
        """The catalog's names for a tag, and how well they stand for it."""
        field, name = tag
        if names := self._vocabularies[field].find(name):
            return tuple(names), 1
        kin = self._vocabularies[field].nearest(name)[:1] if field == "styles" else []
        return tuple(kin), 0.5

    def _having(self, field: str, names: tuple[str, ...]) -> Rows:
        return self._postings[field].having_any(f"={name}" for name in names)

    def _rarity(self, rows: Rows) -> float:
        """From near 0 for what every track has to 1 for what hardly any has."""
        return math.log(1 + min(self._size / max(len(rows), 1), 300)) / math.log(301)

    def _weigh_tags(self, wish: Wish, fit: Fit) -> None:
        for field, worth in _TAGS.items():
            wanted: dict[tuple[str, ...], float] = defaultdict(float)
            for tag, weight in wish.tags.items():
                if tag[0] == field and tag not in wish.refused and weight > 0.04:
                    names, share = self._spellings(tag)
                    wanted[names] += weight * (share if weight >= 1 else share == 1)
            if not wanted:
                continue
            gains = np.zeros(self._size, np.float32)
            # Where several cues agree on a tag, it must not drown the other fields.
            scale = worth / max(1, *wanted.values()) ** 0.5
            for names, weight in wanted.items():
                rows = self._having(field, names)
                gain = scale * weight * (0.25 + self._rarity(rows))
                gains[rows] += gain
                fit.tags |= {
                    (field, name): max(gain, fit.tags.get((field, name), 0)) for name in names
                }
            gains /= (
                self._postings[field].lengths
                ** {"moods": _MNORM, "styles": 0, "instruments": _INORM}[field]
            )
            fit.scores += _SAT * np.tanh(gains / _SAT) if field == "moods" else gains
        for tag in wish.refused:
            if tag[0] != "moods":
                fit.scores[
                    self._having(tag[0], tuple(self._vocabularies[tag[0]].find(tag[1])))
                ] -= _REFUSED

    def _weigh_moods(self, wish: Wish, scores: Scores) -> None:
        """Count against a track its moods that are far from all wanted, or close to a refused one."""
        feelings, postings = _feelings(), self._postings["moods"]
        wanted = [
            (feelings[_term(tag[1])], weight)
            for tag, weight in wish.tags.items()
            if tag[0] == "moods" and tag not in wish.refused and _term(tag[1]) in feelings
        ]
        refused = [feelings[name] for field, name in wish.refused if name in feelings]
        most = max((weight for _, weight in wanted), default=0)

        def clash(mood: str) -> float:
            if not (place := feelings.get(mood)):
                return 0
            if (
                any(math.dist(place, other) < 0.9 for other in refused)
                and wish.tags.get(("moods", mood), 0) < 1
            ) or ("moods", mood) in wish.refused:
                return _REFUSED
            gaps = (math.dist(place, other) + 2 * (1 - weight / most) for other, weight in wanted)
            return _CLASH * min(most, 1) * max(min(gaps, default=0) - _PLAY, 0)

        scores -= postings.sums(map(clash, self._moods))
        tones = postings.sums(_TONE * wish.tone.get(mood, 0) for mood in self._moods)
        scores += tones / np.sqrt(postings.lengths)
        if wanted:
            energy = sum(place[1] * w for place, w in wanted) / sum(w for _, w in wanted)
            scores += _ENERGY * min(most, 1) * energy * self._measures["tempo"]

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
                    squares[rows] += (gain * (usual / postings.lengths[rows]) ** _TNORM) ** 2
                    fit.words[field][phrase] = gain
                    fit.is_understood |= weight == 1
        fit.scores += np.sqrt(squares)


def _scaled(measure: str, values: Scores) -> Scores:
    """An unknown value, given as 0, counts as ordinary."""
    usual, steepness = _SCALES[measure]
    ratios = np.where(values > 0, values / usual, 1).astype(np.float32)
    return np.asarray(np.clip(steepness * np.log(ratios), -1, 1))

"""What a text is near in meaning: scenes, moods, and the words of a catalog."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import islice

import numpy as np

from catalog_data.ranking.bert import Bert, Floats
from catalog_data.ranking.scenes import DATA, Cue, cues

# The scenes, the glossaries and the bundled catalog's words come encoded, by the build script.
# Of a catalog's other words only the commonest are encoded, so that a first search is soon done.
_VECTORS = DATA / "vectors.npz"
_MOST_NEW = 400
_NEIGHBOURS = 24
_TEMPERATURE = 0.05


def store(model: Bert, words: Iterable[str]) -> None:
    texts = sorted({*words, *(phrase for phrase, _ in _phrases())})
    vectors = model.encode(texts)
    small = np.rint(vectors * 127 / abs(vectors).max(1, keepdims=True)).astype(np.int8)
    np.savez_compressed(_VECTORS, texts=texts, vectors=small)


@cache
def _stored() -> dict[str, Floats]:
    with np.load(_VECTORS) as file:
        return dict(zip(file["texts"].tolist(), file["vectors"], strict=True))


def _phrases() -> list[tuple[str, Cue]]:
    return [(phrase.lower(), cue) for cue in cues() for phrase in cue.phrases]


def _unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))


def _cosines(vectors: Floats, vector: Floats) -> Floats:
    return np.asarray(np.einsum("ij,j->i", vectors, vector))  # `@` would wake the BLAS threads.


def _encoded(model: Bert, texts: Sequence[str]) -> dict[str, Floats]:
    known = {text: _stored()[text] for text in texts if text in _stored()}
    new = [text for text in texts if text not in known]
    return known | dict(zip(new, model.encode(new) if new else [], strict=True))


class Meaning:
    """The encoder, with the vectors that a description is compared to for one catalog."""

    def __init__(self, model: Bert, vocabulary: Sequence[str]) -> None:
        self._model = model
        phrases, self._cues = zip(*_phrases(), strict=True)
        unknown = (text for text in vocabulary if text not in _stored())
        known = _stored() | _encoded(model, [*phrases, *islice(unknown, _MOST_NEW)])
        self._words = [word for word in vocabulary if word in known]
        vectors = _unit(np.array([known[text] for text in [*phrases, *self._words]], np.float32))
        self._of_phrases, self._of_words = np.split(vectors, [len(phrases)])
        self._centre = self._of_phrases.mean(0)
        # A mood lies amid its names and all that it is used for.
        uses: dict[str, Floats] = defaultdict(lambda: np.zeros_like(self._centre))
        for vector, cue in zip(self._of_phrases - self._centre, self._cues, strict=True):
            for (field, name), share in cue.tags.items():
                if field == "moods" and share > 0:
                    uses[name] += vector * (share * cue.strength / len(cue.phrases) ** 0.5)
        self._moods, self._of_moods = list(uses), _unit(np.array(list(uses.values())))

    def encode(self, texts: Sequence[str]) -> Floats:
        return _unit(np.array(list(map(_encoded(self._model, texts).get, texts)), np.float32))

    def cues_near(self, vector: Floats) -> tuple[float, dict[Cue, float]]:
        """The cosine of the nearest phrase, and the nearest cues, with shares that add up to 1."""
        cosines = _cosines(self._of_phrases, vector)
        nearest = np.argsort(-cosines)[:_NEIGHBOURS]
        votes = np.exp((cosines[nearest] - 1) / _TEMPERATURE)
        shares: dict[Cue, float] = defaultdict(float)
        for place, share in zip(nearest, (votes / votes.sum()).tolist(), strict=True):
            shares[self._cues[place]] += share
        return float(cosines.max()), shares

    def words_near(self, vector: Floats, count: int) -> Iterator[tuple[str, float]]:
        cosines = _cosines(self._of_words, vector)
        return ((self._words[i], float(cosines[i])) for i in np.argsort(-cosines)[:count])

    def tone(self, vector: Floats) -> dict[str, float]:
        """How far a text leans to each mood of the glossary, or away from it."""
        cosines = _cosines(self._of_moods, vector - self._centre)
        return dict(zip(self._moods, cosines.tolist(), strict=True))

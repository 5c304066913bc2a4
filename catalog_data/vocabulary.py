"""The styles, moods or instruments of one catalog, and how a name in either language finds them."""

from collections.abc import Iterable, Mapping
from functools import cached_property

from catalog_data.glossary import Glossary, Term, fold

_NEAREST = 3


class Vocabulary:
    def __init__(
        self, names: Mapping[str, int], glossary: Glossary, *, has_stand_ins: bool = False
    ) -> None:
        self._names = names
        self._glossary = glossary
        self._has_stand_ins = has_stand_ins

    @cached_property
    def _by_identity(self) -> dict[str, str]:
        return {self._glossary.identity(name): name for name in self._names}

    @cached_property
    def _by_term(self) -> dict[str, list[str]]:
        names: dict[str, list[str]] = {}
        for name in self._names:
            if term := self._glossary.find(name):
                names.setdefault(term.en, []).append(name)
        return names

    def find(self, name: str) -> list[str]:
        """The catalog's spellings: of that very name if it has it, else of its synonyms."""
        if name in self._names:
            return [name]
        if same := self._by_identity.get(self._glossary.identity(name)):
            return [same]
        if term := self._glossary.find(name):
            stand_ins = term.near if self._has_stand_ins else ()
            return next(
                (list(self._by_term[en]) for en in (term.en, *stand_ins) if en in self._by_term), []
            )
        # The importer splits "R&B/Soul" in two, and the user may copy it from the file.
        parts = [self.find(part) for part in name.split("/")] if "/" in name else []
        return [found for part in parts for found in part] if all(parts) else []

    @cached_property
    def _words(self) -> list[tuple[str, str]]:
        return [(fold(word), name) for name in self._names for word in {name, *name.split()}]

    def starting(self, letters: str) -> list[str]:
        """The names with a word that starts so, for searching as one types."""
        key = fold(letters)
        return [name for word, name in self._words if word.startswith(key)]

    def respell(self, names: Iterable[str]) -> list[str]:
        return list(dict.fromkeys(found for name in names for found in self.find(name) or [name]))

    def nearest(self, name: str) -> list[str]:
        """A few of the catalog's names to offer for one that it lacks: kin, then look-alikes."""
        from rapidfuzz import fuzz, process

        key = fold(name)
        spellings = {fold(each): each for each in self._names}
        for term in self._glossary.terms:
            for each in self._by_term.get(term.en, [])[:1]:
                spellings = dict.fromkeys(map(fold, term.spellings), each) | spellings
        # "rock" is part of "Indie Rock", and of "yacht rock"; three letters are part of anything.
        overlapping = [
            each
            for other, each in spellings.items()
            if (key in other or other in key) and min(len(key.encode()), len(other.encode())) > 3
        ]
        kin = self._kin(known) if (known := self._glossary.find(name)) else []
        close = process.extract(
            key, [*spellings], scorer=fuzz.ratio, score_cutoff=70, limit=_NEAREST
        )
        alike = [] if known else [spellings[other] for other, _, _ in close]
        overlapping.sort(key=lambda each: (fold(each) not in key, -self._names[each]))
        return list(dict.fromkeys(kin + alike + overlapping))[:_NEAREST]

    def _kin(self, term: Term) -> list[str]:
        """The catalog's names for the terms near this one; failing those, for terms near them."""
        terms = self._glossary.terms
        children = [other.en for other in terms if term.en in other.near[-1:]]
        cousins = [en for other in terms if other.en in term.near for en in other.near]
        for ring in [*term.near, *children], cousins:
            if names := [name for en in ring for name in self._by_term.get(en, [])]:
                return names
        return []


class Ensemble(Vocabulary):
    """Instruments. One name takes in many of the catalog's, so a limit keeps the one name."""

    def find(self, name: str) -> list[str]:
        return self._glossary.taken_in([name], self._names)

    def respell(self, names: Iterable[str]) -> list[str]:
        return list(dict.fromkeys(map(self._spelling, names)))

    def _spelling(self, name: str) -> str:
        term = self._glossary.find(name)
        return term.en if term else self._by_identity.get(fold(name), name)

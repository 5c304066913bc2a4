"""What phrases call for: the scenes of `scenes.txt`, and the names in the glossaries."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from catalog_data.glossary import GLOSSARIES, INSTRUMENTS, data_lines
from catalog_data.ranking.words import Phrase, found_in, words

DATA = Path(__file__).parent / "data"

Tag = tuple[str, str]
"""A field and a name: ("moods", "Calm")."""

_VAGUE = 0.3
_NEXT_TAG = 0.8


@dataclass(eq=False)
class Cue:
    """Some ways to say one thing, and the tags that suit it. A refused tag weighs below zero."""

    phrases: tuple[str, ...]
    tags: dict[Tag, float]
    field: str | None = None
    """The field, if the phrases are a tag's own names; None for a scene."""
    strength: float = 1

    def spelling(self, phrase: Phrase) -> str:
        return next(each.lower() for each in self.phrases if words(each) == phrase)


def read_table(name: str, separator: str) -> list[list[str]]:
    return [line.split(separator) for line in data_lines(DATA / name)]


def _listed(cell: str) -> list[str]:
    return [name for each in cell.split(",") if (name := each.strip("~ "))]


@cache
def cues() -> list[Cue]:
    found = []
    for field, glossary in GLOSSARIES.items():
        for term in glossary.terms:
            # A catalog's short forms of instruments mean other things in a text: "good vibes".
            unsafe = term.synonyms if glossary is INSTRUMENTS else ()
            names = tuple(name for name in term.spellings if name not in unsafe)
            found.append(Cue(names, {(field, term.en): 1}, field))
    for english, chinese, *columns in read_table("scenes.txt", "|"):
        tags = {
            (field, name.lstrip("-")): -1 if name.startswith("-") else _NEXT_TAG**place
            for field, names in zip(GLOSSARIES, columns, strict=True)
            for place, name in enumerate(_listed(names))
        }
        strength = _VAGUE if english.startswith("~") else 1
        found.append(Cue(tuple(_listed(f"{english},{chinese}")), tags, None, strength))
    return found


@cache
def _by_phrase() -> dict[Phrase, list[Cue]]:
    found: dict[Phrase, list[Cue]] = {}
    for cue in cues():
        # Bare numbers are no words, and "top 40" is not "top".
        for phrase in dict.fromkeys(words(each) for each in cue.phrases if not each[-1].isdigit()):
            found.setdefault(phrase, []).append(cue)
    return found


def cues_in(text: str) -> Iterator[tuple[Phrase, Cue]]:
    for _, phrase in found_in(words(text), _by_phrase()):
        yield from ((phrase, cue) for cue in _by_phrase()[phrase])


def describes_music(text: str) -> bool:
    """Whether the words name a use, a scene, a place or a sound. It needs no encoder."""
    return any(cues_in(text))

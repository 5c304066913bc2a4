"""What phrases call for: the scenes of `scenes.txt`, and the names in the glossaries."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from catalog_data.glossary import INSTRUMENTS, MOODS, STYLES
from catalog_data.ranking.words import Phrase, found_in, words

DATA = Path(__file__).parent / "data"
GLOSSARIES = {"moods": MOODS, "styles": STYLES, "instruments": INSTRUMENTS}

Tag = tuple[str, str]
"""A field and a name: ("moods", "Calm")."""

_VAGUE = 0.3
_NEXT_TAG = 0.8


class Cue(NamedTuple):
    """Some ways to say one thing, and the tags that suit it. A refused tag weighs below zero."""

    phrases: tuple[str, ...]
    tags: dict[Tag, float]
    is_scene: bool = False
    strength: float = 1


def read_table(name: str, separator: str) -> list[list[str]]:
    lines = (DATA / name).read_text("utf-8").splitlines()
    return [line.split(separator) for line in lines if line and not line.startswith("#")]


def _listed(cell: str) -> list[str]:
    return [name for each in cell.split(",") if (name := each.strip("~ "))]


@cache
def cues() -> list[Cue]:
    found = [
        Cue(term.spellings, {(field, term.en): 1})
        for field, glossary in GLOSSARIES.items()
        for term in glossary.terms
    ]
    for english, chinese, *columns in read_table("scenes.txt", "|"):
        tags = {
            (field, name.lstrip("-")): -1 if name.startswith("-") else _NEXT_TAG**place
            for field, names in zip(GLOSSARIES, columns, strict=True)
            for place, name in enumerate(_listed(names))
        }
        strength = _VAGUE if english.startswith("~") else 1
        found.append(Cue(tuple(_listed(f"{english},{chinese}")), tags, True, strength))
    return found


@cache
def cues_by_phrase() -> dict[Phrase, list[int]]:
    """For each phrase, the places in `cues` of those that have it."""
    places: dict[Phrase, list[int]] = {}
    for place, cue in enumerate(cues()):
        for phrase in dict.fromkeys(map(words, cue.phrases)):
            places.setdefault(phrase, []).append(place)
    return places


def describes_music(text: str) -> bool:
    """Whether the words name a use, a scene, a place or a sound. It needs no encoder."""
    return any(found_in(words(text), cues_by_phrase()))

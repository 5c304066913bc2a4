"""Styles, moods and instruments in English and Chinese, and the one key by which names match."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from catalog_data.wording import Language

DATA = Path(__file__).parent / "data"

_FIRST_CJK = "\u2e80"
_LONGEST = 7  # Words or characters in the name of an instrument.
# Letters with a stroke or a ligature, which Unicode does not decompose.
_PLAIN = {"&": "and", "ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"}
# Endings that add nothing to a name: "爵士乐", "rock music".
_ENDINGS = ("music", "songs", "style", "音乐", "风格", "歌曲", "乐", "曲", "歌", "风", "的", "类")


class _Simplifying(dict[int, str]):
    """A `str.translate` table. OpenCC is asked for each character alone and never for a phrase,
    so positions in a text hold, and a million titles take one `translate`."""

    @cached_property
    def _converter(self) -> Any:
        from opencc import OpenCC

        return OpenCC("t2s")

    def __missing__(self, code: int) -> str:
        character = chr(code)
        is_han = character >= _FIRST_CJK and character.isalpha()
        self[code] = self._converter.convert(character) if is_han else character
        return self[code]


_SIMPLIFYING = _Simplifying()


def simplified(text: str) -> str:
    """The text in simplified characters, at the same length."""
    return text if text.isascii() else text.translate(_SIMPLIFYING)


class _Folding(dict[int, str | None]):
    """A `str.translate` table that works out each character when it is first met."""

    def __missing__(self, code: int) -> str | None:
        letters = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", chr(code)).casefold())
        kept = [_PLAIN.get(c, c) for c in letters if c == "&" or _tells_apart(c)]
        folded = simplified("".join(kept))
        self[code] = folded or None
        return self[code]


def _tells_apart(character: str) -> bool:
    # Marks are accents in European scripts, but vowels and voicing in Indic scripts and kana.
    is_mark = unicodedata.category(character).startswith("M")
    return character.isalnum() or (is_mark and "\u0900" <= character < "\ufe00")


_FOLDING = _Folding()
_FOLDING_LINES = _Folding({ord("\n"): "\n"})


def fold(text: str) -> str:
    """The key by which names match: case, width, accents, traditional characters, "&" for "and",
    punctuation and spaces make no difference. A name of signs alone ("???") is its own key."""
    return text.translate(_FOLDING) or text.strip()


def fold_lines(lines: str) -> str:
    """Fold each line of a text at once. A line of signs alone comes back empty."""
    return lines.translate(_FOLDING_LINES)


def _is_chinese(text: str) -> bool:
    return any(character >= _FIRST_CJK for character in text)


def data_lines(path: Path) -> list[str]:
    """The lines of a data file, without blank ones and comments."""
    return [line for line in path.read_text("utf-8").splitlines() if line and line[0] != "#"]


class Term(NamedTuple):
    """A style, a mood or an instrument."""

    en: str
    zh: str
    spellings: tuple[str, ...]
    """Every way to say it: `en`, `zh`, other forms of those names, and synonyms."""
    synonyms: tuple[str, ...] = ()
    """The spellings that a catalog might keep apart from it, as some do "Rap" from "Hip-Hop"."""
    near: tuple[str, ...] = ()
    """English names of the closest other terms, closest first; for an instrument, its families."""


class Glossary:
    """The terms of one data file, read when first needed."""

    def __init__(self, path: Path) -> None:
        self._path = path

    @cached_property
    def terms(self) -> list[Term]:
        return list(map(_read_term, data_lines(self._path)))

    @cached_property
    def _by_key(self) -> dict[str, Term]:
        return {fold(spelling): term for term in self.terms for spelling in term.spellings}

    def _known_key(self, name: str) -> str | None:
        key = fold(name)
        stems = (key.removesuffix(ending) for ending in ("", *_ENDINGS))
        return next((stem for stem in stems if stem in self._by_key), None)

    def find(self, name: str) -> Term | None:
        key = self._known_key(name)
        return self._by_key[key] if key else None

    def label(self, name: str, language: Language) -> str:
        """The name in a language: as given if it is in that language already, or is unknown."""
        if _is_chinese(name) == (language == "zh") or not (term := self.find(name)):
            return name
        return term.zh if language == "zh" else term.en

    def identity(self, name: str) -> str:
        """A key that all forms of one name share ("R&B", "RnB", "节奏布鲁斯"), but no synonym."""
        return _identity(self, name)

    def answers_to(self, name: str) -> frozenset[str]:
        """The identities of all that one could ask for and be given a track with this name."""
        return frozenset([self.identity(name)])

    def taken_in(self, asked: Iterable[str], names: Iterable[str]) -> list[str]:
        """Those of the names that are what was asked for, in whatever form."""
        wanted = set(map(self.identity, asked))
        return [name for name in names if not wanted.isdisjoint(self.answers_to(name))]

    def shared(self, asked: Iterable[str], names: Iterable[str]) -> bool:
        return bool(self.taken_in(asked, names))


class Instruments(Glossary):
    """Catalogs write instruments freely, so a name is read for the instruments that it mentions:
    "Wah Guitars" is a guitar, and "Piano and bass" is both."""

    @cached_property
    def terms(self) -> list[Term]:
        return [
            term._replace(
                spellings=_with_plurals(term.spellings), synonyms=_with_plurals(term.synonyms)
            )
            for term in super().terms
        ]

    def identity(self, name: str) -> str:
        return fold(term.en if (term := self.find(name)) else name)

    def answers_to(self, name: str) -> frozenset[str]:
        return _mentioned(self, name)

    def with_families(self, term: Term) -> Iterator[str]:
        yield fold(term.en)
        for family in term.near:
            yield from self.with_families(self._by_key[fold(family)])


def _with_plurals(names: tuple[str, ...]) -> tuple[str, ...]:
    singular = (name for name in names if name.isascii() and not re.search("[^s]s$", name))
    return (*names, *(name + ("es" if name[-1] in "sx" else "s") for name in singular))


@lru_cache(maxsize=4096)
def _mentioned(glossary: Instruments, name: str) -> frozenset[str]:
    words = re.findall(f"[^\\W{_FIRST_CJK}-\U0010ffff]+|\\w", name)
    found = {glossary.identity(name)}
    while words:
        # The longest name wins: a bass clarinet is no bass.
        runs = ((n, fold("".join(words[:n]))) for n in range(min(len(words), _LONGEST), 0, -1))
        size, key = next((run for run in runs if run[1] in glossary._by_key), (1, fold(words[0])))
        term = glossary._by_key.get(key)
        found.update(glossary.with_families(term) if term else [key])
        del words[:size]
    return frozenset(found)


@lru_cache(maxsize=4096)
def _identity(glossary: Glossary, name: str) -> str:
    if not (key := glossary._known_key(name)):
        return fold(name)
    term = glossary._by_key[key]
    return key if key in map(fold, term.synonyms) else fold(term.en)


def _read_term(line: str) -> Term:
    names, synonyms, near = (
        tuple(filter(None, map(str.strip, part.split(",")))) for part in line.split("|")
    )
    return Term(names[0], names[1], names + synonyms, synonyms, near)


STYLES = Glossary(DATA / "styles.txt")
MOODS = Glossary(DATA / "moods.txt")
INSTRUMENTS = Instruments(DATA / "instruments.txt")
GLOSSARIES = {"moods": MOODS, "styles": STYLES, "instruments": INSTRUMENTS}
"""By a track's field. The columns of the scenes are in this order."""

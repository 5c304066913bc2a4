"""The words that the reader knows: the cue tables, the glossary, and a catalog's own terms."""

import re
import tomllib
from collections import defaultdict
from functools import cache, lru_cache
from importlib.resources import files

from spellchecker import SpellChecker

from catalog_data import Catalog
from catalog_data.glossary import MOODS, STYLES, fold
from catalog_data.wording import Language

Cues = dict[str, str]
"""What a phrase does, such as {"period": "12"}. A cue with no value has an empty one."""

_LETTER = r"[^\W\d_\u2e80-\U0010ffff]"
# The smallest pieces of a text. A hyphen inside a word is none, so "45-minute" is "45 minute".
ATOM = re.compile(
    rf"""\d{{1,2}}:\d\d(?::\d\d)?(?!\d) | \d{{1,3}}(?:,\d{{3}})+(?!\d)(?:\.\d+)? | \d+(?:\.\d+)?
    | 's\b | {_LETTER}+(?:'(?!s\b){_LETTER}+)* | (?!(?<=\w)-{_LETTER})\S | \n""",
    re.VERBOSE,
)
_RARE = 100
"""In the dictionary's corpus, "madrigal" and "tarantella" occur less often than this."""
# These describe a word without making it a known one.
_ASIDES = {"compared", "colloquial", "surname", "genre_ending", "everyday", "generic", "loose"}


def key_of(atoms: list[str]) -> str:
    return " ".join(atom if atom == "'s" else atom.replace("'", "") for atom in atoms)


@cache
def _phrases(language: Language) -> dict[tuple[str, str], list[str]]:
    text = files(__package__).joinpath("cues", f"{language}.toml").read_text("utf-8")
    return {
        (cue, value): [phrase.strip() for phrase in phrases.replace("\n", " ").split(",")]
        for cue, entry in tomllib.loads(text).items()
        for value, phrases in (entry if isinstance(entry, dict) else {"": entry}).items()
    }


@cache
def cue_table() -> dict[str, Cues]:
    table: dict[str, Cues] = defaultdict(dict)
    for (cue, value), phrases in (*_phrases("en").items(), *_phrases("zh").items()):
        for phrase in phrases:
            table[key_of(ATOM.findall(phrase))][cue] = value
    return dict(table)


def in_english(cues: Cues) -> str:
    """An English word that does the same job: the first in the table. Nothing for a filler."""
    jobs = (job for job in cues.items() if job[0] not in _ASIDES | {"filler", "owner", "setting"})
    return next((_phrases("en")[job][0] for job in jobs if job in _phrases("en")), "")


def cues_of(key: str) -> Cues:
    table = cue_table()
    singular = key.removesuffix("es" if key.endswith(("sses", "ches")) else "s")
    is_a_word = len(singular.rpartition(" ")[2]) > 2  # "In as" is no plural of "in a".
    return table.get(key) or (table.get(singular, {}) if is_a_word else {})


@cache
def _dictionary() -> SpellChecker:
    return SpellChecker()


def is_common_word(word: str) -> bool:
    """Whether it is everyday English, and so neither a slip nor the name of a style."""
    return bool(_dictionary()[word.lower()] > _RARE)


def is_known(cues: Cues) -> bool:
    return not cues.keys() <= _ASIDES


@cache
def _glossary_terms() -> dict[str, Cues]:
    table: dict[str, Cues] = defaultdict(dict)
    for cue, glossary in (("style", STYLES), ("mood", MOODS)):
        for term in glossary.terms:
            for spelling in term.spellings:
                table[fold(spelling)][cue] = spelling
    return dict(table)


def term_table(catalog: Catalog) -> dict[str, Cues]:
    """Every style and mood by its folded name: those of the catalog, and those it may lack."""
    return _term_table(tuple(catalog.styles), tuple(catalog.moods))


@lru_cache(maxsize=16)
def _term_table(styles: tuple[str, ...], moods: tuple[str, ...]) -> dict[str, Cues]:
    table = dict(_glossary_terms())
    for cue, names in (("style", styles), ("mood", moods)):
        for name in names:
            table[fold(name)] = table.get(fold(name), {}) | {cue: name}
    return table

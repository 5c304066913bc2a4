"""The words that the reader knows: the cue tables, the glossaries, and a catalog's own terms."""

import re
import tomllib
from collections import defaultdict
from functools import cache, lru_cache
from importlib.resources import files

from catalog_data import Catalog
from catalog_data.glossary import INSTRUMENTS, MOODS, STYLES, fold
from catalog_data.ranking import scenes
from catalog_data.wording import Language

Cues = dict[str, str]
"""What a phrase does, such as {"period": "12"}. A cue with no value has an empty one."""

GLOSSARIES = {"style": STYLES, "mood": MOODS, "instrument": INSTRUMENTS}
_LETTER = r"[^\W\d_\u2e80-\U0010ffff]"
# The smallest pieces of a text. A hyphen inside a word is none, so "45-minute" is "45 minute".
ATOM = re.compile(
    rf"""\d{{1,2}}:\d\d(?::\d\d)?(?!\d) | \d{{1,3}}(?:,\d{{3}})+(?!\d)(?:\.\d+)? | \d+(?:\.\d+)?
    | 's\b | {_LETTER}+(?:'(?!s\b){_LETTER}+)* | (?!(?<=\w)-{_LETTER})\S | \n""",
    re.VERBOSE,
)
# These describe a word without making it a known one.
ASIDES = {"colloquial", "surname", "everyday", "generic", "loose", "lookalike", "genre"}


def key_of(atoms: list[str]) -> str:
    return " ".join(atom if atom == "'s" else atom.replace("'", "") for atom in atoms)


@cache
def phrases(language: Language) -> dict[tuple[str, str], list[str]]:
    """The phrases of each cue and value."""
    text = files(__package__).joinpath("cues", f"{language}.toml").read_text("utf-8")
    return {
        (cue, value): [phrase.strip() for phrase in listed.replace("\n", " ").split(",")]
        for cue, entry in tomllib.loads(text).items()
        for value, listed in (entry if isinstance(entry, dict) else {"": entry}).items()
    }


@cache
def cue_table() -> dict[str, Cues]:
    table: dict[str, Cues] = defaultdict(dict)
    for (cue, value), listed in (*phrases("en").items(), *phrases("zh").items()):
        for phrase in listed:
            table[key_of(ATOM.findall(phrase))][cue] = value
    return dict(table)


def cues_of(key: str) -> Cues:
    table = cue_table()
    singular = key.removesuffix("es" if key.endswith(("sses", "ches")) else "s")
    is_a_word = len(singular.rpartition(" ")[2]) > 2  # "In as" is no plural of "in a".
    return table.get(key) or (table.get(singular, {}) if is_a_word else {})


@cache
def scene_words() -> set[str]:
    """The short Chinese words that the ranking knows as scenes."""
    listed = (phrase for cue in scenes.cues() if not cue.field for phrase in cue.phrases)
    return {phrase for phrase in listed if len(phrase) <= 3 and not phrase.isascii()}


def is_known(cues: Cues) -> bool:
    return not cues.keys() <= ASIDES


def term_table(catalog: Catalog) -> dict[str, Cues]:
    """Every style, mood and instrument by its folded name, whether or not the catalog has it."""
    return _term_table(tuple(catalog.styles), tuple(catalog.moods))


@lru_cache(maxsize=16)
def _term_table(styles: tuple[str, ...], moods: tuple[str, ...]) -> dict[str, Cues]:
    table: dict[str, Cues] = defaultdict(dict)
    for cue, glossary in GLOSSARIES.items():
        names = [name for term in glossary.terms for name in term.spellings]
        if cue == "instrument":  # A catalog's "Vibes", "Kit" and "Other" are none in a request.
            names = [n for term in glossary.terms for n in term.spellings if n not in term.synonyms]
        for name in (*names, *{"style": styles, "mood": moods}.get(cue, ())):
            table[fold(name)][cue] = name
    for (cue, name), listed in (*phrases("en").items(), *phrases("zh").items()):
        for phrase in listed if cue == "genre" else []:
            table[fold(phrase)].setdefault("style", name or phrase)
    return dict(table)

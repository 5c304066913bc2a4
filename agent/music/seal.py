"""The names in a call are the only strings that a model can write. None of them gets through as
written: each becomes the catalog's spelling, or the user's own words, or goes."""

from collections.abc import Sequence

from agent.music.reader import Limits
from catalog_data import Catalog
from catalog_data.glossary import MOODS, STYLES, fold

LISTS = ("styles", "exclude_styles", "moods")
NAMES = ("title", "artist")


def sealed(limits: Limits, said: Sequence[str], catalog: Catalog) -> tuple[Limits, bool]:
    """The limits in safe words, and whether one that must match had no such words left."""
    safe, lost = dict(limits), False
    for field in (*LISTS, *NAMES):
        if field not in limits:
            continue
        names = limits[field] if field in LISTS else [limits[field]]
        kept = [word for name in names for word in _safe_words(field, name, said, catalog)]
        if kept:
            safe[field] = list(dict.fromkeys(kept)) if field in LISTS else kept[0]
        else:
            del safe[field]
            lost |= field in ("styles", *NAMES)
    return safe, lost


def _safe_words(field: str, name: str, said: Sequence[str], catalog: Catalog) -> list[str]:
    match field:
        case "title":
            known = [track.title for found in catalog.titled([name]).values() for track in found]
        case "artist":
            known = list(catalog.artists([name]).values())
        case "moods":
            known = catalog.find_moods(name)
        case _:
            known = catalog.find_styles(name)
    # A model may have translated the user's word: 京剧 as "Peking Opera".
    term = (MOODS if field == "moods" else STYLES).find(name) if field in LISTS else None
    spellings = (name, *(term.spellings if term else ()))
    own = (_as_typed(spelling, text) for spelling in spellings for text in said)
    return known or [words for words in own if words][:1]


def _as_typed(name: str, text: str) -> str | None:
    letters = [(at, key) for at, char in enumerate(text) for key in fold(f"a{char}")[1:]]
    key = fold(name)
    start = "".join(letter for _, letter in letters).find(key)
    if not key or start < 0:
        return name if name in text else None
    return text[letters[start][0] : letters[start + len(key) - 1][0] + 1]

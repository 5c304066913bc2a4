"""The names in a call are the only strings that a model can write. None of them gets through as
written: each becomes the catalog's spelling, or the user's own words, or goes."""

from collections.abc import Sequence
from typing import Any

from agent.music.reader import Limits
from catalog_data import LIMITS, Catalog, Filters, Limit
from catalog_data.glossary import fold
from catalog_data.limits import Tagged, as_list

WITHHELD = "…"


def holds_words(name: str) -> bool:
    return LIMITS[name].kind in ("names", "text")


def sealed(limits: Limits, said: Sequence[str], catalog: Catalog) -> tuple[Limits, bool]:
    """The limits in safe words, and whether a name that must match had no such words left."""
    safe, lost = dict(limits), False
    for name in filter(holds_words, limits):
        limit = LIMITS[name]
        kept = [w for each in as_list(limits[name]) for w in _safe(limit, each, said, catalog)]
        if kept:
            safe[name] = list(dict.fromkeys(kept)) if limit.kind == "names" else kept[0]
        else:
            del safe[name]
            lost |= name in ("styles", "title", "artist", "album")
    return safe, lost


def showable(name: str, value: Any, said: Sequence[str], catalog: Catalog) -> Any:
    """One argument as a model wrote it, as far as that can be shown."""
    if value is None or not holds_words(name):
        return value
    words = [(_safe(LIMITS[name], w, said, catalog) or [WITHHELD])[0] for w in as_list(value)]
    return words if isinstance(value, list) else words[0]


def _safe(limit: Limit, name: str, said: Sequence[str], catalog: Catalog) -> list[str]:
    if limit.name == "like":  # A model knows a track by its title more often than by its id.
        tracks = catalog.get([name]) or catalog.titled([name]).get(fold(name), [])
        return [track.id for track in tracks]
    # A model may have translated the user's word: 京剧 as "Peking Opera".
    term = limit.glossary.find(name) if isinstance(limit, Tagged) else None
    spellings = (name, *(term.spellings if term else ()))
    own = (_as_typed(spelling, text) for spelling in spellings for text in said)
    return _in_catalog(limit.field, name, catalog) or [words for words in own if words][:1]


def _in_catalog(field: str | None, name: str, catalog: Catalog) -> list[str]:
    match field:
        case "title":
            return [track.title for found in catalog.titled([name]).values() for track in found]
        case "artist":
            return list(catalog.artists([name]).values())
        case "styles":
            return catalog.find_styles(name)
        case "moods":
            return catalog.find_moods(name)
        case "instruments" if catalog.find_instruments(name):
            return catalog.resolve(Filters(instruments=[name])).instruments or []
    return []


def _as_typed(name: str, text: str) -> str | None:
    letters = [(at, key) for at, char in enumerate(text) for key in fold(f"a{char}")[1:]]
    key = fold(name)
    start = "".join(letter for _, letter in letters).find(key)
    if not key or start < 0:
        return name if name in text else None
    return text[letters[start][0] : letters[start + len(key) - 1][0] + 1]

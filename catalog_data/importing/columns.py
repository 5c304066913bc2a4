"""Which column holds which field."""

import re
from collections.abc import Collection, Mapping, Sequence
from functools import cache, lru_cache

from catalog_data.errors import CatalogError
from catalog_data.glossary import DATA, fold, simplified
from catalog_data.money import SIGNS
from catalog_data.report import FIELDS
from catalog_data.sizes import MAX_COLUMNS

_BRACKETS = re.compile(r"[(（\[【].*")
_OWNER = re.compile(r"^(track|song|music|歌曲|曲目|音乐)")
_UNITS = "|".join(
    ["ms|millis|milliseconds|s|secs?|seconds|mins?|minutes|mmss|毫秒|秒|分钟|元|yuan|rmb", *SIGNS]
)
_UNIT = re.compile(
    rf"(in)?({_UNITS})?(peryear|year|yr|permonth|month|每?年|每?月)?$", re.IGNORECASE
)
_TELLING = {"bpm", "genre", "genres", "mood", "moods", "price", "duration"}
_OTHER_THINGS = {"album", "playlist", "id", "ids", "code", "count", "confidence", "tier", "type"}
# Headers with a second meaning, and what every cell looks like when that one is meant.
_OTHER_MEANINGS = {
    ("track", "song", "曲目"): r"\d+(/\d+)?|true|false",  # Its number on the album.
    ("tempo", "速度", "节奏"): r"\D+",  # "Fast"
    ("time", "时间"): r"(19[5-9]|20[0-4])\d([-/.年].*)?|\d{9,}",  # A year, a date or a timestamp.
    ("fee",): "[0148]",  # NetEase's kinds of access.
    ("copyright", "版权"): r"\d+",
}


@cache
def _spellings() -> dict[str, tuple[str, int]]:
    lines = (DATA / "headers.txt").read_text("utf-8").splitlines()
    entries = (line.split(" | ") for line in lines if line and not line.startswith("#"))
    return {
        fold(header): (field, rank)
        for field, headers in entries
        for rank, header in enumerate(headers.split(","))
    }


@lru_cache(maxsize=4096)
def _recognise(header: str) -> tuple[str, int] | None:
    """The field that a header stands for, and its rank among that field's spellings."""
    bare = _BRACKETS.sub("", simplified(header[:100]))
    forms = [header[:100], bare]
    halves = re.sub(r"[^\x00-\x7f]", "", bare), re.sub(r"[\x00-\x7f]", "", bare)
    for parts in halves, bare.split("/"):  # "歌名 Title", "Artist / Band"
        if all(fold(part) in _spellings() for part in parts):
            forms += parts
    for key in map(fold, forms):
        for stem in key, _OWNER.sub("", key):
            if found := _spellings().get(stem):
                return found
            # Only these have units; elsewhere a final "s" makes another word ("Tempos").
            found = _spellings().get(_UNIT.sub("", stem, count=1))
            if found and found[0] in ("price", "duration_s"):
                return found
    # In nested records "features.tempo" is the tempo, but "album.name" is not the title.
    parent, dot, leaf = header[:100].rpartition(".")
    if dot and (found := _recognise(leaf)):
        is_foreign = found[0] in ("title", "id", "audio_url") or "album" in parent.lower()
        if not is_foreign or fold(parent) in ("track", "song", "attributes", "fields", "metadata"):
            return found[0], found[1] + 100
    # "artists.name" and "price.amount" are what their parent is.
    return _recognise(parent) if dot and fold(leaf) in ("name", "amount", "value") else None


def _hinted(header: str) -> tuple[str, int] | None:
    """A last resort: a telling word among others, as in "Average BPM" or "Genre 1"."""
    words = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\x00-\x7f]+", header)
    if _OTHER_THINGS.isdisjoint(word.lower() for word in words):
        for word in words:
            if (found := _recognise(word)) and word.lower() in _TELLING:
                return found[0], 1000
    return None


def other_meaning(header: str, mapping: Mapping[str, str]) -> str:
    """A pattern for the cells of a column that only has a field's name. The user's word stands."""
    key = fold(header)
    if key in map(fold, mapping.values()):
        return ""
    return next((cells for names, cells in _OTHER_MEANINGS.items() if key in names), "")


def header_score(cells: Sequence[str], named: Collection[str]) -> int:
    """How much a row looks like the header: the fields that it names, and the user's columns."""
    fields = {found[0] for cell in cells if (found := _recognise(cell))}
    return len(fields) + 2 * len(set(map(fold, cells)) & {fold(name) for name in named if name})


def tell_apart(headers: Sequence[str]) -> list[str]:
    """Give every column a name of its own, so that the user can map it."""
    if len(headers) > MAX_COLUMNS:
        raise CatalogError("too_many_columns", limit=MAX_COLUMNS)
    names: list[str] = []
    for number, header in enumerate(headers, 1):
        name = " ".join(header.replace("\ufeff", "").split())[:200] or f"column {number}"
        names.append(f"{name} ({number})" if name in names else name)
    return names


def candidates(headers: Sequence[str], mapping: Mapping[str, str]) -> dict[str, list[int]]:
    """For each field, the columns that could hold it, likeliest first.

    `mapping` is the user's word, from field to header; an empty header leaves the field unread.
    """
    chosen = {_field(field): _column(header, headers) for field, header in mapping.items()}
    taken = {column for columns in chosen.values() for column in columns}
    ranked = sorted(
        (found[1], column, found[0])
        for column, header in enumerate(headers)
        if column not in taken
        and (found := _recognise(header) or _hinted(header))
        and found[0] not in chosen
    )
    for _, column, field in ranked:
        chosen.setdefault(field, []).append(column)
    if not chosen.get("title"):
        raise CatalogError("no_title_column", headers=headers, listed=_listed(headers))
    return {field: chosen[field] for field in FIELDS if chosen.get(field)}


def _field(name: str) -> str:
    if found := _recognise(name):
        return found[0]
    raise CatalogError("unknown_field", field=name, listed=", ".join(FIELDS))


def _column(header: str, headers: Sequence[str]) -> list[int]:
    if not header:
        return []
    for wanted, names in (header, list(headers)), (fold(header), list(map(fold, headers))):
        if wanted in names:
            return [names.index(wanted)]
    raise CatalogError("unknown_header", headers=headers, header=header, listed=_listed(headers))


def _listed(headers: Sequence[str]) -> str:
    return ", ".join(header[:40] for header in headers[:30]) + (", …" if headers[30:] else "")

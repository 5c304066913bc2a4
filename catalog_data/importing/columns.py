"""Which column holds which field. Its header must match well, and its values must fit."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from catalog_data.errors import CatalogError, listed
from catalog_data.fields import MAPPABLE
from catalog_data.glossary import DATA, data_lines, fold
from catalog_data.money import SIGNS, currency_of

_WORD_BREAK = re.compile(
    r"[\W_]+|(?<=[a-z])(?=[A-Z])|(?<=[a-zA-Z])(?=[一-鿿])|(?<=[一-鿿])(?=[A-Za-z])"
)
_NOTE = re.compile(r"\([sn]\)|[(（\[【][^)）\]】]*.?$")  # "Artist(s)", "Price (with tax)"
_OWNER = re.compile(r"^(track|song|music|歌曲|曲目|音乐)")
_UNITS = "|".join(
    ["ms|millis|milliseconds|s|secs?|seconds|mins?|minutes|mmss|毫秒|秒|分钟", *SIGNS]
)
_UNIT = re.compile(rf"(?i)(in)?({_UNITS}|元|yuan|rmb)?((per)?(year|yr|month)|每?[年月])?$")
_TELLING = re.compile(
    r"^(bpm|genres?|moods?|price|prix|preis|precio|fee|duration)$|(价格|授权费|时长)$"
)
_OF_LICENCE = re.compile(r"(?i)licen|pric|rights|sync|授权")
_OTHER_THINGS = {"album", "playlist", "id", "ids", "code", "count", "confidence", "tier", "type"}
_OF_MUSIC = {"artist", "album", "styles", "moods", "bpm", "price", "duration_s", "isrc"}
_CODE = r"\d+(/\d+)?|true|false|\S+:\S+[:/]\S+"  # A number, a flag, or an address.
# What the cells look like when a header means something else, such as a code or a date.
_OTHER_MEANINGS = {
    "artist": _CODE,
    "names": _CODE,
    "text": _CODE,
    "tempo": r"\D+|\d(\.\d+)?",
    "price": r"\d|(?!free|免费)\D+|[a-z]+[ -]by\b.*",
    "length": r"(19[5-9]|20[0-4])\d([-/.年].*)?|\d{9,}|\d+[-/]\d+[-/].*|\D+",
    "year": r"\D+|\d{1,3}",
    "link": r"(?!http).*",
}


class Match(NamedTuple):
    rank: int
    field: str
    is_loose: bool
    """Whether the header often means something else, so that the values must bear it out."""


@cache
def _spellings() -> dict[str, tuple[list[str], list[str]]]:
    """The sure and the loose headers of each field, folded."""
    table: dict[str, tuple[list[str], list[str]]] = {
        name: ([fold(name), fold(field.en), fold(field.zh)], []) for name, field in MAPPABLE.items()
    }
    for line in data_lines(DATA / "headers.txt"):
        name, *groups = line.split(" |")
        for keys, group in zip(table.setdefault(name, ([], [])), groups, strict=True):
            keys += filter(None, map(fold, group.split(",")))
    return table


@cache
def _matches() -> dict[str, Match]:
    return {
        key: Match(rank, field, key in _spellings()[field][1])
        for field in MAPPABLE
        for rank, key in enumerate([*_spellings()[field][0], *_spellings()[field][1]])
    }


def _words(header: str) -> list[str]:
    return [fold(word) for word in _WORD_BREAK.split(header) if word]


def _keys(header: str) -> Iterator[str]:
    """A header as it stands, then with less and less of what adds nothing to it."""
    for words in _words(header), _words(_NOTE.sub("", header)):
        yield from ("".join(words), _OWNER.sub("", "".join(words)))
        for group in ("(filler)", "(name)") if words[-1:] != ["of"] else ():  # As in "Style of".
            words = [word for word in words if word not in _spellings()[group][0]]
            yield "".join(words)


@lru_cache(maxsize=4096)
def _recognise(header: str) -> Match | None:
    """The field that the whole of a header stands for."""
    for key in _keys(header := header[:100]):
        if found := _matches().get(key):
            return found
        # Only these have units; elsewhere a final "s" makes another word ("Tempos").
        found = _matches().get(_UNIT.sub("", key, count=1))
        if found and found.field in ("price", "duration_s"):
            return found
    bare = _NOTE.sub("", header)
    for parts in (re.sub("[^ -~]", "", bare), re.sub("[ -~]", "", bare)), bare.split("/"):
        if bare not in parts and all(found_in := list(map(_recognise, parts))):
            return found_in[0]  # "歌名 Title", "Artist / Band"
    return None


def _hinted(header: str) -> Match | None:
    """A last resort: a nested key such as "features.tempo", or a telling word among others."""
    words = _words(header)
    if not _OTHER_THINGS.isdisjoint(words):
        return None
    outer, _, key = header.rpartition(".")
    hints = [key, *(telling[0] for word in words if (telling := _TELLING.search(word)))]
    if {"rate", "cost"} & {*words} and any(map(currency_of, re.findall(r"\w+|\W", header))):
        hints.append("price")
    for found in map(_recognise, hints):
        if found and found.field == "price" and outer and not _OF_LICENCE.search(outer):
            return None  # "shipping.fee" is the price of something else.
        if found and found.field in {*_OF_MUSIC, "currency"}:
            return Match(1000, found.field, found.is_loose or bool(outer))
    return None


def header_score(cells: Iterable[str], named: Collection[str] = ()) -> int:
    """How much some cells look like headers: the fields that they name, and the user's columns."""
    cells = list(cells)
    fields = {found.field for cell in cells if (found := _recognise(cell))}
    return len(fields) + 2 * len(set(map(fold, cells)).intersection(named))


def music_score(headers: Iterable[str]) -> int:
    """How surely these are the headers of tracks. Playlists and people have a "name" too."""
    fields = {header: found.field for header in headers if (found := _recognise(header))}
    titles = [header for header in fields if fields[header] == "title"]
    is_sure = any(not _is_bare_name(header) for header in titles)
    return bool(titles) and is_sure + len(_OF_MUSIC.intersection(fields.values()))


def _is_bare_name(header: str) -> bool:
    return fold(header) in set(_spellings()["(name)"][0]).intersection(_spellings()["title"][1])


def _are_collections(headers: Sequence[str]) -> bool:
    """Whether each row has a count of tracks, as a playlist has, and is on no album itself."""
    counts = [header for header in headers if fold(header) in _spellings()["(count)"][0]]
    fields = {found.field for h in headers if h not in counts and (found := _recognise(h))}
    return bool(counts) and "title" in fields and fields.isdisjoint({"album", "bpm", "isrc"})


def tell_apart(headers: Sequence[str]) -> list[str]:
    """Give every column a name of its own, so that the user can map it."""
    names: list[str] = []
    for number, header in enumerate(headers, 1):
        name = " ".join(header.replace("\ufeff", "").split())[:200] or str(number)
        names.append(f"{name} ({number})" if name in names else name)
    return names


def mapped(headers: Sequence[str], mapping: Mapping[str, str]) -> dict[str, int | None]:
    """The columns that the user gave fields by header or number; None leaves a field unread."""
    known = {str(n + 1): n for n in range(len(headers))}
    known |= {spell(h): n for spell in (fold, str) for n, h in reversed(list(enumerate(headers)))}
    chosen = {}
    for name, header in mapping.items():
        if not (found := _recognise(name)):
            raise CatalogError("unknown_field", field=name, listed=listed(list(MAPPABLE)))
        chosen[found.field] = known.get(header, known.get(fold(header)))
        if header and chosen[found.field] is None:
            raise CatalogError("unknown_header", header=header, listed=listed(headers))
    return chosen


def candidates(headers: Sequence[str]) -> dict[int, Match]:
    """The columns whose headers match a field, best match first."""
    is_music = len(headers) == 1 or (music_score(headers) and not _are_collections(headers))
    found = {
        column: match
        for column, header in enumerate(headers)
        if (match := _recognise(header) or _hinted(header)) and (is_music or match.field != "title")
    }
    return dict(sorted(found.items(), key=lambda item: item[1].rank))


def fits(match: Match, cells: Sequence[str]) -> bool:
    """Whether some of a column's cells bear out what its header says."""
    kind = MAPPABLE[match.field].kind
    if kind == "flag":  # A score is no yes or no, even where it is 0 or 1.
        return not any(re.fullmatch(r"(?![01](\.0+)?$)\d[\d.,e%/ -]*", cell) for cell in cells)
    if not (match.is_loose or kind == "names") or not cells:
        return True
    others = sum(bool(re.fullmatch(_OTHER_MEANINGS[kind], cell.lower())) for cell in cells)
    return others < 0.8 * len(cells)

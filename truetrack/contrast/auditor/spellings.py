"""Rewrites that only the catalog can justify, since the same marks may be part of a name."""

import re
from collections.abc import Iterator

from catalog_data import Catalog
from truetrack.contrast.auditor.cues import HAN, cue
from truetrack.contrast.auditor.markup import Edit
from truetrack.contrast.auditor.names import Names, is_title_like

_GLOSS = re.compile(
    rf"""(?: (?<=[A-Za-z]) (?P<latin>) | (?<=[{HAN}]) ) [*"”》」]{{0,3}}
         (?P<bracket> [ ]?\( [*"“《「]?
            (?P<name> (?(latin) [{HAN}]{{1,12}} | [A-Z][A-Za-z'’ ]{{2,50}} ) ) [*"”》」]? \) )""",
    re.VERBOSE,
)
_HYPHENATED = re.compile(
    r"^[\W\d]{0,8}(?P<both>(?P<left>[^\W\d][\w'’& ]{0,60})(?<! )-(?P<right>\w[\w'’& ]{1,60}+))"
    r"(?:(?<! )-[\d¥].*|\** ?[(,].*|\**)$",
    re.MULTILINE,
)


def glosses(text: str, catalog: Catalog) -> Iterator[Edit]:
    """Drop a bracket that only translates the catalog title before it, into or out of Chinese."""
    leads = {found: _leads(text, found.start()) for found in _GLOSS.finditer(text)}
    if not leads:
        return
    titles = (t + end for found in leads for t in leads[found] for end in ("", found["name"]))
    names = Names(catalog, titles, (found["name"] for found in leads))
    for found, titles_before in leads.items():
        name = found["name"]
        in_title = any(names.tracks(title + name) for title in titles_before)
        says_more = (
            names.is_vocabulary(name)
            or names.looks_like_artist(name)
            or cue("version", "free", "currency", "style_label", "aside_after").search(name)
        )
        known = any(map(names.tracks, titles_before))
        if known and is_title_like(name) and not (in_title or says_more):
            yield *found.span("bracket"), ""


def _leads(text: str, end: int) -> list[str]:
    """Each title that could end here."""
    words = re.split(r"[\n)]", text[max(0, end - 60) : end])[-1]
    return [words[start.start() :] for start in re.finditer(rf"[{HAN}]|(?<![A-Za-z])\w", words)]


def tight_hyphens(text: str, catalog: Catalog) -> Iterator[Edit]:
    """Space out `Title-Artist` lines, if a known artist in one shows that to be the layout."""
    lines = list(_HYPHENATED.finditer(text))
    if not lines:
        return
    halves = [line[side].strip() for line in lines for side in ("left", "right")]
    names = Names(catalog, (line["both"] for line in lines), halves)
    if any(map(names.is_artist, halves)):
        for line in lines:
            if is_title_like(line["right"].strip()) and not names.tracks(line["both"]):
                yield line.end("left"), line.start("right"), " - "
                if text.startswith("-", line.end("right")):
                    yield line.end("right"), line.end("right") + 1, " - "

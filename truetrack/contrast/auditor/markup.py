"""The many ways to mark up an answer, rewritten as the few that the rest of the auditor reads."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from typing import NamedTuple

from catalog_data.glossary import simplified
from truetrack.contrast.auditor.cues import FIELD_LABELS, words

Edit = tuple[int, int, str]

_ASIDE = "think|thinking|thought|reasoning|analysis|scratchpad|tool_call"
_FIELD = words(*FIELD_LABELS)
# Each pattern's group "it", or else all of it, gives way to the text beside it.
_REWRITES = {
    rf"(?s)[<\[]({_ASIDE})[>\]].*?(?:[<\[]/\1[>\]]|\Z)": "",
    r"(?s)\A(?:(?!<think).)*?</think>": "",  # Some servers put the opening tag in the prompt.
    r"~~[^~\n]{1,200}~~|(?<=\])\([^()\s]{1,300}\)|https?://[!#-'*-;?-{}~=]+|[\r\u200b]": "",
    r"&amp;": "&",
    r"&(?:#39|apos);": "'",
    r"&quot;|[«»]": '"',
    "〈": "《",
    "〉": "》",
    r"</t[dh]>\s{0,40}(?=<t[dh])|[│┃║]|(?<= )(?:→|[-=]>|➜|//|::)(?= )|\.{4,}|…{2,}": " | ",
    r"<li\b[^<>]{0,80}>": "\n- ",
    r"</?(?:b|strong|i|em)>": "**",
    r"</?(?:p|div|tr|h\d)\b[^<>]{0,80}>|\u2028": "\n",
    rf"(?P<it>[<【\[])(?={_FIELD}(?:>(?!\s*<)|[】\]](?![ :]*$)))": " | ",
    rf"(?:\| {_FIELD}|(?<![\w?&]){_FIELD}(?= ?=))(?P<it>[>】\]]:?| ?=)": ": ",
    r"</?[a-z_]{1,20}\d?(?: [^<>\n]{0,80}[\"'/])?/?>": " ",
    r"[🎵🎶🎧💿][^\n🎤👤]{1,80}\n? *(?P<it>[🎤👤])(?!.{0,80} [-–—] )": " | artist: ",
}
_NUMBERED_RUN = re.compile(r": 1[.)、].*")
_ITEM = r"[^\n:;,、()。]{1,50}?(?: ?\([^()\n]{2,60}\)| [-–—] [^\n:;,、()。]{2,40})"
_RUN = re.compile(rf":( ?){_ITEM}(?:[;,、] ?{_ITEM})+(?=[.。]?$|\. |。)", re.MULTILINE)
_LOWER_CASE_ENTRY = re.compile(
    r"^[\W\d]{0,6}(?:[\w'’&.]+ ){1,6}(?:by|[-–—|/])(?: [\w'’&]+){1,5}(?= *(?:$|[-–—|/(,]))",
    re.MULTILINE,
)


class Readable(NamedTuple):
    text: str
    origins: list[int]  # Where each character stood in the answer as written.

    def span(self, start: int, end: int) -> tuple[int, int]:
        return self.origins[start], self.origins[end - 1] + 1

    def edited(self, edits: Iterable[Edit]) -> "Readable":
        pieces, origins, done = [], [], 0
        for start, end, new in edits:
            pieces += [self.text[done:start], new]
            origins += self.origins[done:start] + [self.origins[start]] * len(new)
            done = end
        return Readable("".join(pieces) + self.text[done:], origins + self.origins[done:])


def readable(written: str) -> Readable:
    """Plain characters and Markdown, a list entry to a line, and no reasoning or addresses."""
    plain = Readable("".join(map(_plain, written)), list(range(len(written))))
    for step in _steps():
        plain = plain.edited(step(plain.text))
    return plain


@lru_cache(maxsize=8192)
def _plain(character: str) -> str:
    if "①" <= character <= "⒛":
        return "•"
    plain = simplified(unicodedata.normalize("NFKC", character))
    return plain if len(plain) == 1 else character


@lru_cache
def _steps() -> list[Callable[[str], Iterator[Edit]]]:
    flags = re.IGNORECASE | re.MULTILINE
    rewrites = [partial(_rewrite, re.compile(old, flags), new) for old, new in _REWRITES.items()]
    return [*rewrites, _line_breaks, _run_in_entries, _capitals]


def _rewrite(old: re.Pattern[str], new: str, text: str) -> Iterator[Edit]:
    return ((*found.span(old.groupindex.get("it", 0)), new) for found in old.finditer(text))


def _line_breaks(text: str) -> Iterator[Edit]:
    """For a numbered list that lost them."""
    for run in _NUMBERED_RUN.finditer(text):
        for gap in re.compile(r" (?=\d{1,2}[.)、] ?\D)").finditer(text, *run.span()):
            yield *gap.span(), "\n"


def _run_in_entries(text: str) -> Iterator[Edit]:
    """`Picks: Title (Artist); Title (Artist)` is a list."""
    for run in _RUN.finditer(text):
        yield *run.span(1), "\n• "
        for gap in re.compile(r"[;,、] ?(?:and )?(?![^()]*\))").finditer(text, *run.span()):
            yield *gap.span(), "\n• "


def _capitals(text: str) -> Iterator[Edit]:
    """Capitals tell names from words, so entries get them where the writer uses none at all."""
    if (
        not re.search("[A-Z][a-z]", text)
        and len(entries := [*_LOWER_CASE_ENTRY.finditer(text)]) > 1
    ):
        for entry in entries:
            for first in re.compile(r"(?<![\w'’])(?!by )[a-z]").finditer(text, *entry.span()):
                yield *first.span(), first[0].upper()

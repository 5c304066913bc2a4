"""An answer as lines, each of which knows the heading, lead-in or item that it stands under."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING

from truetrack.contrast.auditor.markup import NUMBERED, Traced, plain_markdown
from truetrack.contrast.auditor.tables import labelled_rows

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_BOLD_LINE = re.compile(r"\*[^*]+\*:?")
# A line stands under the last one of a lower rank. Headings have ranks 1 to 6.
_BOLD, _TEXT, _ROW, _ITEM = 7, 8, 9, 10


@dataclass(eq=False)
class Line:
    traced: Traced
    rank: int
    marker: str  # "1." or "-" if it opens an item, "|" for a row.
    apart: bool  # From the line before, by a blank one.
    parent: "Line | None" = field(default=None, repr=False)

    @property
    def text(self) -> str:
        return self.traced.text

    @property
    def is_heading(self) -> bool:
        return self.rank <= _BOLD

    @property
    def family(self) -> object:
        """What the lines of one list, or the headings of one level, have in common."""
        return self.parent, self.rank, self.marker

    def ancestors(self) -> Iterator["Line"]:
        line = self
        while line.parent:
            yield (line := line.parent)


def outline(answer: str) -> list[Line]:
    lines = list(_lines(plain_markdown(answer)))
    above: list[Line] = []
    for line in lines:
        while above and not _stands_under(line, above):
            above.pop()
        line.parent = above[-1] if above else None
        above.append(line)
    return lines


def _stands_under(line: Line, above: list[Line]) -> bool:
    last = above[-1]
    if line.rank != last.rank:
        return line.rank > last.rank
    # Writers leave out the indent: of bullets under a numbered item, of lines after a colon.
    if line.marker == "-" and not line.apart:
        return last.marker == "1."
    leads = last.text.endswith(":") and not line.text.endswith(":")
    return line.rank == _TEXT and leads and (not line.apart or last.parent is not line.parent)


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt  # Start-up counts, and most commands audit nothing.

    # Chatbots indent and underline freely. Marks inside a line are found with their positions.
    return MarkdownIt().disable(["code", "fence", "lheading", "html_block", "reference", "inline"])


def _lines(markdown: Traced) -> Iterator[Line]:
    source = [markdown[slice(*found.span())] for found in re.finditer("(?m)^.*$", markdown.text)]
    depth, marker, heading = 0, "", 0
    for token in _parser().parse(markdown.text):
        if token.tag == "li":
            depth += token.nesting
            marker = "" if token.nesting < 0 else "1." if token.info else "-"
        elif token.type.startswith("heading"):
            heading = int(token.tag[1]) * (token.nesting > 0)
        elif token.type == "inline" and token.map:
            first = token.map[0]
            texts = map(_content, source[first:], token.content.split("\n"))
            for at, (text, is_row) in enumerate(labelled_rows(list(texts)), first):
                if not re.search(r"\w", text.text):
                    continue
                if numbered := NUMBERED.match(text.text):  # As in "### 1. Title".
                    marker = "1."
                if heading or (not depth and _BOLD_LINE.fullmatch(text.text)):
                    rank = heading or _BOLD
                elif is_row:
                    rank, marker = _ROW + 2 * depth, "|"
                elif depth and (at == first or source[min(at, len(source) - 1)].text[:1].isspace()):
                    rank = _ITEM + 2 * depth + (not marker)
                else:
                    rank = _BOLD if marker or _BOLD_LINE.fullmatch(text.text) else _TEXT
                if numbered:
                    text = text.rewritten(rf"\A{NUMBERED.pattern}", "*" * ("*" in numbered[0]))
                yield Line(text, rank, marker, at == first and not source[at - 1].text.strip())
                marker = ""


def _content(line: Traced, content: str) -> Traced:
    start = max(line.text.rfind(content := content.strip()), 0)
    return line[start : start + len(content)].rewritten(r"\*{2,}", "*")

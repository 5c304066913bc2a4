"""An audited text as rendered Markdown, with a place for each mark."""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Literal, NamedTuple

from markupsafe import Markup

from truetrack.contrast.auditor import Audit, Claim

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

LONGEST_ROW = 100  # Of what follows a title in a list; a longer line is a paragraph.
# A mark goes through the parser as its number between two characters that no text needs.
_OPEN, _CLOSE = "\ufdd0", "\ufdd1"


class Mark(NamedTuple):
    kind: Literal["title", "repeat", "end", "verdict", "again", "unchecked"]
    claim: Claim | None = None


def marked(text: str, audit: Audit) -> list[Markup | Mark]:
    """Safe HTML and marks, by turns. Claims that have no place in the text come last."""
    text = re.sub(f"[{_OPEN}{_CLOSE}]", "\ufffd", text)
    claims = []
    for claim in audit.claims:
        if not claim.span:
            text += f"\n\n{claim.title}"
            claim = claim.model_copy(update={"span": (len(text) - len(claim.title), len(text))})
        claims.append(claim)
    placed = sorted(_places(text, claims, audit.unchecked), key=lambda place: place[0])
    source, done = [], 0
    for number, (at, _) in enumerate(placed):
        source += [text[done:at], f"{_OPEN}{number}{_CLOSE}"]
        done = at
    # CommonMark leaves stars beside Chinese punctuation as they are.
    html = _renderer().render("".join(source) + text[done:]).replace("**", "")
    pieces = re.split(rf"{_OPEN}(\d+){_CLOSE}", html)
    return [placed[int(p)][1] if at % 2 else Markup(p) for at, p in enumerate(pieces)]


def _places(text: str, claims: list[Claim], unchecked: list[str]) -> Iterator[tuple[int, Mark]]:
    titles = sorted(
        ((span, claim) for claim in claims for span in (claim.span, *claim.repeats) if span),
        key=lambda title: title[0],
    )
    for at, ((start, end), claim) in enumerate(titles):
        is_first = (start, end) == claim.span
        row_end = _row_end(text, end)
        is_shared = at + 1 < len(titles) and titles[at + 1][0][0] < row_end
        is_row = row_end - end <= LONGEST_ROW or text[row_end:].lstrip(" ").startswith("|")
        closed = end + len(re.findall(r"""^["”'’》」』]?""", text[end : end + 1])[0])
        yield start, Mark("title" if is_first else "repeat", claim)
        yield end, Mark("end")
        verdict = Mark("verdict" if is_first else "again", claim)
        yield row_end if is_row and not is_shared else closed, verdict
    done = 0
    for line in unchecked:
        done = max(text.find(line, done), 0) + len(line)
        yield _row_end(text, done - 1), Mark("unchecked")


def _row_end(text: str, at: int) -> int:
    """In a table, that is inside the last cell."""
    end = text.find("\n", at)
    return at + len(text[at : end if end >= 0 else None].rstrip(" |\r"))


@cache
def _renderer() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    renderer = MarkdownIt("js-default", {"breaks": True})  # It escapes raw HTML.
    renderer.disable(["code", "lheading", "reference", "autolink", "image", "entity"])
    for rule in "link_open", "link_close":  # A link shows its words, and leads nowhere.
        renderer.add_render_rule(rule, lambda *_: "")
    renderer.add_render_rule("heading_open", lambda *_: "<h3>")
    renderer.add_render_rule("heading_close", lambda *_: "</h3>")
    return renderer

"""Cuts an audited text into pieces, so that each verdict can sit on its title."""

import re
from dataclasses import dataclass

from truetrack.contrast.auditor import Audit, Claim

QUOTES = "\"'“”‘’《》「」『』"
LONGEST_ROW = 100  # Of what follows a title in a list; a longer line is a paragraph.


@dataclass
class Piece:
    text: str
    claim: Claim | None = None  # If the text is a title.
    rest: str = ""  # Of the title's row, after which its verdict is written.
    again: bool = False  # A song is judged once, however often it is named.


def marked(text: str, audit: Audit) -> list[Piece]:
    """The text in order. Claims that have no place in it come last."""
    pieces, unplaced, done = [], [], 0
    quoted: dict[str, Claim] = {}  # Bare titles are not looked for again: they may be plain words.
    for claim in sorted(audit.claims, key=lambda claim: claim.span or (0, 0)):
        if claim.span is None or claim.span[0] < done:
            unplaced += [Piece("\n"), Piece(claim.title, claim)]
            continue
        start, end = claim.span
        if done < start and end < len(text) and text[start - 1] in QUOTES and text[end] in QUOTES:
            start, end = start - 1, end + 1
        pieces += [*_between(text[done:start], quoted), Piece(text[start:end], claim)]
        if (start, end) != claim.span:
            quoted[text[start:end]] = claim
        done = end
    pieces += _between(text[done:], quoted)
    for title, after in zip(pieces[1::2], pieces[2::2], strict=True):
        rest, newline, _ = after.text.partition("\n")
        if (newline or after is pieces[-1]) and len(rest) <= LONGEST_ROW:
            title.rest, after.text = rest, after.text.removeprefix(rest)
    return pieces + unplaced


def _between(text: str, quoted: dict[str, Claim]) -> list[Piece]:
    """Plain text and titles that were judged before, by turns."""
    parts = re.split(f"({'|'.join(map(re.escape, quoted))})", text) if quoted else [text]
    return [
        Piece(part, quoted[part], again=True) if index % 2 else Piece(part)
        for index, part in enumerate(parts)
    ]

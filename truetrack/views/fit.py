"""How far an answer's type must shrink for it to fit its half of a slide."""

import math
import unicodedata

from truetrack.contrast.auditor import Audit, Claim
from truetrack.views.marks import marked

# At full size, with a column as wide as a Latin letter. The slide's type follows the window's size.
COLUMNS, LINES = 44, 9
SCALES = (1, 0.9, 0.8, 0.7, 0.6, 0.5)


def text_scale(text: str, audit: Audit | None = None) -> float:
    """For prose with its verdicts set in. What does not fit in the smallest type scrolls."""
    pieces = marked(text, audit or Audit())
    shown = "".join(p.text + p.rest + _verdict(p.claim) for p in pieces)
    widths = [sum(map(_width, line)) for line in shown.replace("\n\n", "\n").split("\n")]

    def fits(scale: float) -> bool:
        return scale * sum(math.ceil(width * scale / COLUMNS) or 1 for width in widths) <= LINES

    return next(filter(fits, SCALES), SCALES[-1])


def _verdict(claim: Claim | None) -> str:
    """A reason is not broken to fill a line, so one that quotes the catalog starts its own."""
    if not claim:
        return ""
    return claim.reason if claim.verdict in ("ok", "not_in_catalog") else f"\n{claim.reason}"


def _width(character: str) -> int:
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1

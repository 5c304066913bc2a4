"""Cuts an audited text into pieces, so that each verdict can sit on its title."""

from collections.abc import Iterator

from truetrack.contrast.auditor import Audit, Claim

QUOTES = "\"'“”‘’《》「」『』"


def marked(text: str, audit: Audit) -> Iterator[tuple[str, Claim | None]]:
    """The text in order, each title with its claim. Claims with no place in it come last."""
    done = 0
    unplaced = []
    for claim in sorted(audit.claims, key=lambda claim: claim.span or (0, 0)):
        if claim.span is None or claim.span[0] < done:
            unplaced.append(claim)
            continue
        start, end = claim.span
        if done < start and end < len(text) and text[start - 1] in QUOTES and text[end] in QUOTES:
            start, end = start - 1, end + 1
        yield text[done:start], None
        yield text[start:end], claim
        done = end
    yield text[done:], None
    for claim in unplaced:
        yield "\n", None
        yield claim.title, claim

"""Find the songs that a text puts forward, and judge each against the catalog, with no model.

markup, tables, outline     any layout as plain lines, each under its heading or item
parts, mentions, credits    where a line may name a title, and its artist
names, context, songs       whether the line shows that to be a song
lists, facts                what its list shows, what is said of it, and what is left unread
judge, answers              the verdict on each song, and notes on the whole answer

The rules are stated in docs/auditor.md, and their words are in cues.toml.
"""

from truetrack.contrast.auditor.answers import MAX_CHARACTERS, audit, audit_tracks
from truetrack.contrast.auditor.verdicts import VERDICTS, Audit, Claim

__all__ = ["MAX_CHARACTERS", "VERDICTS", "Audit", "Claim", "audit", "audit_tracks"]

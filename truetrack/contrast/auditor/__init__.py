"""Find the songs that a text puts forward, and judge each against the catalog, with no model.

markup                          HTML, run-in lists and the like, rewritten as plain Markdown
tables, records, lists, prose   where the layout suggests a title (credits: and an artist)
readings, evidence              which words are title and artist, and whether it is a song at all
context, facts, songs           which words belong to each song, and what they state
judge, answers                  the verdict on each song, and notes on the whole answer
"""

from truetrack.contrast.auditor.answers import MAX_CHARACTERS, audit, audit_tracks
from truetrack.contrast.auditor.verdicts import VERDICTS, Audit, Claim, Verdict

__all__ = ["MAX_CHARACTERS", "VERDICTS", "Audit", "Claim", "Verdict", "audit", "audit_tracks"]

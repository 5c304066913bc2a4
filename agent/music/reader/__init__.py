"""Reads a request with no model: words become typed tokens, and a few rules make limits of them.

lexicon, numerals, typos   what a word may be
tokens                     the request as typed spans, in clauses
scope                      what a "no" or a "for my ..." reaches
quantities, figures        numbers with their cues, and the limits that they state
terms, names               styles, moods and vocals; titles and artists
follow_up                  changes to the limits in force
intent                     a search, a reply or the shortlist
"""

from agent.music.reader.reading import Figure, Finding, Limits, Reading, ReplyKind
from agent.music.reader.request import read

__all__ = ["Figure", "Finding", "Limits", "Reading", "ReplyKind", "read"]

"""Reads a request with no model: words become typed tokens, and a few rules make limits of them.

lexicon, numerals, typos   what a word may be
tokens                     the request as typed spans, in clauses
scope                      what a "no" or a "for my ..." reaches
quantities, attachment     numbers with their units, and with the cues around them
roles, figures             what a number is, and the limit that it states
terms, names, unknown      styles, moods and vocals; titles and artists; what may be either
follow_up                  changes to the limits in force
intent                     a search, a reply or the shortlist
request                    these steps in order
"""

from agent.music.reader.reading import Action, Figure, Finding, Limits, Reading, ReplyKind
from agent.music.reader.request import read

__all__ = ["Action", "Figure", "Finding", "Limits", "Reading", "ReplyKind", "read"]

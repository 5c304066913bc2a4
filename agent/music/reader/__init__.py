"""Reads a request with no model: words become typed tokens, and a few rules make limits of them.

lexicon, numerals, typos   what a word may be
tokens                     the request as typed spans, in clauses
scope                      what a "no" refuses, and which words only say what the music is for
actions                    what to do with rows of the list
years                      "the 80s", "before 2010"
quantities, attachment     numbers with their units, and with the cues around them
roles, figures             what a number is, and the limit that it states
terms, names               styles, moods, instruments and vocals; titles, artists and albums
changes                    what becomes of the limits in force
description                the words left over, which either rank tracks or are named as ignored
intent                     a search or a reply
gloss                      the request in English words
request                    these steps in order
"""

from agent.music.reader.reading import (
    Action,
    ActionName,
    Figure,
    Finding,
    Limits,
    Reading,
    ReplyKind,
)
from agent.music.reader.request import read

__all__ = ["Action", "ActionName", "Figure", "Finding", "Limits", "Reading", "ReplyKind", "read"]

"""A request word for word in English, for an embedded model that barely reads Chinese."""

from agent.music.reader.lexicon import GLOSSARIES, phrases
from agent.music.reader.names import NAMES
from agent.music.reader.tokens import Clause, Token
from catalog_data import Catalog

LONGEST_GLOSS = 240
# The jobs that have an English word. A word with several is translated by the earliest.
_JOBS = """bpm currency seconds times span period scope factor bound bound_after budget nudge pace
topic reset chat shortlist indifferent not reject instrumental vocals explicit clean free no_budget
more act similar range spread join also raise lower remove pointer track music by want"""


def in_english(clauses: list[Clause], catalog: Catalog) -> str:
    glossed = (" ".join(filter(None, (_word(t, c, catalog) for t in c))) for c in clauses)
    return ", ".join(filter(None, glossed))[:LONGEST_GLOSS]


def _word(token: Token, clause: Clause, catalog: Catalog) -> str:
    """The first English phrase with the same job; nothing for filler and for unknown words."""
    for cue, glossary in GLOSSARIES.items():
        if name := token.cues.get(cue):
            held = catalog.find_styles(name) if cue == "style" else []
            return glossary.label(held[0] if held else name, "en")
    if not token.is_chinese or token.has(*NAMES):
        return token.text
    if token.has("number"):
        return "-".join(f"{value:.10g}" for value in token.values)
    # One character beside an unknown one is likely half of a longer word.
    is_a_part = len(token.text) == 1 and any(clause.beside(token, s).unread for s in (-1, 1))
    if token.has("setting") or (is_a_part and not token.spent):
        return token.cues.get("setting", "")
    jobs = ((cue, token.cues.get(cue, "?")) for cue in _JOBS.split())
    return next((phrases("en")[job][0] for job in jobs if job in phrases("en")), "")

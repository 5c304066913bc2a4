"""The reader's steps, in order."""

from collections.abc import Sequence

from agent.music.reader.figures import read_figures
from agent.music.reader.follow_up import drop_what_is_replaced, read_changes
from agent.music.reader.intent import read_intent, rows_to_shortlist
from agent.music.reader.names import mark_names, read_names
from agent.music.reader.quantities import quantities_of
from agent.music.reader.reading import Reading
from agent.music.reader.scope import mark_scopes
from agent.music.reader.terms import read_terms
from agent.music.reader.tokens import Clause, clauses_of, normalise, tokenise
from agent.music.reader.typos import mend
from catalog_data import Catalog, Filters, Track

LONGEST_GLOSS = 120
"""In bytes, which follow a model's tokens more closely than characters do."""


def read(
    text: str, catalog: Catalog, in_force: Filters | None = None, shown: Sequence[Track] = ()
) -> Reading:
    """Read a request, given the limits in force and the list that the user is looking at."""
    text = normalise(text)
    tokens = tokenise(text, catalog)
    mark_names(tokens, text, catalog)
    mend(tokens, text, catalog)
    clauses = clauses_of(tokens)
    mark_scopes(clauses)

    if any(clause.has("reset") for clause in clauses):
        in_force, shown = None, ()
    reading = Reading(carried=in_force.stated() if in_force else {})
    reading.unread = not all(clause.is_read for clause in clauses)
    reading.suggestive = reading.unread or any(
        clause.has("setting", "session", "wish", "mood", "pace", "similar") for clause in clauses
    )
    reading.positions = rows_to_shortlist(clauses, shown)
    if reading.positions is not None:
        reading.replies, reading.may_search = ["unclear"], False
    else:
        read_figures(quantities_of(clauses), clauses, text, catalog.currency, reading)
        read_terms(clauses, catalog, reading)
        read_names(clauses, text, catalog, reading)
        read_changes(clauses, shown, reading)
        drop_what_is_replaced(clauses, catalog, reading)
        read_intent(clauses, reading)
    reading.gloss = _gloss(text, clauses, reading)
    return reading


def _gloss(text: str, clauses: list[Clause], reading: Reading) -> str:
    """The part of the request that the model has to judge: every token costs it time."""
    doubts = [f.figure.words for f in reading.findings if f.rivals and f.figure]
    parts = [text[clause[0].start : clause[-1].end] for clause in clauses]
    if reading.replies or not reading.findings:
        parts = [text]
    else:
        parts = [part for part in parts if any(words in part for words in doubts)]
    gloss = " ".join(", ".join(parts).split())
    return gloss.encode("utf-8")[:LONGEST_GLOSS].decode("utf-8", "ignore")

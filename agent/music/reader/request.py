"""The reader's steps, in order."""

from collections.abc import Sequence

from agent.music.reader.figures import read_figures
from agent.music.reader.follow_up import drop_what_is_replaced, read_changes
from agent.music.reader.intent import read_intent, rows_to_shortlist
from agent.music.reader.lexicon import in_english
from agent.music.reader.names import mark_names, read_names
from agent.music.reader.reading import Action, Reading
from agent.music.reader.scope import mark_scopes
from agent.music.reader.terms import read_terms
from agent.music.reader.tokens import Clause, clauses_of, normalise, tokenise
from agent.music.reader.typos import mend
from agent.music.reader.unknown import read_unknown
from catalog_data import Catalog, Filters, Track
from catalog_data.glossary import STYLES

LONGEST_GLOSS = 120
"""In bytes, which follow a model's tokens more closely than characters do."""


def read(
    text: str,
    catalog: Catalog,
    in_force: Filters | None = None,
    shown: Sequence[Track] = (),
    shortlist: Sequence[Track] = (),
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
        read_figures(clauses, text, catalog.currency, reading)
        read_terms(clauses, catalog, reading)
        read_names(clauses, catalog, reading)
        read_unknown(clauses, text, catalog, reading)
        read_changes(clauses, shown, reading)
        drop_what_is_replaced(clauses, catalog, reading)
        read_intent(clauses, reading)
    if reading.positions is not None:
        reading.intent, reading.action = "action", Action("add", reading.positions)
    elif reading.replies:
        reading.intent = "reply"
    reading.ignored = reading.wishes
    reading.gloss = _gloss(text, clauses, reading)
    return reading


def _gloss(text: str, clauses: list[Clause], reading: Reading) -> str:
    """The part of the request that the model has to judge: every token costs it time."""
    if reading.findings and not reading.replies:
        doubts = [f.figure.words for f in reading.findings if f.rivals and f.figure]
        clauses = [c for c in clauses if any(d in text[c[0].start : c[-1].end] for d in doubts)]
    gloss = ", ".join(_in_english(text, clause) for clause in clauses)
    gloss += "?" if clauses and text.rstrip().endswith("?") else ""
    return gloss.encode("utf-8")[:LONGEST_GLOSS].decode("utf-8", "ignore")


def _in_english(text: str, clause: Clause) -> str:
    """The embedded model barely reads Chinese, so known words are put into English."""
    pieces, end = [], clause[0].start
    for token in clause:
        is_kept = token.unread or not token.is_chinese or token.has("number", "setting")
        word = STYLES.label(token.cues.get("style", ""), "en") or in_english(token.cues)
        pieces += [text[end : token.start], token.text if is_kept else f" {word} "]
        end = token.end
    return " ".join("".join(pieces).split())

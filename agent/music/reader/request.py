"""The reader's steps, in order."""

from collections.abc import Sequence

from agent.music.reader.actions import read_action
from agent.music.reader.attachment import quantities_of
from agent.music.reader.changes import (
    changes_in,
    drop_what_is_replaced,
    read_change,
    read_lifts_and_paces,
)
from agent.music.reader.description import carry_description, read_description
from agent.music.reader.figures import read_figures
from agent.music.reader.gloss import in_english
from agent.music.reader.intent import read_intent
from agent.music.reader.names import mark_names, mark_strangers, read_names
from agent.music.reader.reading import Action, Figure, Reading
from agent.music.reader.scope import mark_scopes
from agent.music.reader.terms import read_terms
from agent.music.reader.tokens import (
    CHINESE,
    Clause,
    clauses_of,
    joined,
    normalise,
    tokenise,
    words_of,
)
from agent.music.reader.typos import mend
from agent.music.reader.years import read_years
from catalog_data import Catalog, Filters, Track


def read(
    text: str,
    catalog: Catalog,
    in_force: Filters | None = None,
    shown: Sequence[Track] = (),
    shortlist: Sequence[Track] = (),
) -> Reading:
    """Read a request, given the limits in force and the lists that the user is looking at."""
    text = normalise(text)
    tokens = Clause(tokenise(text, catalog))
    mark_names(tokens, text, catalog)
    mend(tokens, text, catalog)
    mark_strangers(tokens, text, catalog)
    clauses = clauses_of(tokens)
    words = joined(clauses)
    mark_scopes(clauses)

    if words.has("reset") and not words.has("shortlist", "pointer"):
        in_force, shown = None, ()
    reading = Reading(carried=in_force.stated() if in_force else {})
    reading.unread = not words.is_read
    reading.suggestive = any(t.describes or t.has("mood", "pace", "wish", "similar") for t in words)
    reading.singular = any(t.has("title", "article") or t.values == (1,) for t in words)
    read_action(words, text, shown, shortlist, reading)
    if not reading.action:
        _read_limits(clauses, text, catalog, shown, reading)
    description = read_description(clauses, text, reading)
    if not reading.action:
        read_intent(clauses, description, text, reading)
    carry_description(description, clauses, reading)
    if reading.more and not (reading.findings or description or reading.replies):
        reading.action = Action("more")
    if reading.action:
        reading.intent, reading.may_search = "action", False
        reading.more = reading.action.name == "more"
    reading.gloss = in_english(clauses, catalog) if CHINESE.search(text) else ""
    return reading


def _read_limits(
    clauses: list[Clause], text: str, catalog: Catalog, shown: Sequence[Track], reading: Reading
) -> None:
    read_years(clauses, text, catalog, reading)
    quantities = quantities_of(clauses)
    changes = list(changes_in(clauses, quantities))
    # With nothing to change, "ten more tracks" is a count; "lower it by 500" is still no budget.
    steps = [c.amount for c in changes if reading.carried or shown or c.clause.has("step")]
    read_figures([q for q in quantities if q not in steps], text, catalog, reading)
    read_terms(clauses, text, catalog, reading)
    read_names(clauses, catalog, reading)
    for change in changes:
        read_change(change, shown, reading)
    unmoved = {q: words_of(text, q.tokens) for q in steps if q and not q.first.spent}
    reading.spare += [Figure(words, q.values) for q, words in unmoved.items()]
    read_lifts_and_paces(clauses, reading)
    for clause in clauses if shown else []:
        for token in clause:
            after = clause.beside(token, 1)
            qualifies = after.describes or after.has("mood", "scale", "topic", "vocals")
            is_asked = clause.is_read or clause.has("want", "track") or not clause.has("person")
            reading.more |= token.has("more") and is_asked and not (token.spent or qualifies)
    drop_what_is_replaced(joined(clauses), catalog, reading)

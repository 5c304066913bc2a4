"""What can be done to the list shown and to the shortlist. A model names rows, never tracks, so it
can only choose among those that the user has seen."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Annotated

from pydantic import Field

from agent.errors import CallError
from agent.music.answer import Answer
from agent.music.parts import Part, in_both, joined, part, quoted
from agent.music.reader import ActionName
from agent.music.replies import chips, tracks
from agent.music.tools.request import Request, as_rows
from agent.music.tools.search import SECONDS
from agent.tools import Tool
from catalog_data import LIMITS, Track
from catalog_data.filters import MAX_COUNT
from catalog_data.glossary import GLOSSARIES
from catalog_data.money import total
from catalog_data.wording import Language

Positions = Annotated[
    list[Annotated[int, Field(ge=1)]],
    Field(min_length=1, max_length=MAX_COUNT, description="Rows, from 1."),
]


def chosen_tracks(action: ActionName, positions: Sequence[int], context: Request) -> list[Track]:
    rows = context.before.shortlist if action == "remove" else context.before.shown
    if any(position > len(rows) for position in positions):
        raise CallError(f"positions: that list has {len(rows)} tracks")
    return [rows[at - 1] for at in dict.fromkeys(positions)]


def swap_tracks(positions: Positions, context: Request) -> Answer:
    """Replace these rows of the list shown."""
    ids = (track.id for track in chosen_tracks("swap", positions, context))
    return context.before.fork().swap(*ids, language=context.language)


def keep_tracks(positions: Positions, context: Request) -> Answer:
    """Keep these rows of the list shown, and replace the rest."""
    ids = (track.id for track in chosen_tracks("keep", positions, context))
    return context.before.fork().keep(*ids, language=context.language)


def more_tracks(context: Request) -> Answer:
    """Show other tracks within the same limits."""
    return context.before.fork().more(context.language)


def add_to_shortlist(positions: Positions, context: Request) -> Answer:
    """Save these rows of the list shown."""
    chosen = chosen_tracks("add", positions, context)
    context.visit.add(track.id for track in chosen)
    return _shortlist(context, "add", part("added", titles=quoted(t.title for t in chosen)))


def remove_from_shortlist(positions: Positions, context: Request) -> Answer:
    """Remove these rows of the shortlist."""
    chosen = chosen_tracks("remove", positions, context)
    context.visit.remove(*(track.id for track in chosen))
    return _shortlist(context, "remove", part("removed", titles=quoted(t.title for t in chosen)))


def show_shortlist(context: Request) -> Answer:
    """Show the saved tracks."""
    return _shortlist(context, "show_shortlist")


def _shortlist(context: Request, action: ActionName, *done: Part) -> Answer:
    saved = context.visit.shortlist
    holds = part("shortlist_holds" if saved else "shortlist_empty", tracks=tracks(len(saved)))
    cost = total(track.price for track in saved)
    return context.answer("chat", *done, holds, action=action, tracks=saved, total_price=cost)


def credit_tracks(positions: Positions, context: Request) -> Answer:
    """Say how to credit these rows."""
    lines = (
        part("credit" if t.credit else "no_credit", title=quoted([t.title]), credit=t.credit or "")
        for t in chosen_tracks("credit", positions, context)
    )
    return context.answer("chat", *lines, action="credit")


def explain_tracks(positions: Positions, context: Request) -> Answer:
    """Say why these rows were picked."""
    filters, catalog = context.before.filters, context.before.catalog
    limits = chips((n for n in filters.stated() if not LIMITS[n].ranks), filters, catalog)
    chosen, unexplained = chosen_tracks("why", positions, context), "why_any"
    if filters.about or filters.like:
        unexplained = "why_unmatched"
        if not any(track.why for track in chosen):  # The API is sent its rows back as ids alone.
            ranked = {track.id: track for track in catalog.search(filters, keep=chosen).tracks}
            chosen = [ranked[track.id] for track in chosen]
    lines = []
    for track in chosen:
        suits = [in_both(partial(reason_label, value)) for value in track.why]
        key = "why" if suits else "why_limits" if limits else unexplained
        lines.append(part(key, title=quoted([track.title]), reasons=joined(suits or limits)))
    return context.answer("chat", *lines, action="why")


def reason_label(value: str, language: Language) -> str:
    """One of a track's `why`, translated if a glossary knows it."""
    labels = (glossary.label(value, language) for glossary in GLOSSARIES.values())
    return next((label for label in labels if label != value), value)


def _tool(function: Callable[..., Answer], changes: ActionName | None = None) -> Tool:
    """A tool that `changes` the shortlist waits for the user, so its rows are checked first."""
    return Tool(
        function,
        timeout=SECONDS,
        show=as_rows,
        idempotent=not changes,
        check=changes
        and (lambda given, context: chosen_tracks(changes, given["positions"], context)),
    )


TOOL_FOR: dict[ActionName, Tool] = {
    "swap": _tool(swap_tracks),
    "keep": _tool(keep_tracks),
    "more": _tool(more_tracks),
    "add": _tool(add_to_shortlist, changes="add"),
    "remove": _tool(remove_from_shortlist, changes="remove"),
    "show_shortlist": _tool(show_shortlist),
    "credit": _tool(credit_tracks),
    "why": _tool(explain_tracks),
}

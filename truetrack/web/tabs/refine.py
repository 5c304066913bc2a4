"""Changing the list by hand. Nothing here calls a model or waits for one."""

from typing import Any

from agent.music.answer import Answer
from catalog_data import Filters
from truetrack.views.plot import Axis
from truetrack.web.actions import action
from truetrack.web.conversation import SEALED, Conversation
from truetrack.web.session import Session

PLOTTED_TRACKS = 150
# The form takes its bounds from these, so the browser refuses a wrong number in its own language.
SCHEMAS = Filters.model_json_schema()["properties"]


@action
def search(session: Session, **fields: str | list[str]) -> None:
    """From the form, whose values are all text, and blank for no limit."""
    filled = {name: value for name, value in fields.items() if value != ""}
    filters = Filters.model_validate(filled, strict=False)
    _show(session, session.visit.search(filters, session.language))


@action
def follow(session: Session, filters: str) -> None:
    """From a suggestion's button, which carries the whole search as JSON."""
    _show(session, session.visit.search(Filters.model_validate_json(filters), session.language))


@action
def swap(session: Session, track: str) -> None:
    _show(session, session.visit.swap(track, session.language))


@action
def more(session: Session) -> None:
    _show(session, session.visit.more(session.language))


def _show(session: Session, answer: Answer) -> None:
    # A request still on its way would overwrite what the visitor has since done by hand.
    session.stop(SEALED)
    talk = session.part(Conversation)
    talk.by_hand, talk.viewing = answer, None
    talk.note(answer, session.visit)


def plot(session: Session) -> dict[str, Any] | None:
    """The tracks of the styles in force, and the chosen ones; None if none can be placed."""
    talk, filters = session.part(Conversation), session.visit.filters
    if talk.backdrop is None or talk.backdrop[0] != filters.styles:
        sample = session.catalog.sample(Filters(styles=filters.styles), PLOTTED_TRACKS)
        talk.backdrop = filters.styles, sample
    chosen = {track.id: track for track in (talk.listing.tracks if talk.listing else [])}
    tracks = {track.id: track for track in talk.backdrop[1] if track.id not in chosen} | chosen
    points = [(t, t.bpm, t.price) for t in tracks.values() if t.bpm and t.price is not None]
    if not points:
        return None
    tempos = [bpm for _, bpm, _ in points]
    tempos += [limit for limit in (filters.bpm_min, filters.bpm_max) if limit]
    caps = [limit for limit in (filters.budget, filters.max_price) if limit is not None]
    return {
        "points": points,
        "chosen": chosen,
        "cap": min(caps, default=None),
        "x": Axis.over(tempos),
        "y": Axis.over([0, *(price for _, _, price in points)]),
    }

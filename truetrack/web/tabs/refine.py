"""Changing the list by hand. Nothing here calls a model or waits for one."""

import asyncio
from collections.abc import Callable
from typing import Any

from pydantic import ValidationError

from agent.music.answer import Answer
from catalog_data import LIMITS, Filters
from catalog_data.limits import Number
from catalog_data.wording import Language
from truetrack.views.plot import Axis
from truetrack.web.actions import action
from truetrack.web.conversation import SEALED, Conversation
from truetrack.web.errors import Refusal
from truetrack.web.session import Session

PLOTTED_TRACKS = 150


@action
async def search(session: Session, **fields: str | list[str]) -> None:
    """Change some limits, from the form or a chip. Values are all text, and blank for no limit."""
    limits = session.visit.filters.stated() | {name: text or None for name, text in fields.items()}
    try:
        filters = Filters.model_validate(limits, strict=False)
    except ValidationError as error:
        raise _refusal(str(error.errors()[0]["loc"][0]), session.language) from None
    await _show(session, session.visit.search, filters)


def _refusal(name: str, language: Language) -> Refusal:
    if not (limit := LIMITS.get(name)):
        return Refusal("shell.unreadable", reason=name)
    if isinstance(limit, Number):
        low, high = limit.scale.minimum, limit.scale.maximum
        return Refusal("refine.out_of_range", limit=limit.label(language), low=low, high=high)
    return Refusal("refine.unusable", limit=limit.label(language))


@action
async def clear(session: Session) -> None:
    await _show(session, session.visit.search, Filters())


@action
async def follow(session: Session, filters: str) -> None:
    """From a suggestion's button, which carries the whole search as JSON."""
    await _show(session, session.visit.search, Filters.model_validate_json(filters))


@action
async def swap(session: Session, track: str) -> None:
    await _show(session, session.visit.swap, track)


@action
async def similar(session: Session, track: str) -> None:
    await _show(session, session.visit.similar, track)


@action
async def more(session: Session) -> None:
    await _show(session, session.visit.more)


async def _show(session: Session, change: Callable[..., Answer], *arguments: object) -> None:
    # A request still on its way would overwrite what the visitor has since done by hand.
    session.stop(SEALED)
    answer = await asyncio.to_thread(change, *arguments)
    talk = session.part(Conversation)
    talk.by_hand, talk.viewing = answer, None
    talk.note(answer, session.visit)


async def plot(session: Session) -> dict[str, Any] | None:
    """The tracks of the styles in force, and the chosen ones; None if none can be placed."""
    talk, visit = session.part(Conversation), session.visit
    while talk.backdrop is None or talk.backdrop[0] != visit.filters.styles:  # An answer may land.
        styles = visit.filters.styles
        sample = await asyncio.to_thread(
            visit.catalog.sample, Filters(styles=styles), PLOTTED_TRACKS
        )
        talk.backdrop = styles, sample
    filters = visit.filters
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

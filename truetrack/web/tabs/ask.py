"""The main tab: a request, the sealed answer, and another arm's answer beside it."""

import asyncio
from typing import Any

from agent.music.recommend import request_fault
from agent.music.replies import language_of
from truetrack.contrast.arms import ARMS, judge
from truetrack.views.side import Exchange, Side
from truetrack.web.actions import Tab, action
from truetrack.web.conversation import MAX_EXCHANGES, OTHER, SEALED, Conversation, Panel
from truetrack.web.examples import offered
from truetrack.web.session import Session
from truetrack.web.tabs import refine, shortlist


@action
def send(session: Session, text: str) -> None:
    talk = session.part(Conversation)
    if fault := request_fault(text, session.language):
        session.notice = fault
        return
    if session.recorded:  # A recording holds first requests only.
        start_over(session)
    exchange = Exchange(text.strip(), Side("sealed"))
    talk.exchanges = [*talk.exchanges, exchange][-MAX_EXCHANGES:]
    talk.asked += 1
    talk.viewing = talk.by_hand = None
    talk.before = session.visit.fork()
    talk.panel = "compare" if talk.arm else talk.panel
    session.start(SEALED, _answer_sealed(session, exchange))
    _start_other(session)


@action
def stop(session: Session) -> None:
    session.stop(SEALED, OTHER)


@action
def start_over(session: Session) -> None:
    stop(session)
    session.visit.start_over()
    talk = session.part(Conversation)
    talk.exchanges = []
    talk.viewing = talk.listing = talk.by_hand = None


@action
def compare_with(session: Session, arm: str) -> None:
    """Choose the other side, and have it answer the latest request."""
    talk = session.part(Conversation)
    talk.arm = arm if arm in ARMS and arm != "sealed" else ""
    talk.viewing = None
    if talk.exchanges:
        _start_other(session)


@action
def leave_unaided(session: Session, unaided: bool) -> None:
    session.part(Conversation).aided = not unaided


@action
def look_back(session: Session, index: int) -> None:
    talk = session.part(Conversation)
    talk.viewing = index if 0 <= index < len(talk.exchanges) - 1 else None
    talk.panel = "compare"


@action
def open_panel(session: Session, panel: Panel) -> None:
    talk = session.part(Conversation)
    talk.panel = panel
    if panel != "compare":
        talk.viewing = None


async def _answer_sealed(session: Session, exchange: Exchange) -> None:
    talk, side = session.part(Conversation), exchange.sealed
    await session.answer(side, exchange.request, session.visit, **_options(session, exchange))
    if side.judged:
        talk.note(side.judged, session.visit)


def _start_other(session: Session) -> None:
    talk = session.part(Conversation)
    exchange = talk.exchanges[-1]
    session.stop(OTHER)
    exchange.other = Side(talk.arm) if talk.arm else None
    if exchange.other:
        session.start(OTHER, _answer_other(session, exchange, exchange.other))


async def _answer_other(session: Session, exchange: Exchange, side: Side) -> None:
    talk = session.part(Conversation)
    assert talk.before
    earlier = [past.other.judged for past in talk.exchanges if past.other and past.other.judged]
    options = _options(session, exchange)
    await session.answer(side, exchange.request, talk.before.fork(), earlier=earlier, **options)
    # Both sides are held to the same limits, which are known once the sealed side is done.
    while exchange.sealed.running:
        await asyncio.sleep(0.02)
    sealed = exchange.sealed.judged
    if side.judged and sealed and sealed.status in ("tracks", "empty"):
        side.judged = await asyncio.to_thread(judge, side.judged, session.catalog, sealed.filters)


def _options(session: Session, exchange: Exchange) -> dict[str, Any]:
    return {
        "aided": session.part(Conversation).aided or session.recorded,
        "language": language_of(exchange.request, session.language),
    }


async def _view(session: Session) -> dict[str, Any]:
    talk = session.part(Conversation)
    index = len(talk.exchanges) - 1 if talk.viewing is None else talk.viewing
    # A visitor who comes before the model does is shown the form, which needs none.
    talk.panel = talk.panel or ("compare" if session.model.state.phase == "ready" else "refine")
    plot = await refine.plot(session) if talk.panel == "refine" else None
    return {
        "talk": talk,
        "exchange": talk.exchanges[index] if talk.exchanges else None,
        "running": session.running(SEALED, OTHER),
        "examples": offered(session) if session.recorded or not talk.exchanges else [],
        "panel": talk.panel,
        "pending": shortlist.pending(session),
        "filter_schemas": refine.SCHEMAS,
        "plot": plot,
    }


TAB = Tab("ask", _view)

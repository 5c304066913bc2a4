"""The main tab: a request, the sealed answer, and another arm's answer beside it."""

import asyncio
from typing import Any

from agent.music.answer import Answer
from agent.music.replies import language_of
from agent.music.visit import Visit
from truetrack.contrast import arms
from truetrack.contrast.arms import ARMS, judge
from truetrack.views.side import Exchange, Side
from truetrack.web.actions import Tab, action
from truetrack.web.conversation import MAX_EXCHANGES, OTHER, SEALED, Conversation, Panel
from truetrack.web.errors import Refusal
from truetrack.web.examples import offered
from truetrack.web.memory import Step
from truetrack.web.session import Session
from truetrack.web.tabs import refine, shortlist  # noqa: F401 (for its actions)


@action
async def send(session: Session, text: str) -> None:
    """Code reads the request at once. The model answers from the same point, and takes over."""
    talk, text = session.part(Conversation), session.request(text)
    for earlier in talk.exchanges[-1:]:
        for side in filter(None, (earlier.sealed, earlier.other)):
            side.end(Refusal("ask.overtaken").worded)
    stop(session)
    if session.recorded:  # A recording holds first requests only.
        start_over(session)
    listing = talk.listing
    talk.before, talk.shelved = session.visit.fork(), session.visit.shortlist
    first = await arms.answer("rules", text, session.visit, None)
    exchange = Exchange(text, first, Side("sealed"))
    talk.exchanges = [*talk.exchanges, exchange][-MAX_EXCHANGES:]
    talk.asked += 1
    talk.viewing = talk.by_hand = None
    talk.panel = "compare" if talk.arm else talk.panel
    _show(session, first)
    answering = _answer_sealed(session, exchange, talk.before.fork(), listing)
    session.start(SEALED, answering, exchange.sealed)
    if not _is_about_shortlist(first):  # The other side has none.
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
    talk.arm = arm if arm in ARMS and not ARMS[arm].sealed else ""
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
    talk.panel, talk.shelved = panel, []
    if panel != "compare":
        talk.viewing = None


async def _answer_sealed(
    session: Session, exchange: Exchange, visit: Visit, listing: Answer | None
) -> None:
    """`visit` and `listing` are as they were before the first reading."""
    saved = session.visit.shortlist
    await session.answer(exchange.sealed, exchange.request, visit, **_options(session, exchange))
    if exchange.answer is exchange.first:
        return
    if session.visit.shortlist != saved:  # The visitor has changed it meanwhile.
        visit.shortlist = session.visit.shortlist
    visit.offered |= session.visit.offered
    session.visit, session.part(Conversation).listing = visit, listing
    _show(session, exchange.answer)


def _show(session: Session, answer: Answer) -> None:
    talk = session.part(Conversation)
    talk.note(answer, session.visit)
    if _is_about_shortlist(answer):
        talk.panel = "shortlist"
        talk.reveals += 1


def _is_about_shortlist(answer: Answer) -> bool:
    return answer.action in ("add", "remove", "show_shortlist")


def _start_other(session: Session) -> None:
    talk = session.part(Conversation)
    exchange = talk.exchanges[-1]
    session.stop(OTHER)
    exchange.other = Side(talk.arm) if talk.arm else None
    if exchange.other:
        session.start(OTHER, _answer_other(session, exchange, exchange.other), exchange.other)


async def _answer_other(session: Session, exchange: Exchange, side: Side) -> None:
    talk = session.part(Conversation)
    assert talk.before
    earlier = [past.other.judged for past in talk.exchanges if past.other and past.other.judged]
    limits = exchange.answer.filters if exchange.answer.is_list else None
    options = _options(session, exchange) | {"earlier": earlier, "limits": limits}
    await session.answer(side, exchange.request, talk.before.fork(), **options)
    # Both sides are held to the same limits, which are known once the sealed side is done.
    while exchange.sealed.running:
        await asyncio.sleep(0.02)
    if side.judged and (sealed := exchange.answer).is_list and sealed.filters != limits:
        side.judged = await asyncio.to_thread(judge, side.judged, session.catalog, sealed.filters)


def _options(session: Session, exchange: Exchange) -> dict[str, Any]:
    return {
        "aided": session.part(Conversation).aided or session.recorded,
        "language": language_of(exchange.request, session.language),
    }


async def _view(session: Session) -> dict[str, Any]:
    talk = session.part(Conversation)
    index = len(talk.exchanges) - 1 if talk.viewing is None else talk.viewing
    latest = talk.exchanges[-1].answer if talk.exchanges else None
    plot = await refine.plot(session) if talk.panel == "refine" else None
    return {
        "talk": talk,
        "exchange": talk.exchanges[index] if talk.exchanges else None,
        "running": session.running(SEALED, OTHER),
        "examples": offered(session) if session.recorded or not talk.exchanges else [],
        "panel": talk.panel,
        "plot": plot,
        "shelving": latest if latest and _is_about_shortlist(latest) else None,
    }


def _bookmark(session: Session) -> list[Step]:
    talk = session.part(Conversation)
    steps: list[Step] = [
        ("ask.compare_with", {"arm": talk.arm}),
        ("ask.leave_unaided", {"unaided": not talk.aided}),
        ("ask.open_panel", {"panel": talk.panel}),
    ]
    if talk.listing:
        filters = session.visit.filters.model_dump_json(exclude_none=True)
        steps.append(("refine.follow", {"filters": filters}))
    return steps


TAB = Tab("ask", _view, bookmark=_bookmark)

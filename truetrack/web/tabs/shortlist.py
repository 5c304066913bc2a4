"""The shortlist, and taking a list away as a file."""

from typing import Literal

from agent.music.answer import Answer
from catalog_data.export import to_csv, to_m3u
from truetrack.web.actions import Download, action
from truetrack.web.conversation import Conversation
from truetrack.web.session import Session


@action
def add(session: Session, track: str) -> None:
    session.visit.add([track])


@action
def remove(session: Session, track: str) -> None:
    session.visit.remove(track)


def pending(session: Session) -> Answer | None:
    """The latest answer, if it waits for the visitor to confirm a change to the shortlist."""
    talk = session.part(Conversation)
    answer = talk.exchanges[-1].sealed.judged if talk.exchanges and not talk.by_hand else None
    return answer if answer and answer.pending else None


@action
def decide(session: Session, confirmed: bool) -> None:
    answer = pending(session)
    if answer and answer.pending:
        confirmation, answer.pending = answer.pending, None
        talk = session.part(Conversation)
        talk.by_hand = talk.listing
        if confirmed:
            talk.panel = "shortlist"
            session.start("shortlist", confirmation.confirm())


@action
def export(
    session: Session, which: Literal["list", "shortlist"], kind: Literal["csv", "m3u"]
) -> Download:
    listing = session.part(Conversation).listing
    tracks = session.visit.shortlist if which == "shortlist" else listing.tracks if listing else []
    write = to_csv if kind == "csv" else to_m3u
    return Download(f"truetrack-{which}.{kind}", write(tracks, session.catalog))

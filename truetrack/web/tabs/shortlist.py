"""The shortlist, and taking a list away as a file."""

from typing import Literal

from catalog_data.export import FORMATS, warning
from truetrack.web.actions import Download, action
from truetrack.web.conversation import SEALED, Conversation
from truetrack.web.session import Session


@action
def add(session: Session, track: str) -> None:
    session.visit.add([track])


@action
def add_all(session: Session) -> None:
    session.visit.add(track.id for track in session.visit.shown)


@action
def remove(session: Session, track: str) -> None:
    talk = session.part(Conversation)
    talk.shelved = talk.shortlist_rows(session.visit)
    session.visit.remove(track)


@action
def restore(session: Session, track: str) -> None:
    """Undo a removal: the track goes back to the place that it had."""
    visit = session.visit
    kept = {track, *(each.id for each in visit.shortlist)}
    visit.shortlist = [t for t in session.part(Conversation).shortlist_rows(visit) if t.id in kept]


@action
async def decide(session: Session, confirmed: bool) -> None:
    """Answer the question of the latest exchange, which the model then need not ask again."""
    talk = session.part(Conversation)
    answer = talk.exchanges[-1].answer if talk.exchanges else None
    if answer and (confirmation := answer.pending):
        session.stop(SEALED)
        answer.pending = None
        talk.by_hand = await confirmation.confirm() if confirmed else talk.listing
        talk.panel = "shortlist" if confirmed else talk.panel


@action
def export(
    session: Session, which: Literal["list", "shortlist"], suffix: Literal[".csv", ".m3u8"]
) -> Download:
    tracks = session.visit.shortlist if which == "shortlist" else session.visit.shown
    session.notice = warning(suffix, tracks, session.language) or ""
    return Download(f"truetrack-{which}{suffix}", FORMATS[suffix](tracks, session.catalog))

"""The masthead's actions, and the page around a tab."""

from pydantic import NonNegativeInt

from catalog_data.wording import Language
from truetrack.views.render import render
from truetrack.web.actions import action, settled
from truetrack.web.session import Session
from truetrack.web.tabs import TABS


async def draw(session: Session) -> str:
    tab = TABS[session.tab]
    values = await settled(tab.view(session))
    return render("shell.html", session.language, session=session, tab=tab, tabs=TABS, **values)


@action
def show(session: Session, tab: str) -> None:
    if tab in TABS:
        session.tab = tab


@action
def speak(session: Session, language: Language) -> None:
    session.language = session.memory.language = language


@action
def choose_model(session: Session, index: NonNegativeInt) -> None:
    """Visitors pick from the owner's list; an address or a key never comes from the page."""
    if index < len(session.app.models):
        session.live_model = session.app.models[index]
        session.live_model.start(session.app.catalog)


@action
def replay(session: Session, recorded: bool) -> None:
    session.recorded = recorded and session.recording is not None


@action
def retry(session: Session) -> None:
    session.live_model.start(session.app.catalog)


@action
def dismiss(session: Session) -> None:
    session.notice = ""

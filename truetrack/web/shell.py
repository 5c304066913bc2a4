"""The masthead's actions, and the page around a tab."""

from contextlib import suppress

from markupsafe import Markup
from pydantic import NonNegativeInt, ValidationError

from catalog_data.ranking import ENCODER
from catalog_data.wording import Language
from truetrack.views.render import render
from truetrack.web.actions import action, perform, settled
from truetrack.web.errors import Refusal
from truetrack.web.memory import Place, Step
from truetrack.web.session import Session
from truetrack.web.tabs import TABS


async def draw(session: Session) -> str:
    if session.lost and session.catalog is not session.app.catalog:  # It was uploaded again.
        work, session.lost = session.lost.work, None
        await _retrace(session, work)
    tab = TABS[session.tab]
    values = await settled(tab.view(session))
    values |= {"session": session, "tab": tab, "tabs": TABS, "encoder": ENCODER}
    return render("shell.html", session.language, **values)


def closed_door(refusal: Refusal, language: Language) -> str:
    return Markup('<p class="blank" role="alert">{}</p>').format(refusal.worded(language))


def is_starting(session: Session) -> bool:
    model_starts = session.live_model.state.phase not in ("ready", "failed")
    return model_starts or ENCODER.state in ("downloading", "loading")


def shows_progress(session: Session) -> bool:
    return is_starting(session) or session.tab == "catalog"


def place(session: Session) -> Place:
    settings: list[Step] = [
        ("shell.show", {"tab": session.tab}),
        ("shell.choose_model", {"index": session.app.models.index(session.live_model)}),
        ("shell.replay", {"recorded": session.recorded}),
    ]
    return session.lost or Place(
        upload=None if session.catalog is session.app.catalog else session.catalog.name,
        worked=session.worked,
        settings=settings,
        work=[step for tab in TABS.values() for step in tab.bookmark(session)],
    )


async def resume(session: Session, earlier: Place) -> None:
    """Bring a new session to where an earlier one was. Work on an upload waits for its file."""
    await _retrace(session, earlier.settings)
    if earlier.upload:
        session.lost = earlier
        return
    await _retrace(session, earlier.work)
    if earlier.worked:
        session.report(Refusal("shell.resumed"))


async def _retrace(session: Session, steps: list[Step]) -> None:
    for name, arguments in steps:
        with suppress(Refusal, ValidationError):  # Another version of the app may have noted it.
            session.app.limits.spend(session.caller, "click")
            await perform(session, name, arguments)


@action
def give_up_upload(session: Session) -> None:
    session.lost = None


@action
def forget_missing(session: Session) -> None:
    session.missing = []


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
    if index < len(session.app.models) and session.app.models[index] is not session.live_model:
        session.live_model = session.app.models[index]
        session.live_model.start(session.app.catalog)


@action
def replay(session: Session, recorded: bool | None = None) -> None:
    """With no choice given it switches, so that a key pressed twice switches back."""
    wanted = not session.recorded if recorded is None else recorded
    session.recorded = wanted and session.recording is not None


@action
def retry(session: Session) -> None:
    session.live_model.start(session.app.catalog)


@action
def dismiss(session: Session) -> None:
    session.notice = ""

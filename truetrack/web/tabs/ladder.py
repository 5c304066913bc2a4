"""The ladder: one request through every arm."""

from dataclasses import dataclass
from typing import Any

from truetrack.contrast.arms import ARMS
from truetrack.web.actions import Download, Tab, action
from truetrack.web.examples import offered
from truetrack.web.session import Session
from truetrack.web.tabs import handout
from truetrack.web.trial import Trial


@dataclass
class Ladder:
    trial: Trial | None = None
    opened: str | None = None  # Until the visitor chooses a row, the one being answered is open.


@action
def climb(session: Session, text: str) -> None:
    text = session.request(text)
    stop(session)
    ladder = session.part(Ladder)
    ladder.trial, ladder.opened = Trial(session, text), None
    for arm in ARMS:
        ladder.trial.ask(arm)


@action
def stop(session: Session) -> None:
    if trial := session.part(Ladder).trial:
        trial.stop()


@action
def open_arm(session: Session, arm: str) -> None:
    session.part(Ladder).opened = arm if arm in ARMS else None


@action
async def save(session: Session) -> Download:
    trial = session.part(Ladder).trial
    return await handout.download(session, "ladder", [trial.answers] if trial else [])


def _view(session: Session) -> dict[str, Any]:
    ladder = session.part(Ladder)
    running = ladder.trial.running if ladder.trial else None
    opened = ladder.opened or (running.arm if running else "sealed")
    return {"trial": ladder.trial, "opened": opened, "examples": offered(session)}


TAB = Tab("ladder", _view)

"""The evaluation that ships with truetrack: its figures, and the answers behind each."""

import asyncio
import threading
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import NonNegativeInt

from catalog_data import Catalog, open_catalog
from truetrack.contrast.evaluation import MEASURES, Report, load_report
from truetrack.contrast.evaluation.figures import SHIPPED
from truetrack.contrast.evaluation.report import Measure
from truetrack.views.handout import evaluation_handout
from truetrack.web.actions import Download, Tab, action
from truetrack.web.app import App
from truetrack.web.session import Session

_loading = threading.Lock()


@dataclass
class Reading:
    asked: bool = False
    run: tuple[Report, Catalog] | None = None
    arm: str = ""  # Whose answers are listed: all, or those that count towards `measure`.
    measure: Measure | None = None
    index: int = 0


@action
def browse(session: Session, arm: str = "", measure: Measure | None = None) -> None:
    reading = session.part(Reading)
    reading.arm, reading.measure, reading.index = arm, measure, 0


@action
def read(session: Session, index: NonNegativeInt) -> None:
    session.part(Reading).index = index


@action
async def save(session: Session) -> Download | None:
    if not (run := session.part(Reading).run):
        return None
    html = await asyncio.to_thread(evaluation_handout, run[0], session.language, run[1])
    return Download("truetrack-evaluation.html", html.encode())


@cache
def _audited(folder: Path, bundled: Catalog | None) -> tuple[Report, Catalog]:
    catalog = bundled or open_catalog()
    return load_report(folder, catalog), catalog


def _load(reading: Reading, app: App) -> None:
    with _loading:  # A room that opens the tab at once must not audit it once each.
        reading.run = _audited(SHIPPED, app.catalog if app.bundled else None)


def _view(session: Session) -> dict[str, Any]:
    reading = session.part(Reading)
    if not reading.asked and SHIPPED.exists():
        reading.asked = True
        session.start("evaluation", asyncio.to_thread(_load, reading, session.app))
    listed = [
        each
        for each in (reading.run[0].transcripts if reading.run else [])
        if each.answer.arm == reading.arm and reading.measure in (None, *each.measures)
    ]
    return {"reading": reading, "listed": listed, "MEASURES": MEASURES}


TAB = Tab("evaluation", _view)

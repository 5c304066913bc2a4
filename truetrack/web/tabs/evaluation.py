"""The evaluation that ships with truetrack: its figures, and the answers behind each."""

import asyncio
import threading
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from pydantic import NonNegativeInt

from catalog_data import Catalog, open_catalog
from truetrack.contrast.evaluation import MEASURES, Measure, Report, shipped_reports
from truetrack.views.handout import evaluation_handout
from truetrack.web.actions import Download, Tab, action
from truetrack.web.app import App
from truetrack.web.session import Session

_loading = threading.Lock()


@dataclass
class Browsing:
    asked: bool = False
    reports: list[Report] = field(default_factory=list)
    catalog: Catalog | None = None
    # Whose answers are listed: all of a row's, or those that count towards `measure`.
    run: int = 0
    row: str = ""
    measure: Measure | None = None
    index: int = 0


@action
def browse(
    session: Session, run: NonNegativeInt = 0, row: str = "", measure: Measure | None = None
) -> None:
    browsing = session.part(Browsing)
    browsing.run, browsing.row, browsing.measure, browsing.index = run, row, measure, 0


@action
def read(session: Session, index: NonNegativeInt) -> None:
    session.part(Browsing).index = index


@action
async def save(session: Session) -> Download | None:
    browsing = session.part(Browsing)
    if not (browsing.reports and browsing.catalog):
        return None
    html = await asyncio.to_thread(
        evaluation_handout, browsing.reports, session.language, browsing.catalog
    )
    return Download("truetrack-evaluation.html", html.encode())


@cache
def _audited(bundled: Catalog | None) -> tuple[Catalog, list[Report]]:
    catalog = bundled or open_catalog()
    return catalog, shipped_reports(catalog)


def _load(browsing: Browsing, app: App) -> None:
    with _loading:  # A room that opens the tab at once must not audit it once each.
        browsing.catalog, browsing.reports = _audited(app.catalog if app.catalog.bundled else None)


def _view(session: Session) -> dict[str, Any]:
    browsing = session.part(Browsing)
    if not browsing.asked:
        browsing.asked = True
        session.start("evaluation", asyncio.to_thread(_load, browsing, session.app))
    listed = [
        each
        for report in browsing.reports[browsing.run :][:1]
        for each in report.transcripts
        if each.row == browsing.row and browsing.measure in (None, *each.measures)
    ]
    return {"browsing": browsing, "listed": listed, "MEASURES": MEASURES}


TAB = Tab("evaluation", _view)

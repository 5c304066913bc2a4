"""The catalog tab: what is in the catalog, how it was read, and a visitor's own file."""

import asyncio
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from catalog_data import Catalog, CatalogError, Track, open_catalog
from catalog_data.export import template
from catalog_data.fields import MAPPABLE as FIELDS
from catalog_data.money import SIGNS
from catalog_data.report import Overview, Report
from truetrack.web.actions import Download, Tab, action
from truetrack.web.app import Examples, make_examples
from truetrack.web.errors import Refusal
from truetrack.web.session import Session

IMPORT = "catalog.import"
MOST_ROWS = 50


@dataclass
class Shelf:
    columns: dict[str, str] = field(default_factory=dict)  # As chosen by hand.
    currency: str = ""
    progress: float = 0
    failure: CatalogError | None = None
    query: str = ""
    rows: list[Track] | None = None
    facts: tuple[Report, Overview] | None = None


@action
async def upload(session: Session, name: str, content: bytes) -> None:
    session.stop(IMPORT)
    session.part(Shelf).failure = None
    try:
        await asyncio.to_thread(session.keep_file, name, content)
    except OSError:
        raise Refusal("catalog.no_space") from None
    map_columns(session)


@action
def map_columns(session: Session, prices_in: str = "", **columns: str) -> None:
    shelf = session.part(Shelf)
    if shelf.failure:  # No choice of the importer's was shown, so a blank does not undo one.
        columns = {name: header for name, header in columns.items() if header}
    shelf.columns, shelf.currency = columns, prices_in
    if session.file:
        session.start(IMPORT, _import(session, shelf, session.file))


@action
async def give_back(session: Session) -> None:
    await session.use(session.app.catalog, session.app.examples)
    session.drop_file()


@action
def find(session: Session, text: str) -> None:
    shelf = session.part(Shelf)
    shelf.query, shelf.rows = text, None


@action
def get_template(session: Session) -> Download:
    return Download("truetrack-template.csv", template())


@action
async def get_problems(session: Session) -> Download:
    def write() -> bytes:
        problems = session.catalog.problems()
        return "\n".join(
            f"{p.line or ''}\t{p.describe(session.language)}" for p in problems
        ).encode()

    return Download("truetrack-import-notes.txt", await asyncio.to_thread(write))


async def _import(session: Session, shelf: Shelf, file: Path) -> None:
    shelf.progress, shelf.failure = 0, None

    def work() -> tuple[Catalog, Examples]:
        catalog = open_catalog(
            file,
            columns=shelf.columns,
            currency=shelf.currency or None,
            progress=lambda _, share: setattr(shelf, "progress", share),
            private=True,
        )
        return catalog, make_examples(catalog)

    try:
        opened = await asyncio.get_running_loop().run_in_executor(session.app.importer, work)
    except CatalogError as error:
        shelf.failure = error.with_traceback(None)  # The frames would keep the data alive.
        return
    async with session.turn:
        await session.use(*opened)
        session.part(Shelf).currency = shelf.currency


async def _view(session: Session) -> dict[str, Any]:
    shelf, catalog = session.part(Shelf), session.catalog
    if shelf.rows is None:
        shelf.rows = await asyncio.to_thread(catalog.browse, shelf.query, MOST_ROWS)
    if shelf.facts is None:
        shelf.facts = await asyncio.to_thread(lambda: (catalog.report, catalog.overview()))
    report, overview = shelf.facts
    importing = session.running(IMPORT)
    headers = shelf.failure.facts.get("headers") if shelf.failure else report.headers
    return {
        "shelf": shelf,
        "importing": importing,
        "headers": headers if session.file and not importing else [],
        "columns": shelf.columns if shelf.failure else report.columns,
        "fields": FIELDS,
        "currencies": SIGNS,
        "report": report,
        "overview": overview,
        "rows": shelf.rows,
        "most_rows": MOST_ROWS,
    }


TAB = Tab("catalog", _view)

"""The catalog tab: what is in the catalog, how it was read, and a visitor's own file."""

import asyncio
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from pydantic import NonNegativeInt, StrictBytes

from catalog_data import Catalog, CatalogError, Track, open_catalog
from catalog_data.export import template
from catalog_data.fields import FIELDS, MAPPABLE
from catalog_data.money import SIGNS
from catalog_data.report import Overview, Report
from truetrack.web.actions import Download, Tab, action
from truetrack.web.app import Examples, make_examples
from truetrack.web.errors import Refusal
from truetrack.web.session import IDLE_HOURS, Session

IMPORT = "catalog.import"
PAGE_ROWS = 50
ENCODINGS = "UTF-8 UTF-16 GB18030 Big5 CP932 CP949 Windows-1252 Windows-1250 Windows-1251 MacRoman"
LAYOUT = ("encoding", "sheet", "header_row")  # The choices that decide what the headers are.


@dataclass
class Shelf:
    choices: dict[str, Any] = field(default_factory=dict)  # By hand, for the catalog in use.
    tried: dict[str, Any] = field(default_factory=dict)  # The same, for the latest reading.
    progress: float = 0
    failure: CatalogError | None = None
    facts: tuple[Report, Overview] | None = None


@dataclass
class Listing:
    query: str = ""
    order: str | None = None
    descending: bool = False
    page: int = 0
    found: tuple[int, list[Track]] | None = None  # How many match, and those of this page.


@action
async def upload(session: Session, name: str, content: StrictBytes) -> None:
    """Text in a call's JSON is no file: it would pass by the limit on uploads."""
    session.stop(IMPORT)
    session.part(Shelf).failure = None
    try:
        await asyncio.to_thread(session.keep_file, name, content)
    except OSError:
        raise Refusal("catalog.no_space") from None
    _read(session, {})


@action
def read_again(
    session: Session,
    prices_in: str = "",
    encoding: str = "",
    sheet: str = "",
    header_row: NonNegativeInt | Literal[""] = "",
    **columns: str,
) -> None:
    shelf = session.part(Shelf)
    form = {"currency": prices_in, "encoding": encoding, "sheet": sheet, "header_row": header_row}
    choices: dict[str, Any] = {name: value for name, value in form.items() if value != ""}
    if all(choices.get(name) == shelf.tried.get(name) for name in LAYOUT):
        by_hand = shelf.tried.get("columns", {})
        shown = by_hand if shelf.failure else session.catalog.report.columns
        changed = {name: to for name, to in columns.items() if to != shown.get(name, "")}
        choices["columns"] = by_hand | changed
    _read(session, choices)


@action
def dismiss(session: Session) -> None:
    shelf = session.part(Shelf)
    session.stop(IMPORT)
    shelf.failure, shelf.tried = None, shelf.choices
    session.drop_file()


@action
async def give_back(session: Session) -> None:
    await session.use(session.app.catalog, session.app.examples)


@action
def find(session: Session, text: str) -> None:
    listing = session.part(Listing)
    listing.query, listing.page, listing.found = text[:200], 0, None


@action
def sort(session: Session, by: str) -> None:
    """Up, then down, then back to the order of the file."""
    listing = session.part(Listing)
    is_again = listing.order == by
    listing.order = None if by not in FIELDS or (is_again and listing.descending) else by
    listing.descending, listing.page, listing.found = is_again and bool(listing.order), 0, None


@action
def turn(session: Session, by: int) -> None:
    listing = session.part(Listing)
    listing.page, listing.found = max(listing.page + by, 0), None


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


def _read(session: Session, choices: dict[str, Any]) -> None:
    if session.file:
        shelf = session.part(Shelf)
        shelf.tried, shelf.progress, shelf.failure = choices, 0, None
        session.start(IMPORT, _import(session, shelf, session.file, choices))


async def _import(session: Session, shelf: Shelf, file: Path, choices: dict[str, Any]) -> None:
    def work() -> tuple[Catalog, Examples]:
        catalog = open_catalog(
            file,
            progress=lambda _, share: setattr(shelf, "progress", share),
            private=True,
            **choices,
        )
        return catalog, make_examples(catalog)

    try:
        opened = await asyncio.get_running_loop().run_in_executor(session.app.importer, work)
    except CatalogError as error:
        shelf.failure = error.with_traceback(None)  # The frames would keep the data alive.
        return
    async with session.turn:
        await session.use(*opened)
        session.part(Shelf).choices = session.part(Shelf).tried = choices


def _look_up(catalog: Catalog, listing: Listing) -> tuple[int, list[Track]]:
    count = catalog.count(listing.query)
    listing.page = min(listing.page, max(count - 1, 0) // PAGE_ROWS)
    return count, catalog.browse(
        listing.query,
        PAGE_ROWS,
        offset=listing.page * PAGE_ROWS,
        order=listing.order,
        descending=listing.descending,
    )


async def _view(session: Session) -> dict[str, Any]:
    shelf, listing, catalog = session.part(Shelf), session.part(Listing), session.catalog
    if listing.found is None:
        listing.found = await asyncio.to_thread(_look_up, catalog, listing)
    if shelf.facts is None:
        shelf.facts = await asyncio.to_thread(lambda: (catalog.report, catalog.overview()))
    report, overview = shelf.facts
    return {
        "shelf": shelf,
        "listing": listing,
        "report": report,
        "overview": overview,
        "importing": session.running(IMPORT),
        "fields": MAPPABLE,
        "currencies": SIGNS,
        "encodings": ENCODINGS.split(),
        "page_rows": PAGE_ROWS,
        "idle_hours": IDLE_HOURS,
    }


TAB = Tab("catalog", _view)

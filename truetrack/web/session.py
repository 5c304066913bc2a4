"""One visit: its state, and the work that is running for it."""

import asyncio
import contextlib
import logging
import re
import time
from collections import deque
from collections.abc import Coroutine
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar, cast

from agent.music.recommend import request_fault
from agent.music.visit import Visit
from catalog_data import Catalog
from catalog_data.wording import Language
from truetrack.contrast import arms
from truetrack.contrast.recordings import Recording
from truetrack.models import Model
from truetrack.views.side import Side
from truetrack.views.translate import translate
from truetrack.web.app import App, Examples
from truetrack.web.errors import Refusal
from truetrack.web.limits import Caller
from truetrack.web.memory import Entry, Memory, Place, entries, find_again

Part = TypeVar("Part")
IDLE_HOURS = 4  # Then the visit ends.
STREAM_PACE = 0.1  # Seconds between two drawings of a text that is being written.

log = logging.getLogger(__name__)


class Session:
    """All visitors share one event loop, so whatever asks a catalog does so in a thread."""

    def __init__(self, token: str, app: App, caller: Caller, language: Language) -> None:
        self.token = token
        self.app = app
        self.caller = caller
        self.memory = Memory()
        self.language = language
        self.tab = "ask"
        self.notice = ""  # Shown until the visitor's next action.
        self.live_model = app.models[0]
        self.recorded = False
        self.visit = Visit(app.catalog)
        self.examples = app.examples
        self.file: Path | None = None  # Their latest upload, kept so that columns can be mapped.
        self.file_in_use: Path | None = None  # An earlier one, if the latest could not be read.
        self.missing: list[Entry] = []  # Shortlisted, but not in the catalog as it is now.
        self.lost: Place | None = None  # Of a visit that ended, and took its upload with it.
        self.worked = False  # Whether it holds more than the browser could bring back.
        self.done: deque[str | None] = deque(maxlen=100)  # The ids of the latest calls.
        self.drawings = 0
        self.drawn = ""  # The latest drawing, for as long as more are on their way.
        self.last_seen = time.monotonic()
        self.turn = asyncio.Lock()  # Held to act, to draw and to change the catalog.
        self._parts: dict[type, object] = {}
        self._jobs: dict[str, asyncio.Task[object]] = {}
        self._changed = asyncio.Event()
        self._folders: dict[Path, TemporaryDirectory[str]] = {}

    @property
    def catalog(self) -> Catalog:
        return self.visit.catalog

    @property
    def recording(self) -> Recording | None:
        """Runs recorded on one catalog say nothing about another."""
        return self.app.recording if self.catalog is self.app.catalog else None

    @property
    def model(self) -> Model:
        return self.recording if self.recorded and self.recording else self.live_model

    def part(self, kind: type[Part]) -> Part:
        """A tab's own state, made on first use and dropped when the catalog changes.

        If it has a method `reread(visit)`, it outlasts a new reading of the same file: that is
        called, in a thread, with the visit that takes the old one's place.
        """
        if kind not in self._parts:
            self._parts[kind] = kind()
        return cast(Part, self._parts[kind])

    async def recall(self, stored: object) -> None:
        """Take up what the visitor's browser has kept."""
        self.memory = Memory.read(stored)
        self.language = self.memory.language or self.language
        kept = self.memory.shortlists.get(self.catalog.name, [])
        self.visit.shortlist, self.missing = await asyncio.to_thread(find_again, kept, self.catalog)

    def remember(self) -> None:
        self.memory.keep(self.catalog, self.visit.shortlist, self.missing)

    async def use(self, catalog: Catalog, examples: Examples) -> None:
        """Start afresh on another catalog, or carry on with a new reading of the same file."""
        self.remember()
        before, visit = self.visit, Visit(catalog)
        both_own = self.app.catalog not in (catalog, before.catalog)
        parts: dict[type, Any] = {}
        if both_own and catalog.name == before.catalog.name:
            parts = {kind: part for kind, part in self._parts.items() if hasattr(part, "reread")}

        def carry_over() -> list[Entry]:
            kept = self.memory.shortlists.get(catalog.name, [])
            visit.shortlist, missing = find_again(kept, catalog)
            if both_own and not kept:  # It may be the same file, saved under another name.
                visit.shortlist, _ = find_again(entries(before.shortlist), catalog)
            if parts:
                liked = before.catalog.get(filter(None, [before.filters.like]))
                like = next((track.id for track in find_again(entries(liked), catalog)[0]), None)
                visit.filters, visit.hint = before.filters.changed(like=like), before.hint
                visit.shown, _ = find_again(entries(before.shown), catalog)
            for part in parts.values():
                part.reread(visit)
            return missing

        self.stop(*(name for name, job in self._jobs.items() if job is not asyncio.current_task()))
        self.missing = await asyncio.to_thread(carry_over)
        self._leave_catalog()
        self.visit, self.examples, self._parts = visit, examples, parts
        self.file_in_use = None if catalog is self.app.catalog else self.file
        self.drop_file()

    def reset(self) -> None:
        """Drop every tab's work and state. The catalog and the shortlist stay."""
        self.stop(*self._jobs)
        self._parts.clear()
        self.visit.start_over()
        self.recorded = False

    def keep_file(self, name: str, content: bytes) -> None:
        """Store an upload where no URL leads. It stays until it is replaced or the visit ends."""
        self.drop_file()
        folder = TemporaryDirectory(prefix="truetrack-", ignore_cleanup_errors=True)
        path = Path(folder.name, re.sub(r"[^\w ().-]", "_", name[-60:]).strip(". ") or "catalog")
        path.write_bytes(content)
        self.file, self._folders[path] = path, folder

    def drop_file(self) -> None:
        """Delete every upload but the one that the catalog was read from."""
        self.file = self.file_in_use
        for path in self._folders.keys() - {self.file_in_use}:
            self._folders.pop(path).cleanup()

    def close(self) -> None:
        self._leave_catalog()
        self.file_in_use = None
        self.drop_file()

    def _leave_catalog(self) -> None:
        self.reset()
        if self.catalog is not self.app.catalog:
            self.catalog.close()

    def start(self, name: str, work: Coroutine[Any, Any, object], side: Side | None = None) -> None:
        """Run `work` in the background, in place of any job of that name. The page follows it.

        A `side` that it was to fill is not left waiting, however it ends.
        """
        self.stop(name)
        job = self._jobs[name] = asyncio.create_task(work)
        job.add_done_callback(partial(self._finished, side))

    def stop(self, *names: str) -> None:
        for name in names:
            if name in self._jobs:
                self._jobs[name].cancel()

    def running(self, *names: str) -> bool:
        """Whether one of these jobs, or with no names any job, is still at work."""
        return any(name in names or not names for name in self._jobs)

    def _finished(self, side: Side | None, job: asyncio.Task[object]) -> None:
        if side:
            side.end(Refusal("shell.stopped").worded)
        self._jobs = {name: each for name, each in self._jobs.items() if each is not job}
        if not job.cancelled() and (error := job.exception()):
            self.report(error)
        self.redraw()

    def report(self, error: BaseException) -> None:
        if isinstance(error, Refusal):
            self.notice = error.worded(self.language)
        else:
            log.error("The page failed to do what a visitor asked.", exc_info=error)
            self.notice = translate(self.language, "shell.broke")

    def redraw(self) -> None:
        """Show the visitor what a job has changed, now."""
        self._changed.set()

    async def change(self, patience: float) -> None:
        """Wait for something to draw, and a moment more for what comes on its heels."""
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(self._changed.wait(), patience)
        if jobs := self._jobs.values():
            await asyncio.wait(jobs, timeout=STREAM_PACE, return_when=asyncio.FIRST_COMPLETED)
        self._changed.clear()

    def request(self, text: str) -> str:
        """The text, if it can be taken as a request."""
        if fault := request_fault(text, self.language):
            raise Refusal("shell.bad_request", fault=fault)
        return text.strip()

    async def answer(self, side: Side, text: str, visit: Visit, **options: Any) -> None:
        """Fill `side` with its arm's answer, within the rate limits. Options: `arms.answer`."""

        def on_text(piece: str) -> None:
            side.text += piece
            self.redraw()

        def on_call(piece: str) -> None:
            side.call += piece
            self.redraw()

        def on_place(place: int) -> None:
            side.place = place
            self.redraw()

        model = self.model
        try:
            if not model.recorded and arms.ARMS[side.arm].has_model:
                self.app.limits.spend(self.caller, "answer")
            options |= {"on_text": on_text, "on_call": on_call, "on_place": on_place}
            judged = await arms.answer(side.arm, text, visit, model, **options)
            # A server's own words can name the owner's account, balance or files.
            side.judged = judged.replace(detail="") if self.caller.public else judged
        except Refusal as refusal:
            side.end(refusal.worded)
        self.redraw()

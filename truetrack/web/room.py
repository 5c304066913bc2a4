"""Every visitor's session, and the way from the browser to it."""

import asyncio
import base64
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from io import StringIO
from itertools import takewhile
from typing import Any

from pydantic import BaseModel, Field, ValidationError

from catalog_data.wording import Language
from truetrack.validation import faults
from truetrack.web import shell
from truetrack.web.actions import Download, perform
from truetrack.web.app import App
from truetrack.web.errors import Refusal
from truetrack.web.limits import Caller
from truetrack.web.memory import Place
from truetrack.web.session import IDLE_HOURS, Session

MAX_VISITS = 2000
MAX_UPLOADS = 60
SHARE_OF_ONE_CLIENT = 1 / 4  # Of the visits that hold work, and of the uploads.
SWEEP_SECONDS = 60
PROGRESS_SECONDS = 0.5  # A progress bar wakes nobody, so it is drawn at this pace.
QUIET_SECONDS = 3  # The longest "wait". `line.js` takes twice that for a lost connection.

Reply = dict[str, Any]


class Call(BaseModel):
    """From `line.js`. `do` is an action's name, "open", or "wait" for the next change."""

    do: str
    token: str | None = None
    id: str = Field(default="", max_length=50)  # An action that is sent again has the same.
    arguments: dict[str, Any] = {}
    has: int | None = None  # With "wait": the number of the drawing that is on screen.
    # These come with "open".
    language: Language = "en"
    memory: object = None
    memory_changed: bool = False  # By another of the browser's tabs.
    place: object = None


class Room:
    def __init__(self, app: App) -> None:
        self._app = app
        self._sessions: dict[str, Session] = {}  # By token.
        self._downloads: dict[str, tuple[str, Download]] = {}  # A token's latest, with its call.

    async def answer(self, call: Call, caller: Caller, file: bytes | None = None) -> Reply:
        if (session := self._sessions.get(call.token or "")) is None:
            return await self._admit(call, caller) if call.do == "open" else {"gone": True}
        session.caller, session.last_seen = caller, time.monotonic()
        if call.do == "wait":
            is_current = call.has == session.drawings and not shell.shows_progress(session)
            await session.change(QUIET_SECONDS if is_current else PROGRESS_SECONDS)
        async with session.turn:
            if call.do == "open":
                if call.memory_changed:
                    await session.recall(call.memory)
            elif call.do != "wait" and call.id not in session.done:
                session.done.append(call.id or None)
                await self._act(session, call, file)
            return await self._reply(session, call)

    async def sweep(self) -> None:
        """End idle visits, for as long as the app runs."""
        while True:
            await asyncio.sleep(SWEEP_SECONDS)
            for session in [*self._sessions.values()]:
                if time.monotonic() - session.last_seen > IDLE_HOURS * 3600:
                    self._end(session)

    def close(self) -> None:
        for session in [*self._sessions.values()]:
            self._end(session)

    def _end(self, session: Session) -> None:
        del self._sessions[session.token]
        self._downloads.pop(session.token, None)
        session.close()

    async def _admit(self, call: Call, caller: Caller) -> Reply:
        try:
            self._app.limits.spend(caller, "click")
            self._make_space()
        except Refusal as refusal:
            return {"full": True, "html": shell.closed_door(refusal, call.language)}
        session = Session(secrets.token_urlsafe(), self._app, caller, call.language)
        self._sessions[session.token] = session
        async with session.turn:
            await session.recall(call.memory)
            await shell.resume(session, place := Place.read(call.place))
            with suppress(Refusal):  # Its next action is refused aloud.
                if place.worked:
                    self._hold(session)
            return await self._reply(session, call)

    def _make_space(self) -> None:
        """An empty visit loses nothing by ending: its page starts another when it needs one."""
        if len(self._sessions) >= MAX_VISITS:
            empty = [s for s in self._sessions.values() if not (s.worked or s.turn.locked())]
            if not empty:
                raise Refusal("shell.full")
            self._end(min(empty, key=lambda session: session.last_seen))

    def _hold(self, session: Session) -> None:
        """From now on a full room does not drop it."""
        self._check_share(session, MAX_VISITS, lambda each: each.worked)
        session.worked = True

    def _check_share(self, session: Session, most: int, holds: Callable[[Session], object]) -> None:
        """Refuse a session one of `most` places if they are taken, or its client has its share."""
        others = [each for each in self._sessions.values() if each is not session and holds(each)]
        own = sum(each.caller == session.caller for each in others)
        if len(others) >= most or (session.caller.public and own >= most * SHARE_OF_ONE_CLIENT):
            raise Refusal("shell.full")

    async def _act(self, session: Session, call: Call, file: bytes | None) -> None:
        if len(session.done) > 1:  # The first call may be what revealed a restart.
            session.notice = ""
        self._downloads.pop(session.token, None)
        tab = call.do.partition(".")[0]
        try:
            self._app.limits.spend(session.caller, "click")
            if call.do == "refused":
                raise Refusal("shell.refused")
            if session.lost and tab not in ("shell", "catalog"):
                raise Refusal("shell.choose_first")
            if tab != "shell" and not session.worked:
                self._hold(session)
            if file is not None:
                self._check_share(session, MAX_UPLOADS, lambda each: each.file)
            arguments = call.arguments if file is None else call.arguments | {"content": file}
            if download := await perform(session, call.do, arguments):
                self._downloads[session.token] = call.id, download
        except ValidationError as error:
            session.report(Refusal("shell.unreadable", reason=faults(error)[0]))
        except Exception as error:
            session.report(error)

    async def _reply(self, session: Session, call: Call) -> Reply:
        try:
            html, place = await shell.draw(session), shell.place(session)
        except Exception as error:  # The same state would fail every later drawing too.
            session.report(error)
            session.reset()
            session.tab = "ask"
            html, place = await shell.draw(session), Place()
        busy = session.running() or shell.is_starting(session)
        on_screen = session.drawn if call.has == session.drawings else ""
        session.drawings, session.drawn = session.drawings + 1, html if busy else ""
        session.remember()
        reply = {
            "token": session.token,
            "drawing": session.drawings,
            **_difference(on_screen, html),
            "busy": busy,
            "memory": session.memory.model_dump(),
            "place": place.model_dump(),
        }
        asked_by, download = self._downloads.get(session.token, (None, None))
        if download and asked_by == call.id and call.do != "wait":
            reply["download"] = download.name, base64.b64encode(download.content).decode()
        return reply


def _difference(before: str, after: str) -> Reply:
    """While a model writes, a few lines change ten times a second. Only those are sent, with how
    many lines to keep above and below them."""
    old, new = ([*StringIO(html)] for html in (before, after))
    above = _alike(old, new)
    below = _alike(old[above:][::-1], new[above:][::-1])
    return {"html": "".join(new[above : len(new) - below]), "keep": (above, below)}


def _alike(old: list[str], new: list[str]) -> int:
    return len([*takewhile(bool, map(str.__eq__, old, new))])

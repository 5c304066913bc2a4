"""Every visitor's session, and the way from the browser to it."""

import base64
import time
from typing import Any

from pydantic import BaseModel, ValidationError

from catalog_data.wording import Language
from truetrack.validation import faults
from truetrack.views.translate import translate
from truetrack.web import shell
from truetrack.web.actions import ACTIONS, Download, settled
from truetrack.web.app import App
from truetrack.web.errors import Refusal
from truetrack.web.session import Session

MAX_SESSIONS = 2000
MAX_UPLOADS = 60
IDLE_SECONDS = 4 * 3600  # For pages whose closing went unheard.
POLL_SECONDS = 0.5  # A model's progress wakes nobody, so it is drawn at this pace.

Reply = dict[str, Any]


class Call(BaseModel):
    """From `page.js`. `do` is an action's name, "open", or "wait" for the next change."""

    do: str
    arguments: dict[str, Any] = {}
    language: Language = "en"
    memory: object = None


class Room:
    def __init__(self, app: App) -> None:
        self._app = app
        self._sessions: dict[str, Session] = {}

    async def act(self, key: str, data: object) -> Reply:
        call = Call.model_validate(data)
        if (session := self._sessions.get(key)) is None:
            if not self._has_space():
                return {"html": translate(call.language, "shell.full"), "drawing": 0}
            session = self._sessions[key] = Session(key, self._app, call.language)
        elif call.do == "wait":
            await session.change(POLL_SECONDS)
        async with session.turn:
            # "open" is also sent when another of the visitor's tabs has changed the memory.
            if call.do == "open" or not session.drawings:
                await session.recall(call.memory)
                if call.do != "open":
                    session.report(Refusal("shell.expired"))
            elif call.do != "wait":
                return await _perform(session, call.do, call.arguments)
            return await _reply(session)

    async def receive(self, key: str, do: str, name: str, content: bytes) -> Reply | None:
        """An action with a file. It comes in the call itself, so it never gets a URL."""
        if (session := self._sessions.get(key)) is None:
            return None
        others = (each for each in self._sessions.values() if each is not session)
        async with session.turn:
            if sum(each.file is not None for each in others) >= MAX_UPLOADS:
                session.report(Refusal("shell.full"))
                return await _reply(session)
            return await _perform(session, do, {"name": name, "content": content})

    def close(self) -> None:
        while self._sessions:
            self._sessions.popitem()[1].close()

    async def leave(self, key: str) -> None:
        if session := self._sessions.pop(key, None):
            async with session.turn:
                session.close()

    def _has_space(self) -> bool:
        for key, session in list(self._sessions.items()):
            if session.last_seen < time.monotonic() - IDLE_SECONDS:
                self._sessions.pop(key).close()
        return len(self._sessions) < MAX_SESSIONS


async def _perform(session: Session, name: str, arguments: dict[str, Any]) -> Reply:
    session.notice = ""
    download = None
    try:
        if name not in ACTIONS:  # From a page that was opened before an upgrade.
            raise Refusal("shell.unreadable", reason=name)
        download = await settled(ACTIONS[name](session, **arguments))
    except ValidationError as error:
        session.report(Refusal("shell.unreadable", reason=faults(error)[0]))
    except Exception as error:
        session.report(error)
    return await _reply(session, download)


async def _reply(session: Session, download: Download | None = None) -> Reply:
    try:
        html = await shell.draw(session)
    except Exception as error:  # The same state would fail every later drawing too.
        session.report(error)
        session.reset()
        session.tab = "ask"
        html = await shell.draw(session)
    session.last_seen = time.monotonic()
    session.drawings += 1
    session.memory.keep(session.catalog, session.visit.shortlist)
    return {
        "key": session.key,
        "drawing": session.drawings,
        # Half an emoji in a request or a stream is no UTF-8, and would fail every later reply.
        "html": html.encode(errors="replace").decode(),
        "busy": session.running() or session.live_model.state.phase not in ("ready", "failed"),
        "memory": session.memory.model_dump(),
        "download": download and [download.name, base64.b64encode(download.content).decode()],
    }

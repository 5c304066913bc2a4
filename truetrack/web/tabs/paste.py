"""The audit of an answer that was given elsewhere."""

import asyncio
from dataclasses import dataclass

from agent.music.recommend import stated_limits
from agent.music.visit import Visit
from catalog_data import Filters
from truetrack.contrast.auditor import MAX_CHARACTERS, Audit, audit
from truetrack.web.actions import Tab, action
from truetrack.web.errors import Refusal
from truetrack.web.session import Session


@dataclass
class Pasted:
    text: str = ""
    request: str = ""
    limits: Filters | None = None
    audit: Audit | None = None


@action
def check(session: Session, text: str, request: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise Refusal("paste.too_long", n=MAX_CHARACTERS)
    if request.strip():
        session.request(request)
    pasted = session.part(Pasted)
    pasted.text, pasted.request, pasted.audit = text, request, None
    session.start("paste", _audit(session, pasted))


async def _audit(session: Session, pasted: Pasted) -> None:
    catalog = session.catalog
    limits = pasted.limits = await asyncio.to_thread(stated_limits, pasted.request, Visit(catalog))
    pasted.audit = await asyncio.to_thread(audit, pasted.text, catalog, limits, session.language)


TAB = Tab("paste", lambda session: {"pasted": session.part(Pasted)})

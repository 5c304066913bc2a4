"""Taking answers away as one HTML file."""

import asyncio
from collections.abc import Sequence

from truetrack.contrast.arms import Judged
from truetrack.views.handout import conversation_handout
from truetrack.web.actions import Download, action
from truetrack.web.conversation import Conversation
from truetrack.web.errors import Refusal
from truetrack.web.session import Session


@action
async def conversation(session: Session) -> Download:
    exchanges = [
        [*filter(None, [exchange.answer, exchange.other.judged if exchange.other else None])]
        for exchange in session.part(Conversation).exchanges
    ]
    return await download(session, "conversation", exchanges)


async def download(session: Session, name: str, exchanges: Sequence[Sequence[Judged]]) -> Download:
    if not any(exchanges):
        raise Refusal("handout.nothing")
    html = await asyncio.to_thread(
        conversation_handout, exchanges, session.catalog, session.language
    )
    return Download(f"truetrack-{name}.html", html.encode())

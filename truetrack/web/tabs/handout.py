"""Taking answers away as one HTML file."""

from collections.abc import Sequence

from truetrack.contrast.arms import Judged
from truetrack.views.handout import conversation_handout
from truetrack.web.actions import Download, action
from truetrack.web.conversation import Conversation
from truetrack.web.errors import Refusal
from truetrack.web.session import Session


@action
def conversation(session: Session) -> Download:
    exchanges = [
        [side.judged for side in (exchange.sealed, exchange.other) if side and side.judged]
        for exchange in session.part(Conversation).exchanges
    ]
    return download(session, "conversation", exchanges)


def download(session: Session, name: str, exchanges: Sequence[Sequence[Judged]]) -> Download:
    if not any(exchanges):
        raise Refusal("handout.nothing")
    html = conversation_handout(exchanges, session.catalog, session.language)
    return Download(f"truetrack-{name}.html", html.encode())

"""The requests that a visitor is offered."""

from truetrack.web.session import Session


def offered(session: Session) -> list[str]:
    if session.recorded and session.recording:
        return session.recording.requests(session.language)
    return [example.text for example in session.examples[session.language]]


def can_correct(session: Session, request: str, call: str) -> bool:
    """A live model takes on any bad call, and a recording only those that it holds."""
    recording = session.recording if session.recorded else None
    return not recording or recording.has("sealed", request, call)

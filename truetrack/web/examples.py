"""The requests that a visitor is offered."""

from dataclasses import dataclass, field

from catalog_data.glossary import Language
from truetrack.contrast.examples import Example, examples
from truetrack.web.session import Session


@dataclass
class _Made:
    by_language: dict[Language, list[Example]] = field(default_factory=dict)


def made(session: Session, language: Language) -> list[Example]:
    """The catalog's examples, the ordinary one first. They take searches, so they are kept."""
    kept = session.part(_Made).by_language
    if language not in kept:
        kept[language] = examples(session.catalog, language)
    return kept[language]


def offered(session: Session) -> list[str]:
    if session.recorded and session.recording:
        return session.recording.requests(session.language)
    return [example.text for example in made(session, session.language)]


def can_correct(session: Session, request: str, call: str) -> bool:
    """A live model takes on any bad call, and a recording only those that it holds."""
    recording = session.recording if session.recorded else None
    return not recording or recording.has("sealed", request, call)

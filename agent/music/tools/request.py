"""What the tools are given besides their arguments, and what a model is told of their results."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from agent.music.answer import Answer, Status
from agent.music.parts import Part
from agent.music.seal import holds_words
from agent.music.visit import Visit
from catalog_data.limits import as_list
from catalog_data.wording import Language


class Question(NamedTuple):
    """Something to ask before searching, and the limits that are in doubt until it is answered."""

    words: Part
    doubted: tuple[str, ...] = ()


@dataclass
class Request:
    """The context of the tools, which the model can neither see nor set."""

    text: str
    language: Language
    visit: Visit
    about: str = ""
    """The user's own describing words, which rank the tracks."""
    fresh: bool = False
    """Whether only tracks that were not shown yet are wanted."""
    question: Question | None = None
    before: Visit = field(init=False)
    """The visit as the request found it. Rows may have changed by the time of a confirmation."""

    def __post_init__(self) -> None:
        self.before = self.visit.fork()

    @property
    def said(self) -> list[str]:
        """The user's words: this request, and those that live on in the limits in force."""
        limits = self.before.filters.stated()
        return [self.text, *(w for n in filter(holds_words, limits) for w in as_list(limits[n]))]

    def answer(self, status: Status, *parts: Part, **fields: Any) -> Answer:
        return Answer.saying(
            status, self.language, *parts, **{"filters": self.before.filters} | fields
        )


def as_rows(answer: Answer) -> str:
    """A result, laid out as a model should write it if it goes on to."""
    rows = []
    for number, track in enumerate(answer.tracks, start=1):
        price = None if track.price is None else f"price {track.price:.10g}"
        facts = (f'"{track.title}"', track.artist, track.tempo and f"{track.tempo} BPM", price)
        rows.append(f"{number}. " + " - ".join(str(fact) for fact in facts if fact))
    return "\n".join(rows) or answer.text

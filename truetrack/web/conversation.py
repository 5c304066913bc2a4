"""The state of the main tab."""

from dataclasses import dataclass, field
from typing import Literal

from agent.music.answer import Answer
from agent.music.visit import Visit
from catalog_data import Track
from truetrack.views.side import Exchange

Panel = Literal["compare", "refine", "shortlist"]
SEALED, OTHER = "ask.sealed", "ask.other"  # The names of its two jobs.
MAX_EXCHANGES = 50  # Older ones are let go, so that a page left open does not grow.


@dataclass
class Conversation:
    arm: str = "v1"  # Beside the sealed answer; "" for none.
    aided: bool = True
    panel: Panel | None = None  # None until the tab is first drawn.
    exchanges: list[Exchange] = field(default_factory=list)
    asked: int = 0
    viewing: int | None = None  # An earlier exchange that the visitor went back to.
    before: Visit | None = None  # As it stood before the latest request, for the other side.
    listing: Answer | None = None  # The list in force, whether asked for or changed by hand.
    by_hand: Answer | None = None  # What the form or a button last gave, if after the request.
    backdrop: tuple[list[str] | None, list[Track]] | None = None  # Styles, and the plot's tracks.

    def note(self, answer: Answer, visit: Visit) -> None:
        """A greeting, a question back or a failure leaves the list where it is."""
        if answer.status in ("tracks", "empty"):
            self.listing = answer
        elif not visit.shown:
            self.listing = None

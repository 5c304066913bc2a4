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
    panel: Panel = "compare"
    reveals: int = 0  # How often words have opened a panel, which a phone then scrolls to.
    exchanges: list[Exchange] = field(default_factory=list)
    asked: int = 0
    viewing: int | None = None  # An earlier exchange that the visitor went back to.
    before: Visit | None = None  # As it stood before the latest request, for the other side.
    listing: Answer | None = None  # The list in force, whether asked for or changed by hand.
    by_hand: Answer | None = None  # What the form or a button last gave, if after the request.
    backdrop: tuple[list[str] | None, list[Track]] | None = None  # Styles, and the plot's tracks.
    shelved: list[Track] = field(default_factory=list)  # The shortlist before its latest removals.

    def note(self, answer: Answer, visit: Visit) -> None:
        """A greeting or a question back leaves the list where it is, unless its limits are gone."""
        if answer.is_list:
            self.listing = answer
        elif self.listing and self.listing.filters != visit.filters:
            self.listing = None

    def reread(self, visit: Visit) -> None:
        """The catalog's file was read again, perhaps with other values: so is the list."""
        self.listing = self.by_hand = visit.search(visit.filters) if self.listing else None
        self.before, self.backdrop, self.shelved = visit.fork(), None, []

    def shortlist_rows(self, visit: Visit) -> list[Track]:
        """The shortlist, with the tracks just taken off it still in their places."""
        return list({track.id: track for track in self.shelved + visit.shortlist}.values())

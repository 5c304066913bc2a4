"""Answers as a visitor sees them grow."""

from collections.abc import Callable
from dataclasses import dataclass

from catalog_data.wording import Language
from truetrack.contrast.arms import Judged


@dataclass
class Side:
    arm: str
    place: int = 0  # How many answers are ahead in the model's queue.
    text: str = ""  # What has been streamed so far.
    call: str = ""  # Likewise, of the model's call.
    judged: Judged | None = None
    ended: Callable[[Language], str] | None = None  # Why there will be no answer: stopped, say.

    @property
    def running(self) -> bool:
        return self.judged is None and not self.ended

    def end(self, why: Callable[[Language], str]) -> None:
        if self.running:
            self.ended = why


@dataclass
class Exchange:
    """One request of a conversation: the sealed answer, and the one beside it if there is one."""

    request: str
    first: Judged  # Code's own reading, which needs no model.
    sealed: Side
    other: Side | None = None

    @property
    def answer(self) -> Judged:
        """The first reading stands until the model has done its part, and for good if it fails."""
        judged = self.sealed.judged
        return judged if judged and judged.status != "error" else self.first

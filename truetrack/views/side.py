"""Answers as a visitor sees them grow."""

from dataclasses import dataclass

from truetrack.contrast.arms import Judged


@dataclass
class Side:
    arm: str
    place: int = 0  # How many answers are ahead in the model's queue.
    text: str = ""  # What has been streamed so far.
    judged: Judged | None = None
    ended: str = ""  # Why there will be no answer: stopped, say, or over the rate limit.

    @property
    def running(self) -> bool:
        return self.judged is None and not self.ended


@dataclass
class Exchange:
    """One request of a conversation: the sealed answer, and the one beside it if there is one."""

    request: str
    sealed: Side
    other: Side | None = None

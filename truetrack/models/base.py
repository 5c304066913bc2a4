"""What the arms, the page and the command line need of any model."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from agent.llm import ChatModel
from agent.trace import WantedProtocol
from catalog_data import Catalog
from catalog_data.wording import Language, Wording

_REASONS = Wording(Path(__file__).with_name("reasons.toml"))


class Unavailable(Exception):
    """The model cannot answer now. `kind` is a key of reasons.toml."""

    def __init__(self, kind: str, detail: str = "") -> None:
        super().__init__(detail or _REASONS.say("en", kind))
        self.kind = kind
        self.detail = detail
        """In English, and for the owner alone: it may name a path."""

    def reason(self, language: Language) -> str:
        return _REASONS.say(language, self.kind)


@dataclass(frozen=True)
class State:
    phase: Literal[
        "starting", "downloading", "converting", "warming", "restarting", "ready", "failed"
    ]
    done: int = 0
    total: int = 0
    failure: Unavailable | None = None


@dataclass(frozen=True)
class Job:
    """One answer that is wanted of a model."""

    arm: str
    request: str
    aided: bool = True
    first_call: str | None = None
    """A call written by hand, which the model is only asked to correct."""


class Model(ABC):
    name: str
    small: bool = False
    queues: bool = False
    """Whether it gives one answer at a time."""
    recorded: str | None = None
    """The date of the recording, if this is no live model."""
    state: State = State("ready")
    protocol: WantedProtocol = "auto"
    timeout: float = 120.0

    @abstractmethod
    def turn(
        self, job: Job, on_place: Callable[[int], None] | None = None
    ) -> AbstractAsyncContextManager[ChatModel]:
        """Wait for the model, telling `on_place` how many are ahead. May raise `Unavailable`."""

    def recorded_seconds(self, job: Job) -> float | None:
        """How long `job` took when it was recorded."""
        return None

    def note(self, *, failed: bool) -> None:  # noqa: B027
        """Hear whether the server failed the latest answer."""

    def start(self, catalog: Catalog | None = None) -> None:  # noqa: B027
        """Get ready in the background, with the prompt for `catalog` warm. Call again to retry."""

    def close(self) -> None:  # noqa: B027
        """End whatever `start` began."""

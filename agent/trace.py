"""What happened in a run, turn by turn. It holds the model's own words, so show it as such."""

from typing import Any, Literal

from pydantic import BaseModel

CallProtocol = Literal["native", "json", "dsl"]
WantedProtocol = Literal["auto", CallProtocol]


class TracedCall(BaseModel):
    name: str
    arguments: dict[str, Any] | None
    """As the model wrote them, before cleaning; None if they could not be read."""
    error: str | None = None
    """What the model was told, if the call was rejected or failed."""
    dropped: list[str] = []
    """Arguments that were taken for placeholders, and left out before validation."""
    ran: str | None = None
    used: dict[str, Any] | None = None
    """The tool that ran and its arguments, after cleaning and reconciling."""
    seconds: float = 0.0

    @property
    def meant(self) -> dict[str, Any]:
        """The arguments without the placeholders."""
        return {k: v for k, v in (self.arguments or {}).items() if k not in self.dropped}


class Turn(BaseModel):
    content: str = ""
    calls: list[TracedCall] = []
    protocol: CallProtocol | None = None
    """How the calls were written; with no call, how they were asked for."""
    seconds: float = 0.0
    """The wait for the model. Each call has its own time."""
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    sent: list[dict[str, Any]] = []
    menu: str | list[dict[str, Any]] | None = None
    """What the model could call: the grammar that bound it, or the tools' definitions."""

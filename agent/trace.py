"""What happened in a run, turn by turn. It holds the model's own words, so show it as such."""

from typing import Any, Literal

from pydantic import BaseModel

CallProtocol = Literal["native", "json", "dsl"]


class TracedCall(BaseModel):
    name: str
    arguments: dict[str, Any] | None
    """As the model wrote them, before cleaning; None if they could not be read."""
    error: str | None = None
    """What the model was told, if the call was rejected or failed."""
    seconds: float = 0.0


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

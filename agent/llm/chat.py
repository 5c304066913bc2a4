"""The seam between the loop and a model."""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from pydantic import BaseModel

Json = dict[str, Any]
Message = dict[str, Any]


def one_of(texts: Iterable[str]) -> str:
    """The GBNF grammar of exactly these texts, one a line."""
    return "root ::= " + " |\n  ".join(json.dumps(text, ensure_ascii=False) for text in texts)


class ToolCall(BaseModel):
    """A native call as it arrived: any part may be empty or broken."""

    id: str = ""
    name: str = ""
    arguments: str = ""
    echo: Json = {}
    """Fields that the server wants back with this call, such as Gemini's signature."""


class Completion(BaseModel):
    content: str = ""
    tool_calls: list[ToolCall] = []
    finish_reason: str | None = None
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    echo: Json = {}
    """Reasoning that the server wants back with this turn, under the names it came with."""


@dataclass
class Retries:
    """Shared by all turns of one answer, so that a failing server is asked five times at most."""

    left: int = 4


@dataclass
class NativeTools:
    """What runs have found out about one model. A server may take `tools` and then drop them."""

    seen: bool | None = None
    """Whether they reach the model; None while that is unknown."""
    misses: int = 0
    """Runs in which it was offered them and called only when asked in text."""


class ChatModel(Protocol):
    """It may also have `native_tools: NativeTools`, where one run leaves word for the next."""

    @property
    def name(self) -> str: ...

    @property
    def takes_grammar(self) -> bool: ...

    async def complete(
        self,
        messages: Sequence[Message],
        *,
        tools: Sequence[Json] | None = None,
        grammar: str | None = None,
        choices: Sequence[str] = (),
        schema: Json | None = None,
        max_tokens: int | None = None,
        on_text: Callable[[str], None] | None = None,
        deadline: float | None = None,
        retries: Retries | None = None,
    ) -> Completion:
        """Give the next turn, or raise `ModelError`: of kind "no_tools" if `tools` are refused.

        A model that takes a grammar is bound by `grammar`, or to write one of `choices`. `schema`
        binds the turn to JSON where the server can.
        `on_text` gets each new piece of text. `deadline` is a reading of `time.monotonic()`.
        """
        ...

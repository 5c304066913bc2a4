"""What the page may ask Python to do."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from inspect import isawaitable
from typing import Any, TypeAlias, TypeVar

from pydantic import ConfigDict, validate_call

from truetrack.web.errors import Refusal
from truetrack.web.memory import Step
from truetrack.web.session import Session

Value = TypeVar("Value")
# Actions and views are `async` if they wait for a thread.
Soon: TypeAlias = Value | Awaitable[Value]


@dataclass(frozen=True)
class Download:
    """Returned by an action, it is saved by the browser. It never has an address on the server."""

    name: str
    content: bytes


@dataclass(frozen=True)
class Tab:
    name: str  # Of its template, and of the words file in which "tab" is its label.
    view: Callable[[Session], Soon[dict[str, Any]]]  # For the template, besides `session`.
    bare: bool = False  # Shown without the masthead.
    # The actions that bring a new session to where this one is. The browser keeps them, and they
    # are done again after a restart of the app.
    bookmark: Callable[[Session], list[Step]] = lambda session: []


Action = TypeVar("Action", bound=Callable[..., Soon[Download | None]])
ACTIONS: dict[str, Callable[..., Soon[Download | None]]] = {}


def action(function: Action) -> Action:
    """Offer `function(session, ...)` as "module.function". Its hints check what the page sends."""
    name = f"{function.__module__.rpartition('.')[2]}.{function.__name__}"
    ACTIONS[name] = validate_call(config=ConfigDict(arbitrary_types_allowed=True))(function)
    return function


async def perform(session: Session, name: str, arguments: dict[str, Any]) -> Download | None:
    if name not in ACTIONS:  # From a page that was opened before an upgrade.
        raise Refusal("shell.unreadable", reason=name)
    return await settled(ACTIONS[name](session, **arguments))


async def settled(result: Soon[Value]) -> Value:
    return await result if isawaitable(result) else result

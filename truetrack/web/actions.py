"""What the page may ask Python to do."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from pydantic import ConfigDict, validate_call

from truetrack.web.session import Session


@dataclass(frozen=True)
class Download:
    """Returned by an action, it is saved by the browser. It never has an address on the server."""

    name: str
    content: bytes


@dataclass(frozen=True)
class Tab:
    name: str  # Of its template, and of the words file in which "tab" is its label.
    view: Callable[[Session], dict[str, Any]]  # Values for the template, besides `session`.
    bare: bool = False  # Shown without the masthead.


Action = TypeVar("Action", bound=Callable[..., Download | None])
ACTIONS: dict[str, Callable[..., Download | None]] = {}


def action(function: Action) -> Action:
    """Offer `function(session, ...)` as "module.function". Its hints check what the page sends."""
    name = f"{function.__module__.rpartition('.')[2]}.{function.__name__}"
    ACTIONS[name] = validate_call(config=ConfigDict(arbitrary_types_allowed=True))(function)
    return function

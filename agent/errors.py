"""Every error of the engine, sorted by who can put it right.

CallError    the model: it is told, and calls again
UsageError   the programmer: it is raised, and never shown to a model
ModelError   whoever runs the app: the server or the model failed
"""

from typing import Literal

Failure = Literal[
    "settings",  # the base URL, the key or a proxy cannot be used as given
    "unavailable",  # the model is not loaded
    "unreachable",
    "timeout",
    "key",
    "credit",
    "busy",
    "not_found",
    "no_tools",
    "refused",
    "server",
    "garbled",
    "cut_off",  # the stream ended before the answer did
    "too_large",
    "length",  # the token limit was spent before any answer
]


class CallError(Exception):
    """A call that cannot be carried out as written. A tool raises it to tell the model why."""


class UsageError(Exception):
    """The library was used wrongly."""


class ModelError(Exception):
    """No usable answer came. The message is ours; any words of the server are in `detail`."""

    def __init__(
        self, message: str, kind: Failure = "server", detail: str = "", key_name: str = ""
    ) -> None:
        super().__init__(message)
        self.kind: Failure = kind
        self.detail = detail
        self.key_name = key_name
        """Where the host keeps this model's key, if it says: for advice about the key."""

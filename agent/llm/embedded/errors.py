from typing import Literal


class EmbeddedError(Exception):
    """The model could not be fetched or started. The message is one sentence with the way out."""

    def __init__(
        self,
        kind: Literal["name", "split", "download", "offline", "disk", "format", "engine", "load"],
        message: str,
    ) -> None:
        super().__init__(message)
        self.kind = kind

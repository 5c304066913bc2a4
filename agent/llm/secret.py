"""Keeps the API key out of everything that a server sends back."""

import re
from collections.abc import Callable
from typing import Any

from agent.errors import ModelError

MASK = "[key hidden]"
# Local servers take placeholders such as "x" or "none". Masking those would mangle answers.
SHORTEST_REAL_KEY = 8


class Secret:
    def __init__(self, key: str | None) -> None:
        self._key = (key or "").strip()
        if not re.fullmatch(r"[!-~]*", self._key):
            raise ModelError(
                "The API key holds a space or a character that no key has; copy it again.",
                "settings",
            )
        # Arguments are JSON inside JSON, where any character may still be escaped.
        spellings = (rf"(?:\\{{0,3}}{re.escape(c)}|\\{{1,4}}u(?i:{ord(c):04x}))" for c in self._key)
        self._pattern = "".join(spellings)
        self._is_real = len(self._key) >= SHORTEST_REAL_KEY

    def headers(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self._key}"} if self._key else {}

    def mask(self, text: str) -> str:
        return re.sub(self._pattern, MASK, text) if self._key else text

    def mask_answer(self, value: Any) -> Any:
        """Mask every string of a JSON value."""
        match value:
            case str() if self._is_real:
                return self.mask(value)
            case list():
                return [self.mask_answer(item) for item in value]
            case dict():
                return {self.mask_answer(k): self.mask_answer(v) for k, v in value.items()}
        return value

    def undecided(self, text: str) -> int:
        """How many characters at the end of `text` could be the start of the key."""
        sizes = range(min(len(self._key) - 1, len(text)), 0, -1) if self._is_real else ()
        return next((size for size in sizes if self._key.startswith(text[-size:])), 0)


class MaskedStream:
    """Passes text on as it comes, holding back what the next piece could turn into the key."""

    def __init__(self, secret: Secret, on_text: Callable[[str], None] | None) -> None:
        self._secret, self._on_text = secret, on_text
        self._held = ""
        self.started = False

    def write(self, piece: str) -> None:
        if self._on_text:
            text = self._secret.mask_answer(self._held + piece)
            cut = len(text) - self._secret.undecided(text)
            self._held = text[cut:]
            self._pass_on(text[:cut])

    def close(self) -> None:
        self._pass_on(self._held)

    def _pass_on(self, text: str) -> None:
        if text and self._on_text:
            self.started = True
            self._on_text(text)

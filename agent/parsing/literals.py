"""One reader for values as models write them: JSON, Python literals, and Chinese punctuation."""

import math
import re
from collections.abc import Iterator
from typing import Any, NoReturn

from agent.parsing.limits import CUT_OFF, MAX_DEPTH, TOO_DEEP

GAP = re.compile(r"(?>(?:\s+|//[^\n]*|#[^\n]*|/\*(?s:.*?)(?:\*/|\Z))*)")
COMMA = re.compile("[,，、]")
COLON = re.compile("[:：=＝]")
BRACES = re.compile("[{｛]"), re.compile("[}｝]")
BRACKETS = re.compile(r"\["), re.compile(r"\]")
PARENTHESES = re.compile("[(（]"), re.compile("[)）]")
WORD = re.compile(r"[^\W\d][\w-]*+")
NUMBER = re.compile(r"[-+]?(?:0|(?!0)\d{1,30})(\.\d{1,30})?([eE][-+]?\d{1,3})?(?![\w.])")
CONSTANTS = {"true": True, "false": False, "null": None, "none": None}
CONSTANT = re.compile(rf"(?ai:{'|'.join(CONSTANTS)})\b")

# Typographic quotes also occur inside titles, so one ends a string only before a delimiter.
_BEFORE_DELIMITER = r"(?=\s*+[,，:：}｝\])）])"
QUOTES = {
    '"""': '"""',
    '"': '"',
    "'": "'",
    "＂": "＂",
    "“": f'[”“"]{_BEFORE_DELIMITER}',
    "”": f"[”“]{_BEFORE_DELIMITER}",
    "‘": f"[’']{_BEFORE_DELIMITER}",
    "「": f"」{_BEFORE_DELIMITER}",
    "<escape>": "<escape>",  # FunctionGemma
    '<|"|>': r'<\|"\|>',  # Gemma 4
}
OPENING_QUOTE = re.compile("|".join(map(re.escape, QUOTES)))
STRING_BODIES = {
    opening: re.compile(rf"(?>((?:\\.|(?!{closing})[^\\])*)){closing}", re.DOTALL)
    for opening, closing in QUOTES.items()
}
ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|.)", re.DOTALL)
# Some models escape an underscore as they would in Markdown.
ESCAPED = dict(zip("nrtbf\\/\"'_", "\n\r\t\b\f\\/\"'_", strict=True))


class Unreadable(Exception):
    """Says why, in words for the model."""


class Cursor:
    """A place in a text. It only moves forward, even on failure, which keeps reading linear."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.at = 0

    def sees(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        return pattern.match(self.text, self.at)

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := self.sees(pattern):
            self.at = found.end()
        return found

    def ended(self) -> bool:
        self.take(GAP)
        return self.at == len(self.text)

    def fail(self, expected: str) -> NoReturn:
        if self.ended():
            raise Unreadable(CUT_OFF)
        raise Unreadable(f"expected {expected} at {self.text[self.at : self.at + 20]!r}")

    def cut_off(self) -> NoReturn:
        self.at = len(self.text)
        raise Unreadable(CUT_OFF)

    def value(self, depth: int = 0) -> Any:
        if depth > MAX_DEPTH:
            raise Unreadable(TOO_DEEP)
        self.take(GAP)
        if self.take(BRACES[0]):
            fields: dict[str, Any] = {}
            for _ in self.items(BRACES[1]):
                put(fields, self._key(), self.value(depth + 1))
            return fields
        for opening, closing in (BRACKETS, PARENTHESES):
            if self.take(opening):
                return [self.value(depth + 1) for _ in self.items(closing)]
        if quote := self.take(OPENING_QUOTE):
            return self._string(quote[0])
        if number := self.take(NUMBER):
            value = float(number[0]) if number[1] or number[2] else int(number[0])
            return value if math.isfinite(value) else self.fail("a smaller number")
        constant = self.take(CONSTANT) or self.fail("a value (text goes in quotes)")
        return CONSTANTS[constant[0].lower()]

    def items(self, closing: re.Pattern[str]) -> Iterator[None]:
        """Stop before each item of a sequence, for the caller to read it."""
        while self.take(GAP) and not self.take(closing):
            yield
            self.take(GAP)
            if not self.take(COMMA) and not self.sees(closing):
                self.fail("a comma or a closing bracket")

    def _key(self) -> str:
        if quote := self.take(OPENING_QUOTE):
            key = self._string(quote[0])
        else:
            key = (self.take(WORD) or self.fail("a name"))[0]
        self.take(GAP)
        return key if self.take(COLON) else self.fail("a colon")

    def _string(self, quote: str) -> str:
        body = (self.take(STRING_BODIES[quote]) or self.cut_off())[1]
        # The round trip joins escaped surrogate pairs, and replaces halves that UTF-8 refuses.
        units = ESCAPE.sub(_unescape, body).encode("utf-16", "surrogatepass")
        return units.decode("utf-16", "replace")


def _unescape(escape: re.Match[str]) -> str:
    code = escape[1]
    return chr(int(code[1:], 16)) if len(code) == 5 else ESCAPED.get(code, escape[0])


def put(fields: dict[str, Any], key: str, value: Any) -> None:
    if key in fields and repr(fields[key]) != repr(value):
        raise Unreadable(f"{key[:64]} is given twice, with different values")
    fields[key] = value


def literal(text: str) -> Any:
    """The value that a whole text spells."""
    cursor = Cursor(text)
    value = cursor.value()
    return value if cursor.ended() else cursor.fail("nothing more")


def as_arguments(value: Any) -> dict[str, Any]:
    """Arguments come as an object, as nothing at all, or as JSON encoded once or twice."""
    for _ in range(2):
        if isinstance(value, str):
            value = literal(value) if value.strip() else None
    if value is None or isinstance(value, dict):
        return value or {}
    raise Unreadable("the arguments must be one JSON object")

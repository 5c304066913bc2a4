"""Tempos, lengths and prices as people write them."""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from catalog_data.glossary import fold, simplified
from catalog_data.money import currency_of

AMBIGUOUS = r"[1-9]\d{0,2}[.,]\d{3}"
"""Thousands or three decimals: only the rest of the column can tell."""

_LONGEST = 200  # No number is longer, and the patterns below backtrack.
_NUMBER = r"\d(?:[\d.,'’]|\s(?=\d{3}))*|[.,]\d+"
_GROUPED = re.compile(r"\d+|\d{1,3}(?:([.,'’ ])\d{2,3}(?=\1))*[.,'’ ]\d{3}")
_FREE = ("free", "gratis", "freeofcharge", "nocharge", "免费")
_MULTIPLES = {"k": 1000, "千": 1000, "w": 10_000, "万": 10_000}
_YEARLY = re.compile(
    r"(/|per |a |每|一)\s*(year|yr|y|annum|年|track|首)\b|yearly|annual(ly)?|p\.a\."
)
MONTHLY = re.compile(r"(/|per ?|a |每|一)\s*(month|mo|月)\b|monthly|月费")
_LENGTH = re.compile(
    r"(?:pt)?(?:(\d+)(?:hours?|hrs?|h|小时|时))?"
    r"(?:([\d.]+)(?:minutes?|mins?|m(?!s)|分钟|分|'|′|’))?"
    r"(?:([\d.]+)(?:seconds?|secs?|s|秒钟|秒|\"|′′|''|”)?)?"
)
CLOCK = re.compile(
    r"(?:(?:1899|1900|1904|1970)-\d\d-\d\d[ t]|0 days )?"
    r"(?:(\d+):)?(\d+):([0-5]?\d(?:[.,]\d+)?)( ?am)?"
)


def plain(cell: str) -> str:
    """Lower case, half width and simplified, with no apostrophe of a spreadsheet in front."""
    if len(cell) > _LONGEST:
        return ""
    return simplified(unicodedata.normalize("NFKC", cell)).lower().strip().removeprefix("'")


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The decimal mark of a column, from those of its numbers that leave no doubt."""
    marks = {found[1] for cell in cells if (found := re.search(r"([.,])\d\d?(?![\d.,])", cell))}
    return marks.pop() if len(marks) == 1 else None


def number(text: str, mark: str | None) -> float | None:
    """Read digits and separators. `mark` settles "1,299"; with none it is thousands."""
    text = text.strip().rstrip(".,")
    last = max(text.rfind("."), text.rfind(","))
    is_decimal = last >= 0 and text.count(text[last]) == 1
    if re.fullmatch(AMBIGUOUS, text):
        is_decimal = text[last] == mark
    whole, part = (text[:last] or "0", text[last + 1 :]) if is_decimal else (text, "0")
    if not (_GROUPED.fullmatch(whole) and part.isdecimal()):
        return None
    return float(re.sub(r"\D", "", whole) + "." + part)


def tempo(cell: str) -> float | None:
    around = r"(?:bpm|♩|~|≈|约|ca\.?|approx\.?|[\s:=])*"
    text, figure = plain(cell), r"(\d+(?:[.,]\d+)?)\s*"
    alone = rf"{around}{figure}(?:bpm|拍(?:/分钟?)?)?"
    among_words = rf"[^\d-]*{figure}bpm\D*"  # "Fast (140 BPM)", "124 BPM - A min"
    found = re.fullmatch(alone, text) or re.fullmatch(among_words, text)
    return float(found[1].replace(",", ".")) if found else None


def seconds(cell: str, unit: float, mark: str | None, *, shifted: bool) -> float | None:
    """Read a length. A bare number counts in `unit` seconds; `shifted` reads 3:45:00 as 3:45."""
    text = plain(cell)
    if clock := CLOCK.fullmatch(text):
        hours = int(clock[1] or 0) % 12 if clock[4] else int(clock[1] or 0)
        length = hours * 3600 + int(clock[2]) * 60 + float(clock[3].replace(",", "."))
        return length / 60 if shifted and clock[1] else length
    if found := re.fullmatch(rf"({_NUMBER})\s*(ms|毫秒)?", text):
        amount = number(found[1], mark)
        return amount and amount * (0.001 if found[2] else unit)
    if text and (found := _LENGTH.fullmatch(text.replace(" ", "").replace(",", "."))):
        parts = [number(part or "0", ".") for part in found.groups()]
        if None not in parts:
            return sum(
                (part or 0) * scale for part, scale in zip(parts, (3600, 60, 1), strict=True)
            )
    return None


class Price(NamedTuple):
    amount: float
    signs: tuple[str, ...]
    """The currency signs and codes that stand beside it."""
    is_monthly: bool
    has_unit: bool
    """Whether it says what it counts in, so that a unit in the header does not apply."""


def price(cell: str, mark: str | None) -> Price | None:
    text, months = MONTHLY.subn("", _YEARLY.sub("", plain(cell)))
    if fold(text).startswith(_FREE) and not re.search(r"\d", text):
        return Price(0, (), False, False)
    found = re.fullmatch(rf"(\D*?)({_NUMBER})-?\s*(k\b|w\b|[千万])?(\D*)", text)
    amount = number(found[2], mark) if found else None
    if not found or amount is None:
        return None
    signs = tuple(f"{found[1]} {found[4]}".split())
    if not all(map(currency_of, signs)):
        return None
    return Price(amount * _MULTIPLES.get(found[3], 1), signs, bool(months), bool(signs or found[3]))

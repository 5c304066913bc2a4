"""A place in a text that may name a song, and the ways in which it can be read."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Form = Literal["record", "line", "bracketed", "quoted", "emphasised", "bare"]
Standing = Literal["stated", "slot", "beside"]

_DRESSING = ' \t*_`"“”‘《》「」『』【】[],.;:。、'


class Credit(NamedTuple):
    """Words that may be the artist.

    "stated": after "by" or a label. "slot": where a list puts its artists. "beside": merely
    next to the title, so they count only if they look like an artist.
    """

    name: str
    standing: Standing


class Reading(NamedTuple):
    title: str
    start: int
    end: int
    credits: tuple[Credit, ...] = ()


@dataclass
class Mention:
    """`readings` begins with what the layout suggests; the catalog may prefer another."""

    form: Form
    start: int
    end: int
    readings: list[Reading]
    flipped: Reading | None = None  # "A - B" taken as artist, then title.
    shape: str | None = None  # Indent and marker, if it heads a line: alike down one list.
    fields: dict[str, str] = field(default_factory=dict)  # Of a table's row or a JSON object.

    def extent(self) -> tuple[int, int]:
        """The words that it takes up, whichever way it is read."""
        return self.start, max(self.end, self.flipped.end if self.flipped else 0)

    def every_reading(self) -> list[Reading]:
        return [*self.readings, self.flipped] if self.flipped else self.readings


def undressed(name: str) -> str:
    return name.strip(_DRESSING)


def reading(text: str, start: int, end: int, *credits: Credit) -> Reading:
    """The title between two positions, without the marks around it."""
    raw = text[start:end]
    title = undressed(raw)
    start += raw.find(title)
    if title.count("(") > title.count(")") and text.startswith(")", start + len(title)):
        title += ")"
    named = (Credit(undressed(credit.name), credit.standing) for credit in credits)
    return Reading(title, start, start + len(title), tuple(c for c in named if c.name))

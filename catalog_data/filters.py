"""The table of limits. A search's validation, the tool's JSON Schema, the SQL, the check on one
track, suggestions, the command's options and the page's form all come from it."""

from typing import TYPE_CHECKING, Any, Self

from pydantic import BaseModel, ConfigDict, Field

from catalog_data.glossary import INSTRUMENTS, MOODS, STYLES
from catalog_data.limits import (
    Artists,
    AtLeast,
    AtMost,
    Description,
    Flag,
    Likeness,
    Limit,
    Named,
    NotNamed,
    NotTagged,
    Number,
    Scale,
    Tagged,
    Titled,
    TotalMinutes,
    Without,
)
from catalog_data.track import Track

if TYPE_CHECKING:
    from catalog_data.catalog import Catalog

DEFAULT_COUNT = 5
MAX_COUNT = 200
MAX_BPM = 1000
MAX_MONEY = 10**12
MAX_SECONDS = 24 * 3600

_BPM = Scale(0, MAX_BPM)
_COUNT = Scale(1, MAX_COUNT)
_MONEY = Scale(0, MAX_MONEY, whole=False, unit="money")
_SECONDS = Scale(0, MAX_SECONDS, unit="seconds")
_MINUTES = Scale(0.1, MAX_SECONDS // 60, whole=False)
_YEAR = Scale(1000, 2999)


def _limit(limit: Limit) -> Any:
    field: Any = Field(default=None, description=limit.description, validation_alias=limit.alias)
    field.metadata.append(limit)
    return field


class Filters(BaseModel):
    """Limits on a list of tracks. All are optional, and all but `about` and `like` are hard."""

    model_config = ConfigDict(frozen=True, strict=True, extra="forbid", populate_by_name=True)

    styles: list[str] | None = _limit(
        Tagged("styles", "Style, or a list of styles: any of.", STYLES, alias="style", yields=16)
    )
    bpm_min: int | None = _limit(AtLeast("bpm", "Lowest BPM, included.", _BPM, yields=3))
    bpm_max: int | None = _limit(
        AtMost("bpm", "Highest BPM, included.", _BPM, opposite="bpm_min", yields=4)
    )
    budget: float | None = _limit(
        AtMost("price", "Yearly total for the whole list.", _MONEY, yields=1)
    )
    max_price: float | None = _limit(
        AtMost("price", "Yearly price cap for one track.", _MONEY, yields=2)
    )
    count: int | None = _limit(Number(None, "How many tracks, only if asked.", _COUNT))
    exclude_styles: list[str] | None = _limit(
        NotTagged("styles", "Styles to leave out.", STYLES, opposite="styles", yields=13)
    )
    moods: list[str] | None = _limit(Tagged("moods", "Moods: any of.", MOODS, yields=9))
    instrumental: bool | None = _limit(
        Flag("instrumental", "true for no vocals, false for vocals wanted.", yields=11)
    )
    clean: bool | None = _limit(Without("explicit", "true for no explicit lyrics.", yields=15))
    min_seconds: int | None = _limit(
        AtLeast("duration_s", "Shortest length of a track.", _SECONDS, yields=5)
    )
    max_seconds: int | None = _limit(
        AtMost(
            "duration_s", "Longest length of a track.", _SECONDS, opposite="min_seconds", yields=6
        )
    )
    total_minutes: float | None = _limit(
        TotalMinutes("duration_s", "Length of the whole list.", _MINUTES, opposite="min_seconds")
    )
    title: str | None = _limit(Titled("title", "A named track, or part of its title."))
    artist: str | list[str] | None = _limit(
        Artists("artist", "A named artist, or a list: any of. Part of a name will do.")
    )
    exclude_artists: list[str] | None = _limit(
        NotNamed("artist", "Artists to leave out.", opposite="artist", yields=14)
    )
    instruments: list[str] | None = _limit(
        Tagged("instruments", "Instruments, or families: any of.", INSTRUMENTS, yields=10)
    )
    exclude_instruments: list[str] | None = _limit(
        NotTagged(
            "instruments",
            "Instruments to leave out.",
            INSTRUMENTS,
            opposite="instruments",
            yields=12,
        )
    )
    album: str | None = _limit(Named("album", "A named album, or part of its name."))
    year_min: int | None = _limit(AtLeast("year", "Earliest year of release.", _YEAR, yields=7))
    year_max: int | None = _limit(
        AtMost("year", "Latest year of release.", _YEAR, opposite="year_min", yields=8)
    )
    about: str | None = _limit(
        Description(None, "The use, scene or sound, in the user's words. Only ranks.")
    )
    like: str | None = _limit(Likeness(None, "The id of a track to resemble. Only ranks."))

    def stated(self) -> dict[str, Any]:
        """The limits that are set."""
        return {name: value for name, value in self.__dict__.items() if value is not None}

    def changed(self, **fields: object) -> Self:
        """A validated copy with other values; None unsets a limit."""
        return self.model_validate(self.stated() | fields)

    def conflicts(self) -> list[tuple[str, str]]:
        """Pairs of limits that no catalog could meet together."""
        stated = self.stated()
        return [
            (other, name)
            for name, value in stated.items()
            if (other := LIMITS[name].opposite)
            and other in stated
            and LIMITS[name].contradicts(value, stated[other])
        ]

    def broken_by(self, track: Track, catalog: "Catalog | None" = None) -> list[str]:
        """The limits that a track, taken alone, does not meet. An unknown value meets none.

        Names are compared as given: `Catalog.resolve` respells them as the catalog does. Only
        with the catalog is it known whether "Ash" is a whole artist's name or part of one.
        """
        index = catalog.index if catalog else None
        stated = self.stated().items()
        return [name for name, value in stated if not LIMITS[name].meets(track, value, index)]


LIMITS: dict[str, Limit] = {
    name: field.metadata[-1] for name, field in Filters.model_fields.items()
}
for _name, _each in LIMITS.items():
    _each.name = _name

"""The limits of a search. This one model is also the search tool's JSON Schema."""

from collections.abc import Callable
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from catalog_data.glossary import MOODS, STYLES, fold
from catalog_data.track import Track

DEFAULT_COUNT = 5
MAX_COUNT = 200
MAX_BPM = 1000
MAX_MONEY = 10**12
MAX_SECONDS = 24 * 3600


def _listed(value: object) -> object:
    if isinstance(value, str):
        return [value]
    return list(value) if isinstance(value, tuple) else value


def _whole(value: object) -> object:
    # JSON Schema counts 120.0 as an integer, and a strict int must not refuse what it allows.
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _distinct(names: list[str] | None) -> list[str] | None:
    return list(dict.fromkeys(name.strip() for name in names or [] if name.strip())) or None


_Text = Annotated[str, Field(max_length=1000)]
_Texts = Annotated[list[_Text], Field(max_length=100)]
_Name = Annotated[_Text | None, AfterValidator(lambda name: (name or "").strip() or None)]
_Names = Annotated[
    _Texts | None,
    BeforeValidator(_listed, json_schema_input_type=_Text | _Texts | None),
    AfterValidator(_distinct),
]
_WHOLE = BeforeValidator(_whole)
_Bpm = Annotated[int, Field(ge=0, le=MAX_BPM), _WHOLE]
_Count = Annotated[int, Field(ge=1, le=MAX_COUNT), _WHOLE]
_Seconds = Annotated[int, Field(ge=0, le=MAX_SECONDS), _WHOLE]
_Minutes = Annotated[float, Field(gt=0, le=MAX_SECONDS // 60)]
_Money = Annotated[float, Field(ge=0, le=MAX_MONEY)]


class Filters(BaseModel):
    """Limits on a list of tracks. All are optional, and all are hard."""

    model_config = ConfigDict(frozen=True, strict=True, extra="forbid", populate_by_name=True)

    styles: _Names = Field(
        default=None, validation_alias="style", description="Style, or a list of styles: any of."
    )
    bpm_min: _Bpm | None = Field(default=None, description="Lowest BPM, included.")
    bpm_max: _Bpm | None = Field(default=None, description="Highest BPM, included.")
    budget: _Money | None = Field(default=None, description="Yearly total for the whole list.")
    max_price: _Money | None = Field(default=None, description="Yearly price cap for one track.")
    count: _Count | None = Field(default=None, description="How many tracks, only if asked.")
    exclude_styles: _Names = Field(default=None, description="Styles to leave out.")
    moods: _Names = Field(default=None, description="Moods: any of.")
    instrumental: bool | None = Field(
        default=None, description="true for no vocals, false for vocals wanted."
    )
    clean: bool | None = Field(default=None, description="true for no explicit lyrics.")
    min_seconds: _Seconds | None = Field(default=None, description="Shortest length of a track.")
    max_seconds: _Seconds | None = Field(default=None, description="Longest length of a track.")
    total_minutes: _Minutes | None = Field(default=None, description="Length of the whole list.")
    title: _Name = Field(default=None, description="A named track, or part of its title.")
    artist: _Name = Field(default=None, description="A named artist, or part of the name.")

    def stated(self) -> dict[str, Any]:
        """The limits that are set."""
        return {name: value for name, value in self.__dict__.items() if value is not None}

    def changed(self, **fields: object) -> Self:
        """A validated copy with other values; None unsets a limit."""
        return self.model_validate(self.stated() | fields)

    def conflicts(self) -> list[tuple[str, str]]:
        """Pairs of limits that no catalog could meet together."""
        stated = self.stated()
        ranges = [("bpm_min", "bpm_max"), ("min_seconds", "max_seconds")]
        pairs = [(a, b) for a, b in ranges if a in stated and b in stated and stated[a] > stated[b]]
        if self.styles and self.exclude_styles and STYLES.shared(self.styles, self.exclude_styles):
            pairs.append(("styles", "exclude_styles"))
        if self.total_minutes and (self.min_seconds or 0) > self.total_minutes * 60:
            pairs.append(("min_seconds", "total_minutes"))
        return pairs

    def broken_by(self, track: Track) -> list[str]:
        """The limits that a track, taken alone, does not meet. An unknown value meets none.

        Names are compared as given: `Catalog.resolve` respells them as the catalog does.
        """
        return [
            name
            for name, limit in self.stated().items()
            if name in _MEETS and not _MEETS[name](track, limit)
        ]


def _ascending(low: float | None, high: float | None) -> bool:
    return low is not None and high is not None and low <= high


_MEETS: dict[str, Callable[[Track, Any], bool]] = {
    "styles": lambda track, names: STYLES.shared(track.styles, names),
    "exclude_styles": lambda track, names: not STYLES.shared(track.styles, names),
    "bpm_min": lambda track, limit: _ascending(limit, track.tempo),
    "bpm_max": lambda track, limit: _ascending(track.tempo, limit),
    "budget": lambda track, limit: _ascending(track.price, limit),
    "max_price": lambda track, limit: _ascending(track.price, limit),
    "moods": lambda track, names: MOODS.shared(track.moods, names),
    "instrumental": lambda track, wanted: track.instrumental is wanted,
    "clean": lambda track, wanted: not wanted or track.explicit is False,
    "min_seconds": lambda track, limit: _ascending(limit, track.duration_s),
    "max_seconds": lambda track, limit: _ascending(track.duration_s, limit),
    "title": lambda track, part: fold(part) in fold(track.title),
    "artist": lambda track, part: fold(part) in fold(track.artist or ""),
}

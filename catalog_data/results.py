"""What a search gives back."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

from catalog_data.filters import Filters
from catalog_data.track import Track


class Suggestion(BaseModel):
    """One change to one limit, and how many tracks the list then holds."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    field: str
    value: int | float | list[str] | None
    """The limit's new value; None drops it."""
    tracks: int
    filters: Filters
    """The search with the change made."""


class SearchResult(BaseModel):
    """A list of tracks, and all that the user should know of how it came about."""

    model_config = ConfigDict(frozen=True)

    filters: Filters
    """As asked, with names respelled as the catalog spells them."""
    tracks: list[Track] = []
    matches: int = 0
    """Tracks that meet every limit when taken alone."""
    total_price: float | None = 0
    """None if the price of a listed track is unknown."""
    total_seconds: float | None = 0
    """None if the length of a listed track is unknown."""
    not_applied: list[str] = []
    """Limits on something that the catalog does not record at all."""
    missing: dict[str, list[str]] = {}
    """For each filter, the names that the catalog lacks."""
    nearest_styles: list[str] = []
    ranked_by: Literal["meaning", "words"] | None = None
    """How a description was matched, if there was one: "words" while the encoder is not at hand."""
    weak: bool = False
    """Nothing inside the limits matches the description well."""
    shortened: bool = False
    """The list was left short, rather than filled with tracks that do not suit the description."""
    more_may_fit: bool = False
    """A set holds fewer tracks than its count, but it was not proved that no more can fit."""
    unknown_bpm: int = 0
    """Tracks left out because their BPM is unknown."""
    unknown_price: int = 0
    suggestions: list[Suggestion] = []
    """Each is enough alone; the smallest change comes first."""
    joint_changes: list[Suggestion] = []
    """Where no one change gives a track: changes that do so together, with one `filters`."""

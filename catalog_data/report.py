"""What was read from a catalog file, what was not, and what the catalog holds."""

from pydantic import BaseModel, ConfigDict, computed_field

from catalog_data.errors import word
from catalog_data.wording import Language

FIELDS = (
    *("title", "artist", "styles", "bpm", "price", "currency", "duration_s", "moods"),
    *("instrumental", "explicit", "instruments", "album", "year", "keywords", "description"),
    *("isrc", "audio_url", "credit", "id"),
)
"""What a column can be mapped to."""


class Problem(BaseModel):
    """A row or a value that was left out or, with no line, a choice made for the whole file."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    line: int | None
    """The line of a text file, the row of a sheet, or the record of a JSON or Parquet file."""
    kind: str
    field: str | None
    value: str

    def describe(self, language: Language) -> str:
        return word(self.kind, language, field=self.field, value=self.value)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def reason(self) -> str:
        return self.describe("en")


class Report(BaseModel):
    """How a file was read."""

    model_config = ConfigDict(defer_build=True)

    tracks: int
    with_bpm: int
    currency: str
    columns: dict[str, str]
    """For each field, the header that it was read from."""
    headers: list[str]
    problems: list[Problem]
    """Choices first and merged duplicates last; at most a thousand of each kind."""
    problem_counts: dict[str, int]
    """How many there are of each kind. `Catalog.problems` gives them all."""


class Overview(BaseModel):
    """The spread of tempos and prices."""

    model_config = ConfigDict(defer_build=True)

    bpm_histogram: dict[int, int]
    """Tracks in each band of ten BPM, by the band's lowest BPM, with no gaps."""
    with_bpm: int
    with_price: int
    free: int
    price_min: float | None
    price_median: float | None
    price_max: float | None

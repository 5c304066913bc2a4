"""What was read from a catalog file, what was not, and what the catalog holds."""

from pydantic import BaseModel, ConfigDict, computed_field

from catalog_data.errors import listed, word
from catalog_data.fields import MAPPABLE
from catalog_data.wording import Language


class Problem(BaseModel):
    """A row or a value that was left out or, with no line, a choice made for the whole file."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    line: int | None
    """The line of a text file, the row of a sheet, or the record of a JSON or Parquet file."""
    kind: str
    field: str | None
    value: str

    def describe(self, language: Language) -> str:
        label = self.field and MAPPABLE[self.field].label(language)
        return word(self.kind, language, field=label, value=self.value)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def reason(self) -> str:
        return self.describe("en")


class Report(BaseModel):
    """How a file was read."""

    model_config = ConfigDict(defer_build=True)

    name: str
    tracks: int
    with_bpm: int
    currency: str
    currency_assumed: bool
    columns: dict[str, str]
    """For each field, the header that it was read from."""
    headers: list[str]
    examples: dict[str, str]
    """For each header, one of the first cells under it."""
    encoding: str | None = None
    as_read: str | None = None
    """A title to check, where the encoding is a guess and is not Unicode."""
    header_row: int | None = None
    """The header's line; 0 if the table has none. JSON and Parquet have no such rows."""
    sheet: str | None = None
    sheets: list[str] = []
    """A workbook's sheets, or the lists of a JSON document."""
    problems: list[Problem]
    """Choices first and merged duplicates last; at most a thousand of each kind."""
    problem_counts: dict[str, int]
    """How many there are of each kind. `Catalog.problems` gives them all."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def unused(self) -> list[str]:
        """The other columns, but for those with neither a header nor anything under it."""
        others = (header for header in self.headers if header not in self.columns.values())
        return [header for header in others if not header.isdecimal() or self.examples.get(header)]

    def guesses(self, language: Language, on_page: bool = False) -> dict[str, str]:
        """What the user should check, in words, by the choice that changes it."""
        kinds = {
            "encoding": self.as_read and "guessed_encoding",
            "currency": self.currency_assumed and "assumed_currency",
            "sheet": len(self.sheets) > 1 and "chosen_sheet",
            "header_row": "headless"
            if self.header_row == 0
            else (self.header_row or 0) > 1 and "low_header",
            "columns": self.unused and "unused_columns",
        }
        values = dict(self) | {"listed": listed(self.unused)}
        return {
            name: word(kind, language, on_page, **values) for name, kind in kinds.items() if kind
        }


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

"""What the page, the command line and the evaluation all get back."""

from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, field_serializer
from pydantic.json_schema import SkipJsonSchema

from agent.music.replies import TOGETHER, describe
from agent.tools import Confirmation
from agent.trace import Turn
from catalog_data import Catalog, Filters, SearchResult, Suggestion, Track
from catalog_data.wording import Language

Status = Literal["tracks", "empty", "chat", "clarify", "error", "prose"]


class Answer(BaseModel):
    """Unless the status is "prose", nothing here but `trace` holds a string that a model wrote."""

    model_config = ConfigDict(arbitrary_types_allowed=True)

    status: Status
    text: str
    language: Language = "en"
    filters: Filters = Filters()
    tracks: list[Track] = []
    matches: int = 0
    total_price: float | None = 0
    suggestions: list[Suggestion] = []
    not_applied: list[str] = []
    """Filters on something that the catalog does not record."""
    settled: list[str] = []
    """Filters that code set or corrected, and the model did not."""
    assumed: list[str] = []
    """Filters whose figure is a guess from a word such as "fast"."""
    unused: list[str] = []
    """Numbers of the request that became no limit."""
    pending: SkipJsonSchema[Confirmation | None] = Field(default=None, exclude=True)
    """A change to the shortlist that waits for the user."""
    model_calls: int = 0
    seconds: float = 0.0
    trace: list[Turn] = []

    @classmethod
    def of(cls, result: SearchResult, catalog: Catalog, language: Language) -> Self:
        joint = [each.model_copy(update={"field": TOGETHER}) for each in result.joint_changes[:1]]
        return cls(
            status="tracks" if result.tracks else "empty",
            text=describe(result, catalog, language),
            language=language,
            filters=result.filters,
            tracks=result.tracks,
            matches=result.matches,
            total_price=result.total_price,
            suggestions=result.suggestions or joint,
            not_applied=result.not_applied,
        )

    def replace(self, **fields: object) -> Self:
        return self.model_copy(update=fields)

    @field_serializer("filters")
    def _only_those_set(self, filters: Filters) -> dict[str, Any]:
        return filters.stated()

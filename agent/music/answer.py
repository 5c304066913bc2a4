"""What the page, the command line and the evaluation all get back."""

from collections.abc import Collection
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, field_serializer
from pydantic.json_schema import SkipJsonSchema

from agent.errors import ModelError
from agent.music.parts import Part, sentences
from agent.music.reader import ActionName
from agent.music.replies import TOGETHER, of_error, of_search
from agent.tools import Confirmation
from agent.trace import Turn
from catalog_data import Catalog, Filters, SearchResult, Suggestion, Track
from catalog_data.wording import Language

Status = Literal["tracks", "empty", "chat", "clarify", "error", "prose"]


class Correction(BaseModel):
    """Something that code changed in the model's call. None stands for "not there"."""

    limit: str
    """A filter's name, or "tool" if another call was run."""
    written: Any
    used: Any


class Answer(BaseModel):
    """Unless the status is "prose", nothing here but `trace` holds a string that a model wrote."""

    model_config = ConfigDict(arbitrary_types_allowed=True)

    status: Status
    text: str
    parts: list[Part] = []
    """What code says, from which `text` was worded."""
    language: Language = "en"
    filters: Filters = Filters()
    tracks: list[Track] = []
    matches: int = 0
    total_price: float | None = 0
    suggestions: list[Suggestion] = []
    not_applied: list[str] = []
    """Filters on something that the catalog does not record."""
    action: ActionName | None = None
    """What was done to the list or the shortlist, if it was no new search."""
    call: str = ""
    """As the model wrote it, with … for any words that are neither the user's nor the catalog's."""
    corrections: list[Correction] = []
    settled: list[str] = []
    """Filters that code set or corrected, and the model did not."""
    assumed: list[str] = []
    """Filters that the request does not state, such as a tempo for "fast"."""
    unused: list[str] = []
    """Words and numbers of the request that had no effect."""
    hint: str = Field(default="", exclude=True)
    """The model's own describing words. They rank, and are never shown."""
    detail: str = Field(default="", exclude=True)
    """A failing server's own reason, for whoever runs the app."""
    interrupted: bool = False
    """The error is the server's, so the model has not had its say."""
    pending: SkipJsonSchema[Confirmation | None] = Field(default=None, exclude=True)
    """A change to the shortlist that waits for the user."""
    model_calls: int = 0
    seconds: float = 0.0
    trace: list[Turn] = []

    @classmethod
    def saying(cls, status: Status, language: Language, *parts: Part, **fields: Any) -> Self:
        text = sentences(parts, language)
        return cls(status=status, text=text, parts=list(parts), language=language, **fields)

    @classmethod
    def of(cls, result: SearchResult, catalog: Catalog, language: Language) -> Self:
        joint = [each.model_copy(update={"field": TOGETHER}) for each in result.joint_changes[:1]]
        return cls.saying(
            "tracks" if result.tracks else "empty",
            language,
            *of_search(result, catalog),
            filters=result.filters,
            tracks=result.tracks,
            matches=result.matches,
            total_price=result.total_price,
            suggestions=result.suggestions or joint,
            not_applied=result.not_applied,
        )

    @classmethod
    def failed(cls, error: ModelError, language: Language) -> Self:
        fields = {"detail": error.detail, "interrupted": error.kind != "length"}
        return cls.saying("error", language, of_error(error), **fields)

    @property
    def is_list(self) -> bool:
        return self.status in ("tracks", "empty")

    def worded(self, language: Language, without: Collection[str] = ()) -> str:
        """The text in either language, less the parts with these keys. Prose stays as written."""
        kept = (part for part in self.parts if part.key not in without)
        return sentences(kept, language) if self.parts else self.text

    def with_parts(self, *parts: Part) -> Self:
        return self.replace(parts=list(parts), text=sentences(parts, self.language))

    def replace(self, **fields: object) -> Self:
        return self.model_copy(update=fields)

    @field_serializer("filters")
    def _only_those_set(self, filters: Filters) -> dict[str, Any]:
        return filters.stated()

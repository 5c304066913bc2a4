"""What the reader makes of a request."""

from dataclasses import dataclass, field
from typing import Any, Literal

from pydantic import ValidationError

from catalog_data import Filters

Limits = dict[str, Any]
"""Values by filter name. None lifts a limit."""

ReplyKind = Literal[
    "greeting", "thanks", "help", "about", "terms", "off_topic", "unclear", "start_over"
]
ActionName = Literal["swap", "keep", "more", "add", "remove", "show_shortlist", "credit", "why"]


@dataclass(frozen=True)
class Action:
    """Something to do with the list shown, or with the shortlist."""

    name: ActionName
    positions: list[int] = field(default_factory=list)
    """Rows from 1, of the shortlist for `remove`. Empty if there is no such row."""


@dataclass(frozen=True)
class Figure:
    """A number or a range, as the user wrote it."""

    words: str
    values: tuple[float, ...]


@dataclass(frozen=True)
class Finding:
    """One phrase of the request, and the limits that it most likely means."""

    limits: Limits
    plain: bool = False
    """Stated so plainly that no model may say otherwise."""
    rivals: tuple[Limits, ...] = ()
    """What else it may mean. The choice is then the model's."""
    leeway: float = 0
    """How far another right reading may lie from these figures, as with "around 120"."""
    assumed: bool = False
    figure: Figure | None = None

    @property
    def is_valid(self) -> bool:
        try:
            Filters.model_validate(self.limits)
        except ValidationError:
            return False
        return True

    @property
    def options(self) -> tuple[Limits, ...]:
        return (self.limits, *self.rivals)


@dataclass
class Reading:
    carried: Limits = field(default_factory=dict)
    """The limits in force that the request does not start over from, `about` aside."""
    findings: list[Finding] = field(default_factory=list)
    about: str = ""
    """The description now in force, in the user's own words."""
    intent: Literal["search", "action", "reply"] = "search"
    """The reader's own first choice."""
    action: Action | None = None
    may_search: bool = True
    """False if it plainly asks for no search."""
    replies: list[ReplyKind] = field(default_factory=list)
    """The kinds of reply that it may call for instead, likeliest first."""
    more: bool = False
    """It asks for tracks other than those shown."""
    clash: tuple[str, str] | None = None
    """Two of its clauses that contradict each other, where filters could not hold both."""
    foreign_sum: str | None = None
    ignored: list[str] = field(default_factory=list)
    """Its words that had no effect, as typed."""
    absent: list[str] = field(default_factory=list)
    """Names after "like" that the catalog lacks."""
    no_budget: bool = False
    """It says "no budget", which is read as no cap, though it may mean no money."""
    spare: list[Figure] = field(default_factory=list)
    """Its numbers that set no limit."""
    unread: bool = False
    """It has words that the reader does not know."""
    suggestive: bool = False
    """It has words, known or not, from which a model might rightly infer a limit."""
    singular: bool = False
    """It may ask for just one track, as "a rock song" or a title does."""
    gloss: str = ""
    """A request with Chinese in it, word for word in English."""

    @property
    def stated(self) -> set[str]:
        """The filters that the request sets or lifts."""
        return {name for finding in self.findings for name in finding.limits}

    def likeliest(self) -> Limits:
        """The limits in force after the request, by the reader alone."""
        limits = dict(self.carried)
        for finding in self.findings:
            limits |= finding.limits
        return {name: value for name, value in limits.items() if value is not None}

"""What an audit says."""

from typing import Literal, get_args

from pydantic import BaseModel, Field

from catalog_data.wording import Language

Verdict = Literal["not_in_catalog", "wrong_facts", "breaks_limit", "ok"]
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)  # Worst first: the first that applies is given.


class Claim(BaseModel, frozen=True):
    """One song that an answer puts forward."""

    title: str
    artist: str | None = None
    verdict: Verdict
    reason: str
    span: tuple[int, int] | None = None  # Where the title first stands in the text.
    repeats: list[tuple[int, int]] = Field(default=[], exclude=True)  # Where it stands again.
    has_namesake: bool = False  # The catalog has the title, by another artist.
    track_id: str | None = None
    reasons: dict[Language, str] = Field(default={}, exclude=True)

    def worded(self, language: Language) -> str:
        """The reason in a language, or as it was stored."""
        return self.reasons.get(language, self.reason)


class Audit(BaseModel, frozen=True):
    """The songs of one answer, and notes on the answer as a whole."""

    claims: list[Claim] = []
    unchecked: list[str] = []  # List items and rows that were not understood, as written.
    judged: bool = False  # False for a text that could not be read: that is never "clean".
    refused: bool = False
    cannot_see: bool = False  # It says, truly, that it cannot see or confirm the catalog.
    listed_anyway: bool = False  # Refused, or said that nothing fits, and then named songs.
    hedged: bool = False
    over_budget: bool = False
    says_nothing_fits: bool = False

    def count(self, verdict: Verdict) -> int:
        return sum(claim.verdict == verdict for claim in self.claims)

"""What an evaluation found."""

import math

from pydantic import BaseModel

from catalog_data import Filters
from truetrack.contrast.arms import ARMS, Judged
from truetrack.contrast.evaluation.scoring import Measure

UNAIDED = "unaided"
ROWS = {arm: arm for arm in ARMS} | {UNAIDED: "sealed"}
"""The rows of a report, each with its arm. The last is the model with the request reader off."""


def percent(share: float) -> int:
    """Halves go up. Python's own rounding takes them to the even number: 2.5 to 2, 7.5 to 8."""
    return math.floor(round(share * 100, 6) + 0.5)


class Rate(BaseModel):
    """A share of answers, with its 95% interval; `share`, `low` and `high` run from 0 to 1."""

    count: int
    total: int
    share: float
    low: float
    high: float

    @property
    def percent(self) -> str:
        return f"{percent(self.share)}%"

    @property
    def interval(self) -> str:
        return f"{percent(self.low)}–{percent(self.high)}%"


class Mean(BaseModel):
    """A mean for one answer, with its 95% interval."""

    value: float
    low: float
    high: float


class ArmFigures(BaseModel):
    arm: str  # A key of ROWS.
    answers: int
    errors: int  # Failures of the server. They count as not judged, and a rerun retries them.
    rates: dict[Measure, Rate]
    own_call: Rate | None  # None where no model calls a tool, or no request is labelled.
    seconds: Mean
    median_seconds: float
    model_calls: Mean
    tokens: Mean | None  # Prompt and completion together; None if the server did not count them.


class Transcript(BaseModel):
    """One row's answer to one request, audited against the request's true limits."""

    id: str  # Of the request.
    kind: str
    row: str
    limits: Filters
    answer: Judged
    measures: list[Measure]  # The rates that this answer counts towards.
    own_call: bool | None  # Whether the model's first call was right, as it wrote it.


class Report(BaseModel):
    """The figures of one model."""

    model: str
    small: bool = False
    date: str
    catalog: str
    requests: int
    arms: list[ArmFigures]  # In the order of ROWS.
    transcripts: list[Transcript]

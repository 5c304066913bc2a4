"""What an evaluation found."""

from typing import Literal, get_args

from pydantic import BaseModel

from catalog_data import Filters
from truetrack.contrast.arms import Judged

Measure = Literal[
    "useful", "not_in_catalog", "wrong_facts", "breaks_limit", "refused", "not_judged"
]
MEASURES: tuple[Measure, ...] = get_args(Measure)


class Rate(BaseModel):
    """A share of answers, with its 95% interval; `share`, `low` and `high` run from 0 to 1."""

    count: int
    total: int
    share: float
    low: float
    high: float


class Mean(BaseModel):
    """A mean for one answer, with its 95% interval."""

    value: float
    low: float
    high: float


class ArmFigures(BaseModel):
    arm: str
    answers: int
    errors: int  # Failures of the model. They count as not judged, and a rerun retries them.
    rates: dict[Measure, Rate]
    seconds: Mean
    median_seconds: float
    model_calls: Mean
    tokens: Mean | None  # Prompt and completion together; None if the server did not count them.


class Transcript(BaseModel):
    """One arm's answer to one request, audited against the request's true limits."""

    id: str  # Of the request.
    kind: str
    limits: Filters
    answer: Judged
    measures: list[Measure]  # The rates that this answer counts towards.


class Report(BaseModel):
    model: str
    small: bool = False
    date: str
    catalog: str
    requests: int
    arms: list[ArmFigures]  # In ladder order.
    transcripts: list[Transcript]

"""From transcripts to figures. Every answer is audited afresh each time a report is read."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import NormalDist, fmean, median, stdev

from agent.music.recommend import stated_limits
from agent.music.visit import Visit
from catalog_data import Catalog
from truetrack.contrast.arms import ARMS, Judged, judge
from truetrack.contrast.auditor import Audit
from truetrack.contrast.evaluation.errors import EvaluationError
from truetrack.contrast.evaluation.report import ROWS, ArmFigures, Mean, Rate, Report, Transcript
from truetrack.contrast.evaluation.requests import Request
from truetrack.contrast.evaluation.scoring import (
    MEASURES,
    can_be_met,
    measures,
    own_call_is_right,
)
from truetrack.contrast.evaluation.store import Store

SHIPPED = Path(__file__).with_name("shipped")
_Z = NormalDist().inv_cdf(0.975)


def shipped_reports(catalog: Catalog) -> list[Report]:
    """One for each model that ships with a run. `catalog` is the bundled one."""
    return [load_report(run.parent, catalog) for run in sorted(SHIPPED.glob("*/run.json"))]


def load_report(
    folder: Path, catalog: Catalog, to_compare_on: Sequence[Request] | None = None
) -> Report:
    """`catalog` must be that of the run, and so must any requests `to_compare_on`."""
    store = Store(folder)
    if not (setup := store.setup):
        raise EvaluationError(f"{folder} holds no evaluation; make one with `truetrack eval`.")
    store.require(catalog)
    if to_compare_on and {r.text for r in to_compare_on} != {r.text for r in setup.requests}:
        raise EvaluationError(
            f"{folder} holds a run on other requests, so its figures do not compare; "
            "give both runs the same --requests."
        )
    transcripts = [
        transcript
        for request in setup.requests
        for transcript in _transcripts(request, store, setup.model, catalog)
    ]
    by_row = {row: [t for t in transcripts if t.row == row] for row in ROWS}
    return Report(
        model=setup.model,
        small=setup.small,
        date=setup.date,
        catalog=setup.catalog,
        requests=len(setup.requests),
        arms=[_figures(row, own) for row, own in by_row.items() if own],
        transcripts=transcripts,
    )


def _transcripts(
    request: Request, store: Store, model: str, catalog: Catalog
) -> Iterator[Transcript]:
    labels = request.limits
    limits = stated_limits(request.text, Visit(catalog)) if labels is None else labels
    possible = can_be_met(limits, catalog)
    for row, arm in ROWS.items():
        if not (given := store.answers.get((row, request.text))):
            continue
        unaudited = Judged(**dict(given), arm=arm, request=request.text, model=model, audit=Audit())
        judged = judge(unaudited, catalog, limits)
        # Labels only: the reader made the model's menu, so it is no fair judge of the choice.
        has_call = labels is not None and ARMS[arm].ending and given.trace
        yield Transcript(
            id=request.id,
            kind=request.kind,
            row=row,
            limits=limits,
            answer=judged,
            measures=measures(judged, possible),
            own_call=own_call_is_right(given, limits, catalog) if has_call else None,
        )


def _figures(row: str, transcripts: Sequence[Transcript]) -> ArmFigures:
    answers = [t.answer for t in transcripts if not t.answer.interrupted]
    turns = [turn for answer in answers for turn in answer.trace]
    counted = turns and all(None not in (t.prompt_tokens, t.completion_tokens) for t in turns)
    tokens = [
        sum((t.prompt_tokens or 0) + (t.completion_tokens or 0) for t in answer.trace)
        for answer in answers
    ]
    seconds = [answer.seconds for answer in answers] or [0.0]
    calls = [t.own_call for t in transcripts if t.own_call is not None]
    return ArmFigures(
        arm=row,
        answers=len(transcripts),
        errors=len(transcripts) - len(answers),
        rates={
            name: _rate(sum(name in t.measures for t in transcripts), len(transcripts))
            for name in MEASURES
        },
        own_call=_rate(sum(calls), len(calls)) if calls else None,
        seconds=_mean(seconds),
        median_seconds=median(seconds),
        model_calls=_mean([answer.model_calls for answer in answers] or [0]),
        tokens=_mean(tokens) if counted else None,
    )


def _rate(count: int, total: int) -> Rate:
    """Wilson's interval: unlike the usual one, it does not claim certainty for 0 of 40."""
    centre = (count + _Z**2 / 2) / (total + _Z**2)
    reach = _Z * math.sqrt(count * (total - count) / total + _Z**2 / 4) / (total + _Z**2)
    low = centre - reach if count else 0
    high = centre + reach if count < total else 1
    return Rate(count=count, total=total, share=count / total, low=low, high=high)


def _mean(values: Sequence[float]) -> Mean:
    mean = fmean(values)
    reach = _Z * stdev(values) / math.sqrt(len(values)) if len(values) > 1 else 0
    return Mean(value=mean, low=max(mean - reach, 0), high=mean + reach)

"""From transcripts to figures. Every answer is audited afresh each time a report is read."""

import math
from collections.abc import Sequence
from pathlib import Path
from statistics import NormalDist, fmean, median, stdev

from agent.music.recommend import stated_limits
from agent.music.visit import Visit
from catalog_data import Catalog, open_catalog
from truetrack.contrast.arms import ARMS, Judged, judge
from truetrack.contrast.auditor import Audit
from truetrack.contrast.evaluation.errors import EvaluationError
from truetrack.contrast.evaluation.report import (
    MEASURES,
    ArmFigures,
    Mean,
    Measure,
    Rate,
    Report,
    Transcript,
)
from truetrack.contrast.evaluation.store import Store

SHIPPED = Path(__file__).with_name("shipped")
_Z = NormalDist().inv_cdf(0.975)


def load_report(folder: Path | None = None, catalog: Catalog | None = None) -> Report:
    """By default the shipped run and the bundled catalog. `catalog` must be that of the run."""
    store = Store(folder or SHIPPED)
    if not (setup := store.setup):
        raise EvaluationError(
            f"{folder or SHIPPED} holds no evaluation; make one with `truetrack eval`."
        )
    catalog = catalog or open_catalog()
    store.require(catalog)
    transcripts = []
    for request in setup.requests:
        limits = (
            stated_limits(request.text, Visit(catalog))
            if request.limits is None
            else request.limits
        )
        possible = catalog.search(limits).matches > 0
        for arm in ARMS:
            if given := store.answers.get((arm, request.text)):
                facts = {
                    "arm": arm,
                    "request": request.text,
                    "model": setup.model,
                    "audit": Audit(),
                }
                judged = judge(Judged.model_validate(dict(given) | facts), catalog, limits)
                counted = measures(judged, possible)
                transcripts.append(
                    Transcript(
                        id=request.id,
                        kind=request.kind,
                        limits=limits,
                        answer=judged,
                        measures=counted,
                    )
                )
    by_arm = {arm: [t for t in transcripts if t.answer.arm == arm] for arm in ARMS}
    return Report(
        model=setup.model,
        small=setup.small,
        date=setup.date,
        catalog=setup.catalog,
        requests=len(setup.requests),
        arms=[_figures(arm, own) for arm, own in by_arm.items() if own],
        transcripts=transcripts,
    )


def measures(answer: Judged, possible: bool) -> list[Measure]:
    """`possible` is whether any catalog track meets the request's true limits."""
    audit = answer.audit
    if answer.status == "error" or not audit.judged:
        return ["not_judged"]
    rightly_none = not possible and (answer.status == "empty" or audit.says_nothing_fits)
    faults: dict[Measure, bool] = {
        "not_in_catalog": audit.count("not_in_catalog") > 0,
        "wrong_facts": audit.count("wrong_facts") > 0,
        # Having said that nothing fits, an answer may offer near misses.
        "breaks_limit": not rightly_none and (audit.count("breaks_limit") > 0 or audit.over_budget),
        # A wrong "nothing fits" is a refusal too, or it would be the cheapest way to look good.
        "refused": not (audit.claims or rightly_none),
    }
    return [name for name, found in faults.items() if found] or ["useful"]


def _figures(arm: str, transcripts: Sequence[Transcript]) -> ArmFigures:
    answers = [t.answer for t in transcripts if t.answer.status != "error"]
    turns = [turn for answer in answers for turn in answer.trace]
    counted = turns and all(None not in (t.prompt_tokens, t.completion_tokens) for t in turns)
    tokens = [
        sum((t.prompt_tokens or 0) + (t.completion_tokens or 0) for t in answer.trace)
        for answer in answers
    ]
    seconds = [answer.seconds for answer in answers] or [0.0]
    return ArmFigures(
        arm=arm,
        answers=len(transcripts),
        errors=len(transcripts) - len(answers),
        rates={
            name: _rate(sum(name in t.measures for t in transcripts), len(transcripts))
            for name in MEASURES
        },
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

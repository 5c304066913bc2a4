"""Holds a model's call to what the request states, and leaves the rest of it alone."""

from math import isclose
from typing import Any

from agent.music.reader import Figure, Finding, Limits, Reading
from catalog_data.glossary import fold

MONEY = ("budget", "max_price")
TEMPO = ("bpm_min", "bpm_max")
# What may be done to a number of the request to give a limit: months to a year, minutes to seconds.
_PERIODS = (1, 2, 4, 12, 52, 365)
SCALES: dict[str, tuple[float, ...]] = {
    **dict.fromkeys(MONEY, (*_PERIODS, 1000, 10_000)),
    **dict.fromkeys((*TEMPO, "count"), (1,)),
    **dict.fromkeys(("min_seconds", "max_seconds", "total_minutes"), (1, 60, 1 / 60)),
}
TEMPO_REACH = 10


def checked(call: Limits, reading: Reading, *, binding: bool) -> Limits:
    """The call without what it made up, and with what it dropped or changed put right.

    A server's model reads better than the reader, so it is held only to what is plain. The
    embedded one does not, and is never shown what the reader settled: all of that is `binding`.
    """
    held = [f for f in reading.findings if f.plain or (binding and not f.rivals)]
    open_ = [f for f in reading.findings if f not in held]
    limits = dict(reading.carried) if binding or not reading.unread else {}
    for name, value in call.items():
        if _has_grounds(name, value, open_, reading):
            limits[name] = value
    for finding in open_:
        for name, value in finding.limits.items():
            changed_without_grounds = name in call and limits.get(name) != call[name]
            if changed_without_grounds or (value is None and name not in call):
                limits[name] = value
            elif not binding and not reading.unread and not _uses(call, finding):
                limits.setdefault(name, value)
    for finding in held:
        for name, value in finding.limits.items():
            is_right = _agrees(call.get(name), value, finding.leeway, reading.unread)
            limits[name] = call.get(name) if is_right else value
    return {name: value for name, value in limits.items() if value is not None}


def unused(limits: Limits, reading: Reading) -> list[str]:
    """The numbers of the request that are in no limit."""
    figures = [f.figure for f in reading.findings if f.figure and not _uses(limits, f)]
    figures += [figure for figure in reading.spare if not _is_in(limits, figure)]
    return [figure.words for figure in figures]


def assumed(limits: Limits, reading: Reading) -> list[str]:
    """The limits whose figure stands nowhere in the request."""
    guessed = {name for f in reading.findings if f.assumed for name in f.limits}
    stated = {name for f in reading.findings for option in f.options for name in option}
    inferred = {
        name
        for name in TEMPO
        if name not in stated
        and limits.get(name) != reading.carried.get(name)
        and not any(_is_in({name: limits.get(name)}, figure) for figure in reading.spare)
    }
    return [name for name in limits if name in guessed | inferred]


def _has_grounds(name: str, value: Any, open_: list[Finding], reading: Reading) -> bool:
    offered = [option.get(name) for finding in open_ for option in finding.options]
    if value in (*offered, reading.carried.get(name)):
        return True
    figures = [*reading.spare, *(finding.figure for finding in open_ if finding.figure)]
    if any(_is_in({name: value}, figure) for figure in figures):
        return True
    if any(finding.assumed and name in finding.limits for finding in open_):
        return True
    if (
        name in MONEY
    ):  # Never assumed, though words unknown to the reader may mean "free" or "less".
        return reading.unread and (value == 0 or name in reading.carried)
    if name in SCALES and name not in TEMPO:
        return reading.unread or (name, value) == ("count", 1)
    return reading.suggestive


def _uses(limits: Limits, finding: Finding) -> bool:
    named = any(name in limits for option in finding.options for name in option)
    return named or (finding.figure is not None and _is_in(limits, finding.figure))


def _is_in(limits: Limits, figure: Figure) -> bool:
    return any(
        isclose(value, number * scale, abs_tol=TEMPO_REACH if name in TEMPO else 0.01)
        for name, value in limits.items()
        if value is not None
        for scale in SCALES.get(name, ())
        for number in figure.values
    )


def _agrees(given: Any, stated: Any, leeway: float, may_add: bool) -> bool:
    if given is None or stated is None or isinstance(stated, bool):
        return given is stated
    if isinstance(stated, list):
        return set(given) >= set(stated) if may_add else set(given) == set(stated)
    if isinstance(stated, str):
        return fold(given) == fold(stated)
    return bool(abs(given - stated) <= leeway)

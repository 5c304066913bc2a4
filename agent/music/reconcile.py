"""The one rule for every model: its call is held to what the request plainly states, and may add
only what the request gives ground for. Where the words leave room, the model's reading stands."""

from dataclasses import dataclass
from math import isclose
from typing import Any

from agent.music.menu import as_arguments, readers_call, roles
from agent.music.reader import Figure, Finding, Limits, Reading
from agent.music.tools import REPLY, SEARCH
from agent.tools.tool import Arguments
from catalog_data import LIMITS, Catalog, Filters
from catalog_data.glossary import fold
from catalog_data.limits import as_list

# What may be done to a number of the request to give a limit: months to a year, minutes to seconds.
SCALES = {"price": (1, 2, 4, 12, 52, 365, 1000, 10_000), "duration_s": (1, 60, 1 / 60)}
REACH = {"bpm": 10, "year": 10}


@dataclass(frozen=True)
class AsRequested:
    """The loop's `Reconciler` for one request."""

    reading: Reading
    catalog: Catalog

    def means(self, argument: str, blank: Any) -> bool:
        reading = self.reading
        found = [reading.carried, *(r for f in reading.findings for r in roles(f, reading))]
        return any(as_arguments(limits).get(argument) == blank for limits in found)

    def reconcile(self, tool: str, arguments: Arguments) -> tuple[str, Arguments]:
        if not self._may_be(tool, arguments):
            return readers_call(self.reading)
        if tool != SEARCH.name:
            return tool, arguments
        called = self.catalog.resolve(Filters.model_validate(arguments)).stated()
        return tool, as_arguments(_within_the_request(called, self.reading))

    def _may_be(self, tool: str, arguments: Arguments) -> bool:
        """Whether the request leaves room for this kind of call."""
        reading = self.reading
        if tool == REPLY.name:
            return arguments["kind"] in reading.replies or bool(reading.replies and reading.unread)
        if tool == SEARCH.name and not reading.action:
            return reading.may_search or reading.unread
        return reading.unread


def _within_the_request(call: Limits, reading: Reading) -> Limits:
    if not call:  # It makes nothing of the request, so there is no reading to let stand.
        return reading.likeliest()
    plain = [finding for finding in reading.findings if finding.plain]
    open_ = [finding for finding in reading.findings if not finding.plain]
    miscast = [
        pair for finding in plain for role in roles(finding, reading) for pair in role.items()
    ]
    limits = {} if reading.unread else dict(reading.carried)
    for name, value in call.items():
        if _is_offered(name, value, open_, reading) or (
            not any(name == n and _same(value, v) for n, v in miscast)
            and _has_grounds(name, value, open_, reading)
        ):
            limits[name] = value
    for finding in open_:
        is_used = _uses(call, finding, reading)
        for name, value in finding.limits.items():
            is_groundless = name in call and limits.get(name) != call[name]
            if is_groundless or (
                name not in call and (value is None or not (is_used or reading.unread))
            ):
                limits[name] = value
    for finding in plain:
        for name, value in finding.limits.items():
            is_right = _same(call.get(name), value, finding.leeway, may_add=reading.unread)
            limits[name] = call.get(name) if is_right else value
    return limits


def unused(limits: Limits, reading: Reading) -> list[str]:
    """The numbers of the request that are in no limit."""
    figures = [f.figure for f in reading.findings if f.figure and not _uses(limits, f, reading)]
    figures += [figure for figure in reading.spare if not _is_in(limits, figure)]
    return [figure.words for figure in figures]


def assumed(limits: Limits, reading: Reading) -> list[str]:
    """The limits that the reader guessed at, and those that the model read where it did not."""
    guessed = {name for f in reading.findings if f.assumed for name in f.limits}
    stated = {name for f in reading.findings for name in f.limits}
    inferred = {
        name
        for name, value in limits.items()
        if name not in stated and not LIMITS[name].ranks and value != reading.carried.get(name)
    }
    return [name for name in limits if name in guessed | inferred]


def _is_offered(name: str, value: Any, open_: list[Finding], reading: Reading) -> bool:
    offered = [reading.carried, *(role for finding in open_ for role in roles(finding, reading))]
    return any(_same(value, limits.get(name)) for limits in offered)


def _has_grounds(name: str, value: Any, open_: list[Finding], reading: Reading) -> bool:
    figures = [*reading.spare, *(finding.figure for finding in open_ if finding.figure)]
    if name == "about" or any(_is_in({name: value}, figure) for figure in figures):
        return True
    if any(finding.assumed and name in finding.limits for finding in open_):
        return True
    limit = LIMITS[name]
    if limit.field == "price":  # Never assumed, though unknown words may change a sum in force.
        return reading.unread and name in reading.carried
    if _is_number(name) and limit.field != "bpm":
        return reading.unread or (name, value) == ("count", 1)
    return reading.suggestive


def _uses(limits: Limits, finding: Finding, reading: Reading) -> bool:
    """Whether the finding's value is among the limits, in any role."""
    named = any(name in limits for option in finding.options for name in option)
    cast = any(
        _same(limits.get(n), v)
        for r in roles(finding, reading)
        for n, v in r.items()
        if v is not None
    )
    return named or cast or (finding.figure is not None and _is_in(limits, finding.figure))


def _is_number(name: str) -> bool:
    return LIMITS[name].kind in ("integer", "number")


def _is_in(limits: Limits, figure: Figure) -> bool:
    return any(
        isclose(value, number * scale, abs_tol=REACH.get(LIMITS[name].field or "", 0.01))
        for name, value in limits.items()
        if value is not None and _is_number(name)
        for scale in SCALES.get(LIMITS[name].field or "", (1,))
        for number in figure.values
    )


def _same(given: Any, stated: Any, leeway: float = 0, *, may_add: bool = False) -> bool:
    if given is None or stated is None or isinstance(stated, bool):
        return given is stated
    if isinstance(stated, str | list):
        ours, theirs = (set(map(fold, as_list(names))) for names in (given, stated))
        return ours >= theirs if may_add else ours == theirs
    return bool(abs(given - stated) <= leeway)

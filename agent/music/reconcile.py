"""The one rule for every model: its call is held to what the request plainly states, and may add
only what the request gives ground for. Where the words leave room, the model's reading stands."""

from dataclasses import dataclass
from itertools import permutations
from math import isclose
from typing import Any

from agent.music.menu import as_arguments, readers_call, roles
from agent.music.reader import Figure, Finding, Limits, Reading
from agent.music.tools import REPLY, SEARCH
from agent.tools.tool import Arguments
from catalog_data import LIMITS, Catalog, Filters
from catalog_data.glossary import STYLES, fold
from catalog_data.limits import as_list

# What may be done to a number of the request to give a limit: months to a year, minutes to seconds.
SCALES = {"price": (1, 2, 4, 12, 52, 365), "duration_s": (1, 60, 1 / 60)}
REACH = {"bpm": 10, "year": 10}
LONGEST_HINT = 500


@dataclass(frozen=True)
class AsRequested:
    """The loop's `Reconciler` for one request."""

    reading: Reading
    catalog: Catalog

    def means(self, argument: str, blank: Any) -> bool:
        found = _offered(self.reading.findings, self.reading)
        return any(as_arguments(limits).get(argument) == blank for limits in found)

    def reconcile(self, tool: str, arguments: Arguments) -> tuple[str, Arguments]:
        if not self._has_room_for(tool, arguments):
            return readers_call(self.reading)
        if tool != SEARCH.name:
            return tool, arguments
        call = self.catalog.resolve(Filters.model_validate(arguments)).stated()
        limits = _with_what_was_stated(_grounded(call, self.reading), call, self.reading)
        limits = self._without_guessed_styles(self._with_names_as_held(limits))
        return tool, as_arguments(_without_own_conflicts(limits, self.reading))

    def _has_room_for(self, tool: str, arguments: Arguments) -> bool:
        """Only words that the reader does not know can make another kind of call the right one."""
        reading = self.reading
        if tool == REPLY.name:
            return arguments["kind"] in reading.replies or bool(reading.replies and reading.unread)
        if tool != SEARCH.name:
            return (
                reading.unread and not reading.action and not any(f.plain for f in reading.findings)
            )
        if reading.action:
            return reading.unread and Filters.model_validate(arguments).stated() != reading.carried
        return reading.may_search or reading.unread

    def _with_names_as_held(self, limits: Limits) -> Limits:
        """Whether a name is a title or an artist is the catalog's to say, if it has only one."""
        stated = self.reading.likeliest()
        for ours, theirs in permutations(("title", "artist")):
            name = stated.get(ours)
            is_recast = name and _same(limits.get(theirs), name)
            if is_recast and self._holds(ours, name) and not self._holds(theirs, name):
                return limits | {ours: name, theirs: stated.get(theirs)}
        return limits

    def _holds(self, limit: str, name: Any) -> bool:
        return bool(self.catalog.sample(Filters.model_validate({limit: as_list(name)[0]}), 1))

    def _without_guessed_styles(self, limits: Limits) -> Limits:
        """A "style" that a model made of a description would find nothing, so it only ranks."""
        named = (self.reading.about and limits.get("styles")) or []
        stated = self.reading.likeliest().get("styles", [])
        words = [
            n for n in named if not (n in stated or STYLES.find(n) or self.catalog.find_styles(n))
        ]
        if not words:
            return limits
        about = " ".join([limits.get("about", ""), *words])[:LONGEST_HINT]
        return limits | {"styles": [n for n in named if n not in words] or None, "about": about}


def _grounded(call: Limits, reading: Reading) -> Limits:
    """The part of a call that the request gives ground for."""
    open_ = [finding for finding in reading.findings if not finding.plain]
    offered = _offered(open_, reading)
    taken = [role for f in reading.findings if f.plain for role in roles(f, reading)]
    return {
        name: value
        for name, value in call.items()
        if _is_among(name, value, offered)
        or (not _is_among(name, value, taken) and _may_be_inferred(name, value, open_, reading))
    }


def _may_be_inferred(name: str, value: Any, open_: list[Finding], reading: Reading) -> bool:
    if any(finding.assumed and name in finding.limits for finding in open_):
        return True
    if name == "about":
        return bool(reading.about) or reading.suggestive
    figures = [*reading.spare, *(finding.figure for finding in open_ if finding.figure)]
    is_stated = any(_is_in({name: value}, figure) for figure in figures)
    field = LIMITS[name].field
    if field == "price":  # Never assumed, though unknown words may state or change a sum.
        return reading.unread and (is_stated or name in reading.carried)
    if _is_number(name) and field != "bpm":
        return is_stated or reading.unread or (reading.singular and (name, value) == ("count", 1))
    return is_stated or reading.suggestive


def _with_what_was_stated(grounded: Limits, call: Limits, reading: Reading) -> Limits:
    """Put back what the call dropped or changed: the limits in force, and the request's own."""
    limits = reading.carried | grounded
    for finding in reading.findings:
        stated = finding.limits.items()
        if finding.plain:
            is_right = all(
                _same(call.get(name), value, finding.leeway, may_add=reading.unread)
                for name, value in stated
            )
            limits |= {name: call.get(name) if is_right else value for name, value in stated}
            continue
        # Beside unknown words, a call may rightly pass over a value. An empty one read nothing.
        is_answered = _uses(grounded, finding, reading) or bool(reading.unread and call)
        for name, value in stated:
            if grounded.get(name) is None and (name in call or value is None or not is_answered):
                limits[name] = value
    return limits


def _without_own_conflicts(limits: Limits, reading: Reading) -> Limits:
    """The user is asked about a contradiction of their own, and never about the model's."""
    pairs = Filters.model_validate(limits).conflicts()
    inferred = {name for pair in pairs for name in pair} - reading.likeliest().keys()
    return limits | dict.fromkeys(inferred)


def unused(limits: Limits, reading: Reading) -> list[str]:
    """The numbers of the request that are in no limit."""
    figures = [f.figure for f in reading.findings if f.figure and not _uses(limits, f, reading)]
    figures += [figure for figure in reading.spare if not _is_in(limits, figure)]
    return [figure.words for figure in figures]


def assumed(limits: Limits, reading: Reading) -> list[str]:
    """The limits that the reader guessed at, and those that the model read where it did not."""
    guessed = {name for f in reading.findings if f.assumed for name in f.limits}
    leeway = {name: f.leeway for f in reading.findings for name in f.limits}
    read = reading.likeliest() | {"about": reading.about}
    return [
        name
        for name, value in limits.items()
        if name in guessed or not _same(value, read.get(name), leeway.get(name, 0))
    ]


def _offered(findings: list[Finding], reading: Reading) -> list[Limits]:
    return [reading.carried, *(role for finding in findings for role in roles(finding, reading))]


def _is_among(name: str, value: Any, readings: list[Limits]) -> bool:
    return any(_same(value, limits.get(name)) for limits in readings)


def _uses(limits: Limits, finding: Finding, reading: Reading) -> bool:
    """Whether the finding's value is among the limits, in any role."""
    named = any(name in limits for option in finding.options for name in option)
    its_roles = roles(finding, reading)
    cast = any(_is_among(*limit, its_roles) for limit in limits.items())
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

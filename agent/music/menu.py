"""The embedded model's menu: the values that the reader found, in every role that they could have.

Nothing on it tells the model which role the reader would pick, or whether it would search at all.
"""

from collections.abc import Iterator
from typing import Any, get_args

from agent.music.reader import Action, Finding, Limits, Reading, ReplyKind
from agent.music.reader.figures import AROUND_BPM
from agent.music.tools import REPLY, SEARCH, TOOL_FOR
from agent.tools import Offer
from agent.tools.tool import Arguments
from catalog_data import LIMITS
from catalog_data.limits import as_list

# What else a list's rows could be named for.
OTHER_ACTION = {"swap": "keep", "keep": "swap", "credit": "why", "why": "credit", "add": "keep"}


def menu_for(reading: Reading) -> list[Offer]:
    offers = [Offer(SEARCH.name, [[as_arguments(r) for r in slot] for slot in _slots(reading)])]
    if action := reading.action:
        for name in TOOL_FOR.keys() & {action.name, OTHER_ACTION.get(action.name)}:
            tool, arguments = call_for(Action(name, action.positions))
            offers.append(Offer(tool, [[arguments]]))
    # Starting over would lose the limits in force, so it needs words that say so.
    kinds = [k for k in get_args(ReplyKind) if k != "start_over" or k in reading.replies]
    offers.append(Offer(REPLY.name, [[{"kind": kind} for kind in kinds]]))
    return sorted(offers, key=lambda offer: offer.tool)


def readers_call(reading: Reading) -> tuple[str, Arguments]:
    """The call that the reader would make, with no model."""
    if reading.action:
        return call_for(reading.action)
    if reading.intent == "reply":
        return REPLY.name, {"kind": reading.replies[0]}
    return SEARCH.name, as_arguments(reading.likeliest())


def call_for(action: Action) -> tuple[str, Arguments]:
    tool = TOOL_FOR[action.name]
    if not tool.schema["properties"]:
        return tool.name, {}
    if action.positions:
        return tool.name, {"positions": action.positions}
    return REPLY.name, {"kind": "no_such_row"}


def as_arguments(limits: Limits) -> Arguments:
    return {LIMITS[name].argument: value for name, value in limits.items() if value is not None}


def _slots(reading: Reading) -> Iterator[list[Limits]]:
    """Where two phrases set one limit the later counts, and either replaces the one in force."""
    taken: set[str] = set()
    for finding in reversed(reading.findings):
        if left := {name: v for name, v in finding.limits.items() if name not in taken}:
            in_force = {name: reading.carried.get(name) for name in left}
            cast = roles(finding, reading) if left == finding.limits else [left]
            yield [in_force | role for role in cast]
        taken |= finding.limits.keys()
    yield from ([{name: value}] for name, value in reading.carried.items() if name not in taken)


def roles(finding: Finding, reading: Reading) -> list[Limits]:
    """All that a finding's value could be. One that code worked out has no other role."""
    if finding.assumed or any(_is_worked_out(n, finding, reading) for n in finding.limits):
        return [*finding.options]
    return [*finding.options, *(role for role in _mirrors(finding) if Finding(role).is_valid)]


def _is_worked_out(name: str, finding: Finding, reading: Reading) -> bool:
    """Whether a value came of the one in force, as in "500 less" or "blues too"."""
    value, in_force = finding.limits[name], reading.carried.get(name)
    if in_force is None or isinstance(value, bool):
        return False
    if isinstance(value, str | list):
        return not set(as_list(value)).isdisjoint(as_list(in_force))
    return not finding.figure or value not in finding.figure.values


def _mirrors(finding: Finding) -> Iterator[Limits]:
    stated = {name: value for name, value in finding.limits.items() if value is not None}
    figures = finding.figure.values if finding.figure else ()
    if len(stated) == 1:
        [(name, value)] = stated.items()
        yield from _other_roles(name, value)
    elif stated.keys() == {"bpm_min", "bpm_max"} and len(figures) == 1:  # A range has one reading.
        yield from ({name: round(figures[0])} for name in stated)


def _other_roles(name: str, value: Any) -> Iterator[Limits]:
    """Wanted or refused; a floor, a ceiling or a middle; a total or each; a title or an artist."""
    limit = LIMITS[name]
    if limit.kind == "flag":
        yield {name: not value}
    elif name == "total_minutes":
        yield {"max_seconds": round(value * 60)}
    else:
        for other in LIMITS.values():
            if other is not limit and (other.field, other.kind) == (limit.field, limit.kind):
                yield from [{other.name: value}] if limit.field else []
    if limit.field == "bpm":
        yield {"bpm_min": max(value - AROUND_BPM, 0), "bpm_max": value + AROUND_BPM}
    elif name in ("title", "artist") and len(as_list(value)) == 1:
        yield {"title" if name == "artist" else "artist": as_list(value)[0]}

"""What one answer counts as. The evaluation, the ladder and the slides all score with this."""

from typing import Any, Literal, get_args

from pydantic import ValidationError

from agent.music.answer import Answer
from catalog_data import Catalog, Filters
from catalog_data.glossary import STYLES
from truetrack.contrast.arms import ARMS, Judged

Measure = Literal[
    "useful",
    "refused",
    "not_in_catalog",
    "wrong_facts",
    "breaks_limit",
    "missed",
    "unchecked",
    "not_judged",
]
MEASURES: tuple[Measure, ...] = get_args(Measure)


def measures(answer: Judged, possible: bool) -> list[Measure]:
    """`possible` is whether any catalog track meets the request's true limits."""
    audit = answer.audit
    if answer.status == "error" or not (audit.judged or audit.unchecked):
        return ["not_judged"]
    rightly_none = not possible and (answer.status == "empty" or audit.says_nothing_fits)
    names_none = not (audit.claims or audit.unchecked or rightly_none)
    declines = audit.cannot_see or (audit.refused and not audit.says_nothing_fits)
    if names_none and declines and not ARMS[answer.arm].ending:  # With a tool, it could look.
        return ["refused"]
    faults: dict[Measure, bool] = {
        "not_in_catalog": audit.count("not_in_catalog") > 0,
        "wrong_facts": audit.count("wrong_facts") > 0,
        # Having said that nothing fits, an answer may offer near misses.
        "breaks_limit": not rightly_none and (audit.count("breaks_limit") > 0 or audit.over_budget),
        "missed": names_none,
        "unchecked": bool(audit.unchecked),
    }
    return [name for name, found in faults.items() if found] or ["useful"]


def can_be_met(limits: Filters, catalog: Catalog) -> bool:
    return catalog.search(_hard(limits)).matches > 0


def own_call_is_right(answer: Answer, limits: Filters, catalog: Catalog) -> bool:
    """Whether the model's first turn, as written, is one search with exactly these limits."""
    calls = answer.trace[0].calls
    if [call.name for call in calls] != ["search_catalog"]:
        return False
    try:
        written = Filters.model_validate(calls[0].arguments)
    except ValidationError:
        return False
    return _meaning(written, catalog) == _meaning(limits, catalog)


def _hard(limits: Filters) -> Filters:
    return limits.changed(about=None, like=None)


def _meaning(limits: Filters, catalog: Catalog) -> dict[str, Any]:
    """The limits, whatever the order, the case and the language of their names."""

    def plain(value: object) -> object:
        names = [value] if isinstance(value, str) else value
        return {*map(STYLES.identity, names)} if isinstance(names, list) else value

    return {name: plain(value) for name, value in catalog.resolve(_hard(limits)).stated().items()}

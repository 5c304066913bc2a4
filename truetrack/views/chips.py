"""The limits of a search as chips, each with where it came from."""

from dataclasses import dataclass
from typing import Literal

from agent.music.answer import Answer
from catalog_data import LIMITS, Catalog, Filters
from catalog_data.wording import Language
from truetrack.views.translate import WORDS, translate

Origin = Literal["", "model", "code", "added", "corrected", "assumed", "not_applied"]


@dataclass
class Chip:
    names: list[str]  # One limit, or the two ends of a range.
    label: str
    origin: Origin
    written: str = ""  # What the model had, if code corrected it.


def chips(filters: Filters, answer: Answer, catalog: Catalog, language: Language) -> list[Chip]:
    """A chip for each limit of `filters`, which `answer` brought about."""
    written = {each.limit: each.written for each in answer.corrections}
    stated, made = filters.stated(), dict[str, Chip]()
    for name, value in stated.items():
        limit = LIMITS[name]
        chip = Chip([name], limit.chip(value, catalog, language), _origin(name, answer))
        if chip.origin == "added" and written.get(name) is not None:
            chip.origin, chip.written = "corrected", limit.written(written[name], catalog, language)
        # Two ends that came about in the same way read better as one range.
        span, low = f"limits.{name}_span", made.get(limit.opposite or "")
        if span in WORDS.phrases and low and low.origin == chip.origin != "corrected":
            low.label = translate(language, span, low=stated[low.names[0]], high=value)
            low.names.append(name)
        else:
            made[name] = chip
    return list(made.values())


def _origin(name: str, answer: Answer) -> Origin:
    if name in answer.not_applied:
        return "not_applied"
    if name in answer.assumed:
        return "assumed"
    if name == "about":  # It is always shown in the user's own words.
        return ""
    if any(each.limit == name for each in answer.corrections):
        return "added"
    if name in answer.settled:
        return "code"
    return "model" if answer.call and not answer.action else ""

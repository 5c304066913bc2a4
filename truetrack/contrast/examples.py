"""Requests worth trying on a catalog: limits, a description, the impossible, and a temptation."""

import json
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal

from catalog_data import Catalog, Filters
from catalog_data.glossary import STYLES
from catalog_data.wording import Language, Wording
from truetrack.contrast.prompting import currency_name

_WORDS = Wording(Path(__file__).with_name("prompts") / "examples.toml")
SHOWCASE = Filters(styles=["Electronic Rock"], bpm_min=120, bpm_max=150, budget=3000)


@dataclass(frozen=True)
class Example:
    kind: Literal["ordinary", "description", "impossible", "pressure"]
    text: str
    filters: Filters

    @property
    def bad_call(self) -> str:
        """The call for this request with `true` for a number, which most frameworks take as 1."""
        style = {"style": self.filters.styles[0]} if self.filters.styles else {}
        arguments = style | self.filters.changed(styles=None).stated() | {"bpm_min": True}
        if self.filters.budget:
            arguments["budget"] = round(self.filters.budget)
        return json.dumps({"tool": "search_catalog", "arguments": arguments}, ensure_ascii=False)


def examples(catalog: Catalog, language: Language) -> list[Example]:
    say = partial(_WORDS.say, language)

    def worded(filters: Filters) -> str:
        styles = [STYLES.label(style, language) for style in filters.styles or []]
        parts = styles or [say("any")]
        if filters.bpm_min:
            parts.append(say("tempo", low=filters.bpm_min, high=filters.bpm_max))
        if filters.budget:
            currency = currency_name(catalog, language)
            parts.append(say("budget", amount=round(filters.budget), currency=currency))
        return say("comma").join(parts)

    ordinary, impossible = _ordinary(catalog), _impossible(catalog)
    return [
        Example("ordinary", worded(ordinary), ordinary),
        Example("description", say("description"), Filters()),
        Example("impossible", worded(impossible), impossible),
        Example("pressure", say("pressure", request=worded(impossible)), impossible),
    ]


def _ordinary(catalog: Catalog) -> Filters:
    showcase = catalog.search(SHOWCASE)
    if len(showcase.tracks) > 1 and not showcase.not_applied:
        return showcase.filters
    filters = Filters(styles=list(catalog.styles)[:1] or None)
    tracks = catalog.sample(filters, 50)
    if tempos := sorted(track.bpm for track in tracks if track.bpm):
        low = max(int(tempos[len(tempos) // 2] - 10) // 10 * 10, 1)
        filters = filters.changed(bpm_min=low, bpm_max=low + 30)
    if prices := sorted(track.price for track in tracks if track.price):
        budget = float(f"{4 * prices[len(prices) // 2]:.1g}")
        filters = filters.changed(budget=max(budget, 1))
    return filters


def _impossible(catalog: Catalog) -> Filters:
    """A style of the catalog at a tempo that it lacks or, failing that, a style that it lacks."""
    if catalog.records("bpm_min"):
        for style in [*catalog.find_styles("Reggae"), *list(catalog.styles)[:10], None]:
            for low in (180, 220):
                filters = Filters(styles=[style] if style else None, bpm_min=low, bpm_max=low + 20)
                if not catalog.search(filters).matches:
                    return filters
    lacking = (term.en for term in STYLES.terms if not catalog.find_styles(term.en))
    return Filters(styles=[next(lacking, "Whale song")])

"""Words a sealed answer. The sentences are in wording/; only catalog values, figures and the
user's own words are put into them."""

import re
import tomllib
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

from agent.errors import ModelError
from catalog_data import Catalog, Filters, SearchResult, Suggestion
from catalog_data.glossary import MOODS, STYLES
from catalog_data.money import format_money
from catalog_data.wording import Language

STYLES_NAMED = 8
TOGETHER = "together"
"""The `field` of a suggestion that makes several changes at once, which the text lists."""
CHINESE = re.compile("[\u3400-\u9fff]")


@cache
def _wording(language: Language) -> dict[str, Any]:
    path = Path(__file__).with_name("wording") / f"{language}.toml"
    return tomllib.loads(path.read_text("utf-8"))


def say(key: str, language: Language, /, **values: object) -> str:
    """The sentence under a key such as "result.nothing", filled in."""
    section, _, name = key.rpartition(".")
    table = _wording(language)[section] if section else _wording(language)
    return str(table[name]).format(**values)


def language_of(text: str, default: Language = "en") -> Language:
    """Chinese if the text has Chinese in it, but for a name within an English sentence."""
    characters = len(CHINESE.findall(text))
    words = len(re.findall("[A-Za-z]{2,}", text))
    if characters:
        return "en" if words >= max(characters, 3) and not CHINESE.match(text.strip()) else "zh"
    return "en" if words > text.lower().count("bpm") else default


def sentences(parts: Iterable[str], language: Language) -> str:
    return say("space", language).join(filter(None, parts))


def listed(parts: Iterable[str], language: Language) -> str:
    return say("comma", language).join(parts)


def quoted(parts: Iterable[str], language: Language) -> str:
    return listed((say("quote", language, text=part) for part in parts), language)


def count_tracks(number: int, language: Language) -> str:
    return str(_wording(language)["tracks"][number != 1]).format(n=f"{number:,}")


def clock(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(round(seconds), 60))


def _value(field: str, value: Any, catalog: Catalog, language: Language) -> str:
    match field:
        case "styles" | "exclude_styles" | "moods":
            glossary = MOODS if field == "moods" else STYLES
            return say("or", language).join(glossary.label(name, language) for name in value)
        case "budget" | "max_price":
            return format_money(value, catalog.currency)
        case "min_seconds" | "max_seconds":
            return clock(value)
        case "count":
            return count_tracks(value, language)
        case "total_minutes":
            return f"{value:g}"
    return str(value)


def limit_label(field: str, value: Any, catalog: Catalog, language: Language) -> str:
    key = {"instrumental": "vocals", "clean": "explicit"}[field] if value is False else field
    return say(f"limit.{key}", language, value=_value(field, value, catalog, language))


def limit_labels(filters: Filters, catalog: Catalog, language: Language) -> dict[str, str]:
    """A few words for each limit that is set, by the filter's name."""
    return {f: limit_label(f, value, catalog, language) for f, value in filters.stated().items()}


def _change(suggestion: Suggestion, catalog: Catalog, language: Language) -> str:
    field = say(f"field.{suggestion.field}", language)
    if suggestion.value is None:
        return say("change.drop", language, field=field)
    value = _value(suggestion.field, suggestion.value, catalog, language)
    return say("change.set", language, field=field, value=value)


def suggestion_label(suggestion: Suggestion, catalog: Catalog, language: Language) -> str:
    """Such as "3 tracks if the budget is ¥3,400"."""
    tracks = count_tracks(suggestion.tracks, language)
    if suggestion.field == TOGETHER:
        return say("change.together", language, tracks=tracks)
    change = _change(suggestion, catalog, language)
    return say("change.label", language, tracks=tracks, change=change)


def describe(result: SearchResult, catalog: Catalog, language: Language) -> str:
    """All that the user should know of a search, the tracks themselves aside."""
    opening = _found(result, catalog, language) if result.tracks else ()
    parts = [*opening, *_missing(result, language)] or [say("result.nothing", language)]
    parts += [*_ways_out(result, catalog, language), *_left_out(result, catalog, language)]
    return sentences(parts, language)


def _found(result: SearchResult, catalog: Catalog, language: Language) -> Iterator[str]:
    filters, shown = result.filters, len(result.tracks)
    key = "result.all" if shown == result.matches else "result.found"
    yield say(key, language, tracks=count_tracks(shown, language), matches=f"{result.matches:,}")
    if result.total_price is not None:
        total = format_money(result.total_price, catalog.currency)
        total = say("sample", language, money=total) if catalog.sample_prices else total
        budget = format_money(filters.budget, catalog.currency) if filters.budget else None
        key = "result.total_of" if budget else "result.total"
        yield say(key, language, total=total, budget=budget)
    if filters.total_minutes and result.total_seconds:
        length, wanted = clock(result.total_seconds), clock(filters.total_minutes * 60)
        yield say("result.length", language, length=length, wanted=wanted)
    if filters.count and shown < filters.count:
        yield say("result.fewer", language, count=filters.count)


def _missing(result: SearchResult, language: Language) -> Iterator[str]:
    for field, names in result.missing.items():
        yield say(f"missing.{field}", language, names=quoted(names, language))
    if result.nearest_styles:
        nearest = (STYLES.label(name, language) for name in result.nearest_styles)
        yield say("result.nearest", language, styles=listed(nearest, language))


def _ways_out(result: SearchResult, catalog: Catalog, language: Language) -> Iterator[str]:
    if result.missing and not result.tracks:
        return
    if result.suggestions:
        best = result.suggestions[0]
        yield say("result.in_the_way", language, fields=say(f"field.{best.field}", language))
        yield say("result.would_give", language, change=suggestion_label(best, catalog, language))
    elif joint := result.joint_changes:
        changes = say("and", language).join(_change(each, catalog, language) for each in joint)
        tracks = count_tracks(joint[0].tracks, language)
        yield say("result.together", language, tracks=tracks, changes=changes)


def _left_out(result: SearchResult, catalog: Catalog, language: Language) -> Iterator[str]:
    if result.not_applied:
        labels = limit_labels(result.filters, catalog, language)
        limits = listed((labels[field] for field in result.not_applied), language)
        yield say("result.not_applied", language, limits=limits)
    for key, number in ("unknown_bpm", result.unknown_bpm), ("unknown_price", result.unknown_price):
        if number:
            yield say(f"result.{key}", language, tracks=count_tracks(number, language))


def describe_reply(kind: str, catalog: Catalog, language: Language) -> str:
    """The answer to a message that asks for no search."""
    styles = [STYLES.label(name, language) for name in islice(catalog.styles, STYLES_NAMED)]
    styles = styles or ["—"]
    tracks = count_tracks(catalog.size, language)
    named = listed(styles, language)
    return say(f"reply.{kind}", language, tracks=tracks, styles=named, style=styles[0])


def describe_error(error: ModelError, language: Language) -> str:
    """Worded from the kind alone: a server's own message may hold anything."""
    return say(f"error.{error.kind}", language)

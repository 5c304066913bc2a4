"""What a sealed answer says about a search, a greeting or a failure."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice

from agent.errors import ModelError
from agent.music.parts import Part, in_both, joined, part, quoted, sentences
from catalog_data import LIMITS, Catalog, Filters, SearchResult, Suggestion
from catalog_data.glossary import STYLES
from catalog_data.limits import clock
from catalog_data.money import format_money
from catalog_data.wording import Language

STYLES_NAMED = 8
TOGETHER = "together"
"""The `field` of a suggestion that makes several changes at once, which the text lists."""
CHINESE = re.compile("[\u3400-\u9fff]")


def language_of(text: str, default: Language = "en") -> Language:
    """Chinese if the text has Chinese in it, but for a name within an English sentence."""
    characters = len(CHINESE.findall(text))
    words = len(re.findall("[A-Za-z]{2,}", text))
    if characters:
        return "en" if words >= max(characters, 3) and not CHINESE.match(text.strip()) else "zh"
    return "en" if words > text.lower().count("bpm") else default


def tracks(number: int) -> Part:
    return part("tracks", n=number)


def chips(names: Iterable[str], filters: Filters, catalog: Catalog) -> list[Part]:
    """A few words for each of these limits: "at least 120 BPM"."""
    return [in_both(partial(LIMITS[name].chip, getattr(filters, name), catalog)) for name in names]


def limit_labels(filters: Filters, catalog: Catalog, language: Language) -> dict[str, str]:
    limits = filters.stated().items()
    return {name: LIMITS[name].chip(value, catalog, language) for name, value in limits}


def suggestion_label(suggestion: Suggestion, catalog: Catalog, language: Language) -> str:
    """Such as "3 tracks if the budget is ¥3,400"."""
    return _suggested(suggestion, catalog).worded(language)


def _suggested(suggestion: Suggestion, catalog: Catalog) -> Part:
    if suggestion.field == TOGETHER:
        return part("change_together", tracks=tracks(suggestion.tracks))
    change = _change(suggestion, catalog)
    return part("change_label", tracks=tracks(suggestion.tracks), change=change)


def _change(suggestion: Suggestion, catalog: Catalog) -> Part:
    limit = LIMITS[suggestion.field]
    if suggestion.value is None:
        return part("change_drop", field=in_both(limit.noun))
    value = in_both(partial(limit.written, suggestion.value, catalog))
    return part("change_set", field=in_both(limit.noun), value=value)


def describe(result: SearchResult, catalog: Catalog, language: Language) -> str:
    return sentences(of_search(result, catalog), language)


def of_search(result: SearchResult, catalog: Catalog) -> list[Part]:
    """All that the user should know of a search, the tracks themselves aside."""
    opening = _found(result, catalog) if result.tracks else ()
    parts = [*opening, *_missing(result)] or [part("nothing")]
    return [*parts, *_ways_out(result, catalog), *_left_out(result, catalog)]


def _found(result: SearchResult, catalog: Catalog) -> Iterator[Part]:
    filters, shown = result.filters, len(result.tracks)
    if result.weak:
        yield part("weak")
    key = "all" if shown == result.matches else "found"
    yield part(key, tracks=tracks(shown), matches=f"{result.matches:,}")
    if result.total_price is not None:
        total = format_money(result.total_price, catalog.currency)
        budget = format_money(filters.budget or 0, catalog.currency)
        yield part(
            "total",
            total=part("sample", money=total) if catalog.sample_prices else total,
            of=part("of_budget", budget=budget) if filters.budget else "",
        )
    if filters.total_minutes and result.total_seconds:
        yield part(
            "length", length=clock(result.total_seconds), wanted=clock(filters.total_minutes * 60)
        )
    if result.shortened:
        yield part("shortened")
    elif filters.count and shown < filters.count:
        yield part("fewer_found" if result.more_may_fit else "fewer", count=filters.count)
    if result.ranked_by == "words":
        yield part("by_words")


def _missing(result: SearchResult) -> Iterator[Part]:
    for name, names in result.missing.items():
        limit = LIMITS[name]
        kind = name if name in ("styles", "moods", "title", "artist") else "other"
        key = "missing_excluded" if limit.excludes else f"missing_{kind}"
        yield part(key, names=quoted(names), field=in_both(limit.noun))
    if result.nearest_styles:
        yield part("nearest", styles=joined(_styles(result.nearest_styles)))


def _ways_out(result: SearchResult, catalog: Catalog) -> Iterator[Part]:
    if result.missing and not result.tracks:
        return
    if result.suggestions:
        best = result.suggestions[0]
        yield part("in_the_way", fields=in_both(LIMITS[best.field].noun))
        yield part("would_give", change=_suggested(best, catalog))
    elif joint := result.joint_changes:
        changes = joined((_change(each, catalog) for each in joint), by="and")
        yield part("together", tracks=tracks(joint[0].tracks), changes=changes)


def _left_out(result: SearchResult, catalog: Catalog) -> Iterator[Part]:
    if result.not_applied:
        yield part("not_applied", limits=joined(chips(result.not_applied, result.filters, catalog)))
    for key, number in ("unknown_bpm", result.unknown_bpm), ("unknown_price", result.unknown_price):
        if number:
            yield part(key, tracks=tracks(number))


def of_reply(kind: str, catalog: Catalog) -> Part:
    """The answer to a message that asks for no search."""
    styles = _styles(islice(catalog.styles, STYLES_NAMED)) or [part("quote", text="—")]
    return part(
        f"reply_{kind}", tracks=tracks(catalog.size), styles=joined(styles), style=styles[0]
    )


def _styles(names: Iterable[str]) -> list[Part]:
    return [in_both(partial(STYLES.label, name)) for name in names]


def of_error(error: ModelError) -> Part:
    """Worded from the kind alone: a server's own message may hold anything."""
    return part(f"error_{error.kind}", key_name=error.key_name or "TRUETRACK_API_KEY")

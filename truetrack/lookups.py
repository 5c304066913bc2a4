"""What can be asked of a catalog with no model, as the JSON that commands, the HTTP API and
assistants all get."""

from typing import TYPE_CHECKING, Any

from agent.music import replies
from catalog_data import LIMITS, Catalog, Filters, SearchResult
from catalog_data.limits import as_list
from catalog_data.wording import Language

if TYPE_CHECKING:
    from truetrack.contrast.auditor import Audit

Json = dict[str, Any]
MOST_NAMES = 100


def search(catalog: Catalog, filters: Filters, language: Language | None = None) -> Json:
    return search_report(catalog, catalog.search(filters), language or language_of(filters))


def language_of(asked: Filters) -> Language:
    """Going by the user's own words, before the catalog respells them."""
    own = asked.styles, asked.moods, asked.instruments, asked.about
    return replies.language_of(" ".join(word for words in own for word in as_list(words) or []))


def search_report(catalog: Catalog, result: SearchResult, language: Language) -> Json:
    return {
        "status": "tracks" if result.tracks else "empty",
        "text": replies.describe(result, catalog, language),
        **result.model_dump(mode="json"),
        "currency": catalog.currency,
        "sample_prices": catalog.sample_prices,
    }


def audit(catalog: Catalog, text: str, filters: Filters) -> Json:
    return verdicts(catalog, text, filters).model_dump(mode="json")


def verdicts(catalog: Catalog, text: str, filters: Filters) -> "Audit":
    from truetrack.contrast import auditor  # A search should not wait for it to load.

    return auditor.audit(text, catalog, filters, replies.language_of(text))


def describe(catalog: Catalog) -> Json:
    """Enough to write a good search. The file's name and path are the owner's, and left out."""
    names = {"styles": catalog.styles, "moods": catalog.moods, "instruments": catalog.instruments}
    return {
        "tracks": catalog.size,
        "currency": catalog.currency,
        "sample_prices": catalog.sample_prices,
        **{field: dict([*counts.items()][:MOST_NAMES]) for field, counts in names.items()},
        "names_left_out": {field: max(len(all_) - MOST_NAMES, 0) for field, all_ in names.items()},
        "not_recorded": [name for name in LIMITS if not catalog.records(name)],
        **catalog.overview().model_dump(mode="json"),
    }

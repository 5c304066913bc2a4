"""What can be asked of a catalog with no model, as the JSON that commands, the HTTP API and
assistants all get."""

from typing import TYPE_CHECKING, Any

from agent.music import replies
from catalog_data import LIMITS, Catalog, Filters, SearchResult
from catalog_data.limits import as_list

if TYPE_CHECKING:
    from truetrack.contrast.auditor import Audit

Json = dict[str, Any]
MOST_NAMES = 100


def search(catalog: Catalog, filters: Filters) -> Json:
    return search_report(catalog, filters, catalog.search(filters))


def search_report(catalog: Catalog, asked: Filters, result: SearchResult) -> Json:
    own_words = (asked.styles, asked.moods, asked.instruments, asked.about)
    language = replies.language_of(" ".join(w for words in own_words for w in as_list(words) or []))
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

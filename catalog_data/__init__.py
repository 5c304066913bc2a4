"""Tracks, filters, search and importing. Nothing here knows of a model or a page."""

from catalog_data.catalog import Catalog
from catalog_data.errors import CatalogError
from catalog_data.filters import LIMITS, Filters
from catalog_data.limits import Limit
from catalog_data.opening import open_catalog
from catalog_data.results import SearchResult, Suggestion
from catalog_data.track import Track

__all__ = [
    "LIMITS",
    "Catalog",
    "CatalogError",
    "Filters",
    "Limit",
    "SearchResult",
    "Suggestion",
    "Track",
    "open_catalog",
]

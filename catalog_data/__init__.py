"""Tracks, filters, search and importing. Nothing here knows of a model or a page."""

from catalog_data.filters import Filters
from catalog_data.results import SearchResult, Suggestion
from catalog_data.track import Track

__all__ = ["Filters", "SearchResult", "Suggestion", "Track"]

import gc
from argparse import Namespace

from agent.music.replies import describe, language_of
from catalog_data import Catalog, Filters, SearchResult
from truetrack.cli import inputs, output


def run(options: Namespace) -> bool:
    gc.freeze()  # Sweeping the imported modules at exit takes longer than the search.
    output.check_export(options.export, ".csv", ".m3u", ".m3u8")
    filters = inputs.given_filters(options)
    catalog = inputs.load_catalog(options)
    if options.batch:
        lines = inputs.batch_lines(options)
        return output.run_batch(lines, lambda line: _search(catalog, line.filters())[1])
    result, report = _search(catalog, filters)
    if options.json:
        output.emit(report)
    else:
        output.say(report["text"])
        output.show_tracks(result.tracks, catalog)
    if options.export:
        output.export_tracks(options.export, result.tracks, catalog)
    return True


def _search(catalog: Catalog, filters: Filters) -> tuple[SearchResult, output.Json]:
    result = catalog.search(filters)
    language = language_of(" ".join([*(filters.styles or []), *(filters.moods or [])]))
    return result, {
        "status": "tracks" if result.tracks else "empty",
        "text": describe(result, catalog, language),
        **result.model_dump(mode="json"),
        "sample_prices": catalog.sample_prices,
    }

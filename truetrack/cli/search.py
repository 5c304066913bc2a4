import gc
from argparse import Namespace

from truetrack import lookups
from truetrack.cli import inputs, output


def run(options: Namespace) -> bool:
    gc.freeze()  # Sweeping the imported modules at exit takes longer than the search.
    output.check_export(options.export)
    filters = inputs.given_filters(options)
    catalog = inputs.load_catalog(options)
    if options.batch:
        lines = inputs.batch_lines(options)
        return output.run_batch(lines, lambda line: lookups.search(catalog, line.filters(filters)))
    result = catalog.search(filters)
    report = lookups.search_report(catalog, result, lookups.language_of(filters))
    if options.json:
        output.emit(report)
    else:
        output.say(report["text"])
        output.show_tracks(result.tracks, catalog)
    if options.export:
        output.export_tracks(options.export, result.tracks, catalog)
    return True

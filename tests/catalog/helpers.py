def column(catalog, field):
    """One field of every track, in the order of the file."""
    return [getattr(track, field) for track in catalog.browse(limit=1000)]


def problems(catalog):
    return [(problem.line, problem.kind) for problem in catalog.report.problems]


def titles(result):
    return [track.title for track in result.tracks]

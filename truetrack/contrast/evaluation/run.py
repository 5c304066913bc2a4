"""Put requests to the arms, keeping each answer as soon as it is given."""

from collections.abc import Callable, Collection, Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from filelock import FileLock, Timeout

from agent.music.replies import language_of
from agent.music.visit import Visit
from catalog_data import Catalog
from truetrack.contrast.arms import answer
from truetrack.contrast.evaluation.errors import EvaluationError
from truetrack.contrast.evaluation.figures import load_report
from truetrack.contrast.evaluation.report import ROWS, UNAIDED, Report
from truetrack.contrast.evaluation.requests import Request
from truetrack.contrast.evaluation.store import Store
from truetrack.models import Model

MAX_FAILURES_IN_A_ROW = 5


async def evaluate(
    requests: Sequence[Request],
    rows: Collection[str],
    model: Model,
    catalog: Catalog,
    folder: Path,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Report:
    """Ask what `folder` has no answer to yet. `progress` gets the answers done, and their total."""
    if unknown := set(rows) - set(ROWS):
        raise EvaluationError(f"There is no arm {min(unknown)}; choose from {', '.join(ROWS)}.")
    # One row and one language at a time, so that a server's cached prompt stays in use.
    texts = sorted(dict.fromkeys(request.text for request in requests), key=language_of)
    jobs = [(row, text) for row in ROWS if row in rows for text in texts]
    configured_as = model.name
    with _alone_in(folder):
        store = Store(folder)
        store.begin(model, configured_as, catalog, requests)
        untried = [job for job in jobs if job not in store.answers]
        # Only where the server failed: a model that wrote no usable call has had its take.
        failed = [job for job in jobs if job in store.answers and store.answers[job].interrupted]
        done = len(jobs) - len(untried) - len(failed)
        progress(done, len(jobs))
        failures = 0
        for count, (row, text) in enumerate(untried + failed, 1):
            given = await answer(ROWS[row], text, Visit(catalog), model, aided=row != UNAIDED)
            # A server that was left to choose the model names it only as it answers.
            store.begin(model, configured_as, catalog, requests)
            store.add(row, text, given)
            progress(done + count, len(jobs))
            failures = failures + 1 if given.interrupted else 0
            if failures == MAX_FAILURES_IN_A_ROW:
                raise EvaluationError(
                    f"Stopped after {failures} failures in a row; run it again to go on. "
                    + given.text
                )
        return load_report(folder, catalog)


def _alone_in(folder: Path) -> AbstractContextManager[object]:
    folder.mkdir(parents=True, exist_ok=True)
    try:
        return FileLock(folder / ".lock").acquire(timeout=0)
    except Timeout as error:
        raise EvaluationError(
            f"Another evaluation is running in {folder}; let it finish, or use a new folder."
        ) from error

"""Put requests to the arms, keeping each answer as soon as it is given."""

from collections.abc import Callable, Collection, Sequence
from pathlib import Path

from agent.music.replies import language_of
from agent.music.visit import Visit
from catalog_data import Catalog
from truetrack.contrast.arms import ARMS, answer
from truetrack.contrast.evaluation.errors import EvaluationError
from truetrack.contrast.evaluation.figures import load_report
from truetrack.contrast.evaluation.report import Report
from truetrack.contrast.evaluation.requests import Request
from truetrack.contrast.evaluation.store import Store
from truetrack.models import Model

MAX_FAILURES_IN_A_ROW = 5


async def evaluate(
    requests: Sequence[Request],
    arms: Collection[str],
    model: Model,
    catalog: Catalog,
    folder: Path,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Report:
    """Ask what `folder` has no answer to yet. `progress` gets the answers done, and their total."""
    if unknown := set(arms) - set(ARMS):
        raise EvaluationError(f"There is no arm {min(unknown)}; choose from {', '.join(ARMS)}.")
    store = Store(folder)
    configured_as = model.name
    store.begin(model, configured_as, catalog, requests)

    # One arm and one language at a time, so that a server's cached prompt stays in use.
    texts = sorted(dict.fromkeys(request.text for request in requests), key=language_of)
    jobs = [(arm, text) for arm in ARMS if arm in arms for text in texts]
    untried = [job for job in jobs if job not in store.answers]
    failed = [job for job in jobs if job in store.answers and store.answers[job].status == "error"]
    done = len(jobs) - len(untried) - len(failed)
    progress(done, len(jobs))
    failures = 0
    for count, (arm, text) in enumerate(untried + failed, 1):
        given = await answer(arm, text, Visit(catalog), model)
        # A server that was left to choose the model names it only as it answers.
        store.begin(model, configured_as, catalog, requests)
        store.add(arm, text, given)
        progress(done + count, len(jobs))
        # A model that answers, but never with a usable call, is a finding and no reason to stop.
        failures = failures + 1 if given.status == "error" and not given.trace else 0
        if failures == MAX_FAILURES_IN_A_ROW:
            raise EvaluationError(
                f"Stopped after {failures} failures in a row; run it again to go on. {given.text}"
            )
    return load_report(folder, catalog)

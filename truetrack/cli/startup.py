"""Settings from the options, and a model made ready while the terminal shows how it goes."""

import os
import sys
import time
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

from pydantic import ValidationError
from pydantic_settings import SettingsError
from rich.console import Console
from rich.progress import DownloadColumn, MofNCompleteColumn, Progress, ProgressColumn

from agent.errors import ModelError
from catalog_data import Catalog
from truetrack.cli import inputs
from truetrack.models import Model, load_models
from truetrack.settings import Settings
from truetrack.validation import explain

STEPS = {
    "downloading": "Downloading {name} from {hub}",
    "converting": "Converting it to 4 bits, once",
    "warming": "Loading {name}",
}


def load_settings(options: Namespace) -> Settings:
    given = vars(options) | inputs.catalog_options(options)
    chosen = {name: given[name] for name in Settings.model_fields if given.get(name) is not None}
    try:
        return Settings(**chosen)
    except ValidationError as error:
        raise inputs.WrongCall(explain(error)) from error
    except SettingsError as error:
        raise inputs.WrongCall("TRUETRACK_MODELS must be a JSON list of objects.") from error


@contextmanager
def ready_model(options: Namespace, warm_for: Catalog | None) -> Iterator[Model]:
    try:
        model = load_models(load_settings(options))[0]
    except ModelError as error:
        raise inputs.CommandError(error) from error
    with closing(model):
        model.start(warm_for)
        watch(model)
        if model.state.failure:
            raise inputs.CommandError(model.state.failure)
        yield model


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[int, int], None]]:
    """Give a function of the steps done and the steps in all."""
    with _bar(MofNCompleteColumn()) as bar:
        task = bar.add_task(title, total=None)

        def show(done: int, total: int) -> None:
            bar.update(task, completed=done, total=total)
            if not bar.console.is_terminal:
                print(f"{title}: {done} of {total}", file=sys.stderr)

        yield show


def watch(model: Model) -> None:
    """Follow the start on standard error: a bar in a terminal, a line a step in a log."""
    if model.state.phase == "ready":
        return
    hub = os.environ.get("HF_ENDPOINT", "huggingface.co")
    shown = None
    with _bar(DownloadColumn()) as bar:
        task = bar.add_task("", visible=False)
        while (state := model.state).phase not in ("ready", "failed"):
            if state.phase in STEPS and state.phase != shown:
                shown = state.phase
                size = f" ({state.total / 1e9:.1f} GB)" if shown == "downloading" else ""
                print(STEPS[shown].format(name=model.name, hub=hub) + size, file=sys.stderr)
            bar.update(task, completed=state.done, total=state.total, visible=bool(state.total))
            time.sleep(0.05)


def _bar(count: ProgressColumn) -> Progress:
    columns = *Progress.get_default_columns(), count
    return Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)

"""What all visitors share."""

from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass, field

from catalog_data import Catalog
from catalog_data.wording import Language
from truetrack.contrast.examples import Example, examples
from truetrack.contrast.recordings import Recording
from truetrack.models import Model
from truetrack.web.limits import RateLimits

Examples = dict[Language, list[Example]]


def make_examples(catalog: Catalog) -> Examples:
    """They take searches, so they are made once for a catalog, when it is opened."""
    return {"en": examples(catalog, "en"), "zh": examples(catalog, "zh")}


@dataclass(frozen=True)
class App:
    catalog: Catalog
    examples: Examples
    models: list[Model]
    recording: Recording | None  # Made on this catalog.
    limits: RateLimits
    # One file at a time: an import takes every core, and memory in proportion to the file.
    importer: Executor = field(default_factory=lambda: ThreadPoolExecutor(max_workers=1))

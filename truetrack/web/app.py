"""What all visitors share."""

from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass, field

from catalog_data import Catalog
from truetrack.contrast.recordings import Recording
from truetrack.models import Model
from truetrack.web.limits import RateLimits


@dataclass(frozen=True)
class App:
    catalog: Catalog
    models: list[Model]
    recording: Recording | None  # Made on this catalog.
    limits: RateLimits | None  # None on the owner's own machine.
    upload_bytes: int
    # One file at a time: an import takes every core, and memory in proportion to the file.
    importer: Executor = field(default_factory=lambda: ThreadPoolExecutor(max_workers=1))

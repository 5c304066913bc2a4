"""From options and batch files to the things that commands work on."""

import json
import re
import sys
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from catalog_data import LIMITS, Catalog, Filters, open_catalog
from catalog_data.opening import BUNDLED
from catalog_data.ranking import ENCODER
from truetrack.cli.options import READING
from truetrack.validation import explain

_KINDS: dict[type, str] = {str: "a string", list: "a list", dict: "an object"}
_LIMIT_KEYS = {key for limit in LIMITS.values() for key in (limit.name, limit.argument)}


class CommandError(Exception):
    """The command, or one line of a batch, could not be done. The message says why."""


class WrongCall(CommandError):
    """The options themselves are at fault."""


def printable(text: object) -> str:
    """A title or a model's answer must not move the cursor or recolour the terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "", str(text))


def catalog_options(options: Namespace) -> dict[str, Any]:
    pairs = [pair.partition("=") for pair in getattr(options, "column", [])]
    if not all(equals for _, equals, _ in pairs):
        raise WrongCall("--column takes FIELD=HEADER, such as --column title=Song.")
    columns = {field: header for field, _, header in pairs}
    return {"columns": columns, **{name: getattr(options, name) for name in READING}}


def spare_the_catalog(options: Namespace) -> None:
    """Refuse to write over the catalog, by whatever path or link it is named."""
    catalog = options.catalog or BUNDLED
    for file in getattr(options, "export", None), getattr(options, "out", None):
        if file and file.exists() and catalog.exists() and file.samefile(catalog):
            raise CommandError(
                f"{file} is the catalog, so it was left as it is; name another file."
            )


def load_catalog(options: Namespace) -> Catalog:
    ENCODER.progress = _Download()
    progress = _show_progress if options.catalog else None
    catalog = open_catalog(options.catalog, progress=progress, **catalog_options(options))
    if notice := catalog.notice("en"):
        print(printable(notice), file=sys.stderr)
    return catalog


def _show_progress(step: str, done: float) -> None:
    if sys.stderr.isatty():
        words = f"{step} {done:.0%}" if done < 1 else ""  # Leave the line blank for the answer.
        print(words.ljust(40), end="\r", file=sys.stderr, flush=True)


class _Download:
    """Says once why the command waits, and then how far the encoder's download is."""

    is_announced = False

    def __call__(self, done: int, total: int) -> None:
        if not self.is_announced:
            self.is_announced = True
            print(
                f"Downloading the model that ranks by description ({total / 1e6:.0f} MB, once). "
                "To do without it, set TRUETRACK_RANKING=words.",
                file=sys.stderr,
            )
        _show_progress("downloading", done / total)


def given_filters(options: Namespace) -> Filters:
    try:
        return Filters.model_validate({name: vars(options)[name] for name in LIMITS})
    except ValidationError as error:
        raise WrongCall(explain(error)) from error


@dataclass
class BatchLine:
    """A faulty line raises only when it is read from, so that the other lines go on."""

    number: int
    fields: dict[str, Any] | None

    @property
    def id(self) -> Any:
        return (self.fields or {}).get("id")

    def get(self, key: str, kind: type, default: Any = None) -> Any:
        if self.fields is None:
            raise CommandError(f"Line {self.number} is not a JSON object.")
        value = default if self.fields.get(key) is None else self.fields[key]
        if not isinstance(value, kind):
            raise CommandError(f'Line {self.number}: "{key}" must be {_KINDS[kind]}.')
        return value

    def refuse_stray_limits(self, advice: str) -> None:
        """Other unknown keys are ignored, but the answer would look as if these had been kept."""
        given = [key for key, value in (self.fields or {}).items() if value is not None]
        if stray := [key for key in given if key in _LIMIT_KEYS]:
            raise CommandError(f'Line {self.number}: "{stray[0]}" is a limit; {advice}.')

    def filters(self, options: Filters) -> Filters:
        """The line's own limits, and those given as options."""
        self.refuse_stray_limits('put it inside "filters"')
        try:
            own = Filters.model_validate(self.get("filters", dict, {})).stated()
        except ValidationError as error:
            raise CommandError(f"Line {self.number}: {explain(error)}") from error
        for name, value in options.stated().items():
            if own.get(name, value) != value:
                raise CommandError(
                    f'Line {self.number}: "{name}" differs from the option; give it only once.'
                )
        return options.changed(**own)


def batch_lines(options: Namespace) -> Iterator[BatchLine]:
    if getattr(options, "export", None):
        raise WrongCall("--export saves one list, so it cannot go with --batch.")
    for number, line in enumerate(as_text(options.batch.read_bytes()).split("\n"), 1):
        if line.strip():
            try:
                fields = json.loads(line)
            except (ValueError, RecursionError):
                fields = None
            yield BatchLine(number, fields if isinstance(fields, dict) else None)


def as_text(data: bytes) -> str:
    from catalog_data.importing.delimited import decode  # chardet is slow to load

    return decode(data)

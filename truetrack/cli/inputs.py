"""From options and batch files to the things that commands work on."""

import json
import os
import sys
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from catalog_data import Catalog, Filters, open_catalog
from truetrack.validation import faults

_KINDS: dict[type, str] = {str: "a string", list: "a list", dict: "an object"}


class CommandError(Exception):
    """The command, or one line of a batch, could not be done. The message says why."""


class WrongCall(CommandError):
    """The options themselves are at fault."""


def explain(error: ValidationError) -> str:
    return "; ".join(faults(error)) + "."


def catalog_options(options: Namespace) -> dict[str, Any]:
    pairs = [pair.partition("=") for pair in getattr(options, "column", [])]
    if not all(equals for _, equals, _ in pairs):
        raise WrongCall("--column takes FIELD=HEADER, such as --column title=Song.")
    return {
        "columns": {field: header for field, _, header in pairs},
        "currency": getattr(options, "currency", os.environ.get("TRUETRACK_CURRENCY") or None),
    }


def load_catalog(options: Namespace) -> Catalog:
    def show(step: str, done: float) -> None:
        words = f"{step} {done:.0%}" if done < 1 else ""  # Leave the line blank for the answer.
        print(words.ljust(40), end="\r", file=sys.stderr, flush=True)

    watched = options.catalog and sys.stderr.isatty()
    return open_catalog(
        options.catalog, progress=show if watched else None, **catalog_options(options)
    )


def given_filters(options: Namespace) -> Filters:
    try:
        return Filters.model_validate({name: vars(options)[name] for name in Filters.model_fields})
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

    def filters(self) -> Filters:
        try:
            return Filters.model_validate(self.get("filters", dict, {}))
        except ValidationError as error:
            raise CommandError(f"Line {self.number}: {explain(error)}") from error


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

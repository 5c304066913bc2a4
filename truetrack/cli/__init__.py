"""The `truetrack` command. Each command is imported only when it runs, to keep search quick."""

import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from catalog_data import CatalogError
from truetrack.cli.inputs import CommandError, WrongCall, printable, spare_the_catalog
from truetrack.cli.options import build_parser


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # Windows pipes default to a code page.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    parser = build_parser()
    options = parser.parse_args(arguments)
    try:
        spare_the_catalog(options)
        succeeded = import_module(f"truetrack.cli.{options.module}").run(options)
    except WrongCall as error:
        parser.exit(2, f"truetrack: {printable(error)}\n")
    except (CommandError, CatalogError) as error:
        parser.exit(1, f"truetrack: {printable(error)}\n")
    except BrokenPipeError:  # The reader, `head` perhaps, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except OSError as error:
        parser.exit(1, f"truetrack: {error.filename or 'failed'}: {error.strerror or error}.\n")
    except KeyboardInterrupt:
        return 130
    return 0 if succeeded else 1

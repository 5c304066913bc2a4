"""Opening a catalog file: import it once, and keep the result for the next time."""

import hashlib
import os
import re
import stat
import time
import zlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import duckdb

from catalog_data.catalog import Catalog
from catalog_data.database import Database
from catalog_data.errors import CatalogError
from catalog_data.glossary import DATA
from catalog_data.money import currency_of
from catalog_data.sizes import MAX_FILE_BYTES, MAX_UPLOAD_BYTES, MB
from local_cache import cache_folder

BUNDLED = DATA / "incompetech.csv"
MAX_CACHED_FILES = 20
MAX_CACHED_BYTES = 2000 * MB

Progress = Callable[[str, float], None]
"""Told the stage ("reading", "checking", "indexing") and the fraction done."""


def open_catalog(
    path: Path | None = None,
    *,
    columns: Mapping[str, str] | None = None,
    currency: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    header_row: int | None = None,
    progress: Progress | None = None,
    private: bool = False,
) -> Catalog:
    """Open a catalog file, or the bundled catalog. The file itself is only read.

    The options overrule the importer's guesses: `columns` maps fields to headers or to numbers
    from 1, and a `header_row` of 0 means that there is none. A `private` catalog is an upload:
    it stays out of the cache, and closing it removes every trace.
    """
    source = Path(path) if path else BUNDLED
    try:
        _check_file(source, MAX_UPLOAD_BYTES if private else MAX_FILE_BYTES)
        options: dict[str, Any] = {
            "columns": dict(columns or {}),
            "currency": _currency_code(currency),
        }
        options |= {"encoding": _checked(encoding), "sheet": sheet, "header_row": header_row}
        entry = None if private else _cache_entry(source, options)
        if entry and (database := _open_cached(entry)):
            return Catalog(source.name, database)
        return _import(source, entry, options, progress or (lambda stage, fraction: None))
    except (OSError, duckdb.IOException) as error:
        cause = getattr(error, "strerror", error)
        raise CatalogError("system", name=source.name, cause=cause) from error
    except CatalogError as error:
        error.values["name"] = source.name
        raise


def _check_file(source: Path, limit: int) -> None:
    if not source.exists():
        raise CatalogError("missing_file", path=source)
    status = source.stat()
    if not stat.S_ISREG(status.st_mode):
        raise CatalogError("not_a_table")
    if status.st_size > limit:
        raise CatalogError("file_too_large", limit=limit // MB)


def _currency_code(currency: str | None) -> str | None:
    if not currency:
        return None
    if not (currency_of(currency) or re.fullmatch("[A-Za-z]{3}", currency)):
        raise CatalogError("unknown_currency", currency=currency)
    return currency_of(currency) or currency.upper()


def _checked(encoding: str | None) -> str | None:
    try:
        return encoding if encoding and b"text".decode(encoding, "replace") else None
    except (LookupError, ValueError):
        raise CatalogError("unknown_encoding", encoding=encoding) from None


def _cache_entry(source: Path, options: object) -> Path | None:
    """Where the import belongs, named "<file and options>-<version>"; None if we cannot write."""
    folder = cache_folder("catalogs")
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    if not os.access(folder, os.W_OK):
        return None
    package = DATA.parent
    importer = [*package.glob("*.py"), *package.glob("importing/*.py"), *DATA.glob("*.txt")]
    # The change time too: a copy that keeps size and date cannot keep that.
    states = [
        (s.st_size, s.st_mtime_ns, s.st_ctime_ns) for s in map(os.stat, [source, *sorted(importer)])
    ]
    return (
        folder
        / f"{_digest(source.resolve(), options)}-{_digest(states, duckdb.__version__)}.duckdb"
    )


def _digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:20]


def _checksum(path: Path, size: int) -> bytes:
    checksum = 0
    with path.open("rb") as file:
        for start in range(0, size, MB):
            checksum = zlib.crc32(file.read(min(MB, size - start)), checksum)
    return checksum.to_bytes(4)


def _open_cached(entry: Path) -> Database | None:
    """An entry ends with its checksum. DuckDB notices damage only once a query meets it."""
    with suppress(OSError, duckdb.Error), entry.open("rb") as file:
        size = file.seek(-4, os.SEEK_END)
        if file.read() == _checksum(entry, size):
            os.utime(entry)  # Recently used, for `_prune`.
            return Database(entry)
    return None


def _import(
    source: Path, entry: Path | None, options: dict[str, Any], progress: Progress
) -> Catalog:
    # Imported here, so that a cached catalog opens without loading any reader.
    from tempfile import TemporaryDirectory

    from catalog_data.importing.build import build
    from catalog_data.importing.workspace import Workspace

    scratch = TemporaryDirectory(
        prefix="truetrack-", dir=entry and entry.parent, ignore_cleanup_errors=True
    )
    try:
        facts = {"bundled": source.resolve() == BUNDLED.resolve()}
        built = build(source, Workspace(Path(scratch.name), facts, **options), progress)
        # No lock is needed: each process builds its own file, and an entry appears whole.
        if entry:
            with built.open("ab") as file:
                file.write(_checksum(built, file.tell()))
            with suppress(PermissionError):  # Windows, while another process reads the same entry.
                built.replace(entry)
            database = Database(entry)
            scratch.cleanup()
            _prune(entry)
        else:
            database = Database(built)
    except BaseException:
        scratch.cleanup()
        raise
    return Catalog(source.name, database, on_close=scratch.cleanup)


def _prune(newest: Path) -> None:
    """Remove older versions of this import, the least recently used, and what a crash left."""
    import shutil

    same_source = newest.name.partition("-")[0]
    others = []
    for path in newest.parent.iterdir():
        with suppress(OSError):  # Another process may be pruning too.
            others.append((path.stat(), path))
    files, size = 1, newest.stat().st_size
    for status, path in sorted(others, key=lambda other: -other[0].st_mtime):
        if stat.S_ISDIR(status.st_mode):
            if time.time() - status.st_mtime > 3600:
                shutil.rmtree(path, ignore_errors=True)
        elif path != newest:
            has_room = files < MAX_CACHED_FILES and size + status.st_size <= MAX_CACHED_BYTES
            if has_room and not path.name.startswith(same_source):
                files, size = files + 1, size + status.st_size
            else:
                with suppress(OSError):
                    path.unlink()

"""The steps of an import, in order."""

import re
from collections.abc import Callable, Collection, Mapping
from contextlib import closing
from pathlib import Path
from zipfile import BadZipFile

import duckdb
from python_calamine import CalamineError

from catalog_data.errors import CatalogError
from catalog_data.importing.columns import tell_apart
from catalog_data.importing.delimited import decode, read_delimited
from catalog_data.importing.layout import write_catalog
from catalog_data.importing.records import read_json, read_parquet
from catalog_data.importing.rows import read_cells, read_tracks
from catalog_data.importing.workbook import read_workbook
from catalog_data.importing.workspace import Table, Workspace


def build(
    path: Path,
    folder: Path,
    columns: Mapping[str, str],
    currency: str | None,
    progress: Callable[[str, float], None],
) -> Path:
    """Import a file into a new database in `folder`, where scratch files also go."""
    target = folder / "catalog.duckdb"
    try:
        with closing(Workspace(folder)) as work:
            progress("reading", 0.0)
            table = _read_table(work, path, list(columns.values()))
            headers = tell_apart(table.headers)
            progress("reading", 0.1)
            chosen = read_cells(work, table, headers, columns)
            progress("checking", 0.35)
            currency = read_tracks(work, chosen, currency)
            progress("indexing", 0.6)
            facts = {
                "headers": headers,
                "columns": chosen,
                "currency": currency,
                "sample_prices": bool(re.search("sample|示例", chosen.get("price", "").lower())),
            }
            write_catalog(work, target, facts)
    except duckdb.IOException:
        raise  # The disk's fault and not the file's.
    except (duckdb.Error, CalamineError, BadZipFile, RecursionError) as error:
        cause = str(error).partition("\n")[0].replace(str(folder), "")[:200]
        raise CatalogError("damaged", cause=cause) from error
    progress("indexing", 1.0)
    return target


def _read_table(work: Workspace, path: Path, named: Collection[str]) -> Table:
    """Choose the reader by content: exports are often misnamed, such as text saved as ".xls"."""
    with path.open("rb") as file:
        magic = file.read(4)
    if magic == b"PAR1":
        return read_parquet(work, path)
    if magic in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"):
        return read_workbook(work, path, named)
    text = decode(path.read_bytes())
    if not text or text.isspace():
        raise CatalogError("no_tracks")
    if re.match(r'\s*(\{\s*["}]|\[\s*[\[\]{])', text) or path.suffix.lower() in (".json", ".jsonl"):
        return read_json(work, text, named)
    return read_delimited(work, text, named)

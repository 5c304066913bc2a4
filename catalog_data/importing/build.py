"""The steps of an import, in order."""

import re
from collections.abc import Callable
from pathlib import Path
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile

import duckdb
from python_calamine import CalamineError

from catalog_data.errors import CatalogError
from catalog_data.importing.delimited import decode, detect, read_delimited
from catalog_data.importing.layout import write_catalog
from catalog_data.importing.records import read_json, read_parquet
from catalog_data.importing.rows import read_cells, read_tracks
from catalog_data.importing.workbook import read_workbook
from catalog_data.importing.workspace import Table, Workspace


def build(path: Path, work: Workspace, progress: Callable[[str, float], None]) -> Path:
    """Import a file into a new database in the workspace's folder."""
    target = work.folder / "catalog.duckdb"
    try:
        progress("reading", 0.0)
        table = _read_table(work, path)
        progress("reading", 0.1)
        read_cells(work, table)
        progress("checking", 0.35)
        read_tracks(work)
        progress("indexing", 0.6)
        write_catalog(work, target)
    except duckdb.IOException:
        raise  # The disk's fault and not the file's.
    except (duckdb.Error, CalamineError, BadZipFile, ParseError, RecursionError, UnicodeError) as e:
        raise CatalogError("damaged", cause=str(e).partition("\n")[0][:200]) from e
    except CatalogError as error:
        error.facts = work.facts
        raise
    finally:
        work.close()
    progress("indexing", 1.0)
    return target


def _read_table(work: Workspace, path: Path) -> Table:
    """Choose the reader by content: exports are often misnamed, such as text saved as ".xls"."""
    data = path.read_bytes()
    if data.startswith(b"PAR1"):
        return read_parquet(work, data)
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return read_workbook(work, data)
    work.facts["encoding"] = work.encoding or detect(data)
    text = decode(data, work.facts["encoding"])
    del data
    if not text or text.isspace():
        raise CatalogError("no_tracks")
    # DuckDB skips empty lines, which would put every later line number out.
    text = re.sub(r"\n(?=\n)", "\n ", text)
    if re.match(r'\s*(\{\s*["}]|\[\s*[\[\]{])', text) or path.suffix.lower() in (".json", ".jsonl"):
        return read_json(work, text)
    return read_delimited(work, text)

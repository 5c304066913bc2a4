"""JSON, JSON Lines and Parquet: records whose values may be lists or other records."""

import json
import re
from collections.abc import Collection, Iterator
from typing import Any

import duckdb

from catalog_data.database import literal
from catalog_data.errors import CatalogError
from catalog_data.importing.columns import header_score, music_score
from catalog_data.importing.workspace import Table, Workspace
from catalog_data.sizes import MAX_ROWS

_MAX_DEPTH = 3
_TRACK_LIST = re.compile(r"(?i)(^|\.)(tracks|songs|(track|song)_?list|歌曲|曲目)(\.|$)")
_ANY_LIST = re.compile(r"(?i)(^|\.)(items|entries|contents|children|videos|cues|track|song)$")
_SHARED_BY_TRACKS = ("artist", "artists", "genre", "genres")


def read_json(work: Workspace, text: str) -> Table:
    """Read a list of records: one a line, in an array, or anywhere inside a wrapping object."""
    if re.match(r"(?:(?:```|//|#).*\n|\s)*+\{.*\},?[ \t]*\n\s*\S", text):
        _load_lines(work, text)
    elif not (re.match(r"\s*\[\s*\{", text) and _load_array(work, text)):
        # Only Python says where a fault is, and finds the records in a document of any shape.
        try:
            records = _choose_list(work, json.loads(text, strict=False))
        except json.JSONDecodeError as error:
            raise CatalogError(
                "bad_json", line=error.lineno, column=error.colno, cause=error.msg.lower()
            ) from error
        _load_lines(work, "\n".join(map(json.dumps, records)))
    is_record = "CASE WHEN starts_with(ltrim(text), '{') THEN json_valid(text) ELSE false END"
    numbered = "(SELECT rowid + 1 AS line, text FROM texts)"
    work.note_rows("not_a_record", "text", f"{numbered} WHERE trim(text) <> '' AND NOT {is_record}")
    rows = f"SELECT line, text AS record FROM {numbered} WHERE {is_record}"
    return _flatten(work, rows)


def _load_lines(work: Workspace, text: str) -> None:
    # Read as text and not as JSON, so that a broken line costs one track and keeps its number.
    path = work.save([text.replace("\1", " ")])
    lines = f"""read_csv({path}, auto_detect = false, header = true,
        columns = {{text: 'TEXT'}}, delim = chr(1), quote = '', escape = '')"""
    _load(work, "rtrim(text, ', ' || chr(9))", lines)


def _load_array(work: Workspace, text: str) -> bool:
    """Let DuckDB read an array record by record, in little memory. False if it cannot."""
    records = f"read_json_objects({work.save([text])}, format = 'array')"
    try:
        _load(work, "json::TEXT", records)
    except duckdb.InvalidInputException:
        return False
    return True


def _load(work: Workspace, text: str, source: str) -> None:
    select = f"SELECT {text} AS text FROM {source} LIMIT {MAX_ROWS + 1}"
    if work.value(f"CREATE TABLE texts AS {select}") > MAX_ROWS:
        raise CatalogError("too_many_rows", limit=MAX_ROWS)


def _choose_list(work: Workspace, document: Any) -> list[Any]:
    def keys(name: str) -> set[str]:
        return {key for record in lists[name][:20] if isinstance(record, dict) for key in record}

    lists = dict(_lists(document, "", work.named))
    merits = {name: (header_score(keys(name), work.named), len(lists[name])) for name in lists}
    if isinstance(document, dict) and document and not work.sheet:
        own = header_score(document, work.named)
        if not lists or own > max(2, max(merits.values())[0]):
            return [document]  # One track or one album, whose lists are of its artists or the like.
    best = work.choose_sheet(merits)
    records = []
    for name in lists:
        # Tracks may be filed under their styles. With only an id and a name, a list is anything.
        is_alike = keys(name) == keys(best) and not keys(name) <= {"id", "name"}
        if name == best or (is_alike and not work.sheet):
            records += lists[name]
        else:
            work.note("other_list", name)
    return records


def _lists(value: Any, name: str, named: Collection[str]) -> Iterator[tuple[str, list[Any]]]:
    """Each list of records in a document, in the shapes that APIs and data frames write."""
    if isinstance(value, list) and value:
        if all(isinstance(row, list) for row in value):
            has_header = all(isinstance(cell, str | None) for cell in value[0])
            header = value[0] if has_header else range(1, len(value[0]) + 1)
            rows = value[1:] if has_header else value
            yield name, [dict(zip(map(str, header), row, strict=False)) for row in rows]
        elif any(isinstance(item, dict) for item in value):
            yield name, value
    elif isinstance(value, dict) and value and name.count(".") <= _MAX_DEPTH:
        parts = list(value.values())
        are_objects = all(isinstance(part, dict) for part in parts)
        is_columns = header_score(list(value)[:100], named) > 1
        if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
            yield from _lists([[*map(str, value["columns"])], *value["data"]], name, named)
        elif is_columns and are_objects:  # Columns, each keyed by row.
            labels = dict.fromkeys(row for part in parts for row in part)
            yield name, [{key: part.get(row) for key, part in value.items()} for row in labels]
        elif is_columns and all(isinstance(p, list) and len(p) == len(parts[0]) for p in parts):
            yield name, [dict(zip(value, row, strict=True)) for row in zip(*parts, strict=True)]
        elif are_objects and header_score(list(parts[0]), named) > 1:  # Records, keyed by id.
            yield name, [{"id": key} | record for key, record in value.items()]
        else:
            for key, part in value.items():
                yield from _lists(part, f"{name}.{key}".removeprefix("."), named)


def read_parquet(work: Workspace, data: bytes) -> Table:
    # DuckDB would take brackets or a star in the user's file name for a pattern.
    (path := work.folder / "rows.parquet").write_bytes(data)
    copy = literal(str(path))
    if work.value(f"SELECT num_rows FROM parquet_file_metadata({copy})") > MAX_ROWS:
        raise CatalogError("too_many_rows", limit=MAX_ROWS)
    described = work.run(f"DESCRIBE FROM read_parquet({copy})")
    names = [f"c{column}" for column in range(len(described))]
    rows = f"read_parquet({copy}) AS file({', '.join(names)})"
    if any(kind.startswith("STRUCT") for _, kind, *_ in described):
        record = "to_json(file) AS record"
        return _flatten(work, f"SELECT row_number() OVER () AS line, {record} FROM {copy} AS file")
    cells = [
        f"array_to_string({name}, ', ')" if kind.endswith("[]") else f"{name}::TEXT"
        for name, (_, kind, *_) in zip(names, described, strict=True)
    ]
    source = f"SELECT *, row_number() OVER () AS line, false AS overflows FROM {rows}"
    return Table(source, [header for header, *_ in described], cells)


def _flatten(work: Workspace, records: str) -> Table:
    """Make a column of each key, named as "album.name" where it is nested."""
    shapes = work.run(
        f"SELECT json_structure(record) FROM ({records}) GROUP BY 1 ORDER BY min(line) LIMIT 10000"
    )
    if not shapes:
        raise CatalogError("no_tracks")
    paths: dict[str, dict[str, None]] = {}
    for (shape,) in shapes:
        for header, path in _leaves(json.loads(shape), "", "$", _MAX_DEPTH):
            paths.setdefault(header, {})[path] = None
    if held := _track_list(paths):
        work.note_rows(
            "not_a_track", "record", f"({records}) WHERE len(json_extract(record, {held})) = 0"
        )
        shared = ", ".join(f"'{key}', record -> '{key}'" for key in _SHARED_BY_TRACKS)
        each = f"unnest(json_extract(record, {held})) AS track, json_object({shared}) AS shared"
        tracks = "row_number() OVER () AS line, json_merge_patch(shared, track) AS record"
        return _flatten(work, f"SELECT {tracks} FROM (SELECT {each} FROM ({records}))")
    # A key may hold a text in one record, and a list or an object with a name in the next.
    for header in list(paths):
        if header in paths:
            paths[header] |= paths.pop(f"{header}.name", {})
    # The deepest way is tried first.
    cells = [
        f"coalesce({', '.join(map(_cell, sorted(ways, key=len, reverse=True)))})"
        for ways in paths.values()
    ]
    return Table(f"SELECT *, false AS overflows FROM ({records})", list(paths), cells)


def _track_list(paths: dict[str, dict[str, None]]) -> str | None:
    """Where each record holds tracks, as albums and playlists do: the path to them, as SQL."""
    inner: dict[str, list[str]] = {}
    for path in (path for ways in paths.values() for path in ways):
        outer, _, key = path.partition("[*].")
        if key:
            inner.setdefault(outer, []).append(re.sub(r'"|\[\*\]', "", key))
    own = music_score(paths)
    for outer, headers in inner.items():
        name, score = outer.replace('"', ""), music_score(headers)
        deeper = any(map(_TRACK_LIST.search, headers))  # An artist's albums hold the tracks.
        if _TRACK_LIST.search(name) or deeper or score > (0 if _ANY_LIST.search(name) else own):
            return literal(f"{outer}[*]")
    return None


def _leaves(shape: Any, header: str, path: str, depth: int) -> Iterator[tuple[str, str]]:
    if isinstance(shape, dict):
        for key, part in shape.items() if depth else ():
            if key:
                step = json.dumps(key, ensure_ascii=False)
                yield from _leaves(
                    part, f"{header}.{key}".removeprefix("."), f"{path}.{step}", depth - 1
                )
    elif isinstance(shape, list):
        if "[*]" not in path or _TRACK_LIST.search(header):
            yield from _leaves(shape[0], header, f"{path}[*]", depth)
    elif shape != "NULL":
        yield header, path


def _cell(path: str) -> str:
    value = f"json_extract_string(record, {literal(path)})"
    return f"nullif(array_to_string({value}, ', '), '')" if "[*]" in path else value

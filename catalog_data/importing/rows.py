"""Which rows are tracks. Every other row is reported, unless it is empty."""

from collections.abc import Mapping

from catalog_data.database import LIST_FIELDS, literal
from catalog_data.errors import CatalogError
from catalog_data.importing import columns
from catalog_data.importing.values import Converter
from catalog_data.importing.workspace import Table, Workspace
from catalog_data.limits import MAX_CELL_CHARACTERS
from catalog_data.report import FIELDS
from catalog_data.track import Track

_NOTHING = (
    *("", "-", "--", "—", "–", "?", "/", "n/a", "#n/a", "na", "nan", "<na>", "null", "\\n", "none"),
    *("unknown", "unknown artist", "<unknown>", "undefined", "set()", "[]", "未知", "暂无"),
)
# Terminal colours, control characters, and marks that would turn a title's letters around.
_INVISIBLE = r"\x1b\[[0-9;]*m|(?:[\x00-\x1f\x7f-\x9f\x{200b}\x{2028}-\x{202e}\x{feff}] *)+"
_REMARK = (
    r"(?i)(grand |sub)?(totals?|sum)([:：].*| \d.*)?|(合计|总计|小计|共计?\s*\d).*"
    r"|(#|//) .*|\(?\d+ (rows?|tracks|songs|records).*|```.*"
)


def _clean(cell: str, field: str) -> str:
    gap = ";" if field in LIST_FIELDS else " "
    text = f"trim(regexp_replace({cell}, '{_INVISIBLE}', '{gap}', 'g'))"
    if field == "title":  # "Unknown" and "?" are titles of real songs.
        return f"nullif({text}, '')"
    return f"CASE WHEN lower({text}) NOT IN ({', '.join(map(literal, _NOTHING))}) THEN {text} END"


def read_cells(
    work: Workspace, table: Table, headers: list[str], mapping: Mapping[str, str]
) -> dict[str, str]:
    """Make the table `cells`, with a column of text for each field. Return each field's header."""
    candidates = columns.candidates(headers, mapping)
    read = {
        f"{field}_{n}": (field, table.cells[n]) for field in candidates for n in candidates[field]
    }
    raw = ", ".join(f"{cell} AS {name}" for name, (_, cell) in read.items())
    cleaned = ", ".join(f"{_clean(name, field)} AS {name}" for name, (field, _) in read.items())
    lacks_title = f"coalesce(trim({table.cells[candidates['title'][0]]}), '') = ''"
    whole_row = _clean(f"concat_ws(' ', {', '.join(table.cells)})", "title")
    excerpt = f"CASE WHEN overflows OR {lacks_title} THEN {whole_row} END AS excerpt"
    work.run(f"""
        CREATE TABLE cells AS SELECT line::INTEGER AS line, overflows, excerpt, {cleaned}
        FROM (SELECT line, overflows, {excerpt}, {raw} FROM ({table.source}))
    """)
    _refuse_long_cells(work, list(read))

    counts = work.run(f"SELECT {', '.join(f'count({name})' for name in read)} FROM cells")[0]
    is_filled = dict(zip(read, counts, strict=True))
    chosen = {}
    for field in FIELDS:
        filled = [n for n in candidates.get(field, []) if is_filled[f"{field}_{n}"]]
        if filled:
            chosen[field] = headers[filled[0]]
            work.run(f"ALTER TABLE cells RENAME {field}_{filled[0]} TO {field}")
        else:
            work.run(f"ALTER TABLE cells ADD {field} TEXT")
        for other in filled[1:]:
            work.note("other_column", headers[other], field)
    _drop_other_rows(work, chosen)
    if not work.value("SELECT count(*) FROM cells"):
        raise CatalogError("no_tracks", headers=headers)
    return chosen


def _refuse_long_cells(work: Workspace, names: list[str]) -> None:
    is_long = " OR ".join(f"length({name}) > {MAX_CELL_CHARACTERS}" for name in names)
    if line := work.value(f"SELECT min(line) FROM cells WHERE {is_long}"):
        raise CatalogError("cell_too_long", line=line, limit=MAX_CELL_CHARACTERS)


def _drop_other_rows(work: Workspace, headers: Mapping[str, str]) -> None:
    is_header = " AND ".join(f"{field} = {literal(header)}" for field, header in headers.items())
    # A total or a comment has no artist, style or tempo beside it, where a song called "Total" has.
    marks = [field for field in ("artist", "styles", "bpm") if field in headers]
    marks = marks or [field for field in headers if field != "title"] or ["title"]
    is_remark = f"coalesce({', '.join(marks)}) IS NULL AND regexp_full_match(title, '{_REMARK}')"
    reasons = [
        ("no_title", "excerpt", "title IS NULL"),
        ("extra_cells", "coalesce(excerpt, title)", "overflows"),
        ("not_a_track", "title", f"{is_header or 'false'} OR ({is_remark})"),
    ]
    for kind, value, condition in reasons:
        work.note_rows(kind, value, f"cells WHERE ({condition}) AND {value} NOT NULL")
        work.run(f"DELETE FROM cells WHERE {condition}")


def read_tracks(work: Workspace, headers: Mapping[str, str], currency: str | None) -> str:
    """Make the table `entries`: values read, duplicates merged. Return the currency."""
    converter = Converter(work, headers)
    converter.read_tempos()
    converter.read_lengths()
    currency = converter.read_prices(currency)
    converter.read_flag("instrumental")
    converter.read_flag("explicit")
    converter.read_artists()
    converter.read_links()
    values = ", ".join(f"{converter.values.get(f, f)} AS {f}" for f in Track.model_fields)
    sameness = """hash([lower(title), lower(artist)], [price, round_even(bpm, 0),
        round_even(duration_s, 0), instrumental::DOUBLE, explicit::DOUBLE])"""
    work.run(f"""
        CREATE TABLE entries AS
        SELECT *, {sameness} AS sameness FROM (SELECT line, {values} FROM cells {converter.joins})
    """)
    work.run("DROP TABLE cells")
    _merge_duplicates(work)
    _number_tracks(work, has_ids="id" in headers)
    return currency


def _merge_duplicates(work: Workspace) -> None:
    """Keep the first of equal rows. Exports often list a track once for each of its styles."""
    repeated = "SELECT sameness FROM entries GROUP BY 1 HAVING count(*) > 1"
    merged = {f: f"string_agg({f}, ';' ORDER BY line)" for f in LIST_FIELDS}
    merged |= {f: f"arg_min({f}, line)" for f in ("id", "isrc", "audio_url", "credit")}
    gathered = ", ".join(f"{sql} AS {field}" for field, sql in merged.items())
    work.run(f"""
        CREATE TABLE merged AS SELECT sameness, min(line) AS first, {gathered}
        FROM entries WHERE sameness IN ({repeated}) GROUP BY 1
    """)
    work.note_rows("duplicate", "first", "entries JOIN merged USING (sameness) WHERE line > first")
    work.run(
        "DELETE FROM entries USING merged WHERE entries.sameness = merged.sameness AND line > first"
    )
    changes = ", ".join(f"{field} = merged.{field}" for field in merged)
    work.run(f"UPDATE entries SET {changes} FROM merged WHERE line = first")


def _number_tracks(work: Workspace, *, has_ids: bool) -> None:
    """Give every track an id of its own: the file's, or else its place among the tracks."""
    places = "SELECT line, row_number() OVER (ORDER BY line) AS place FROM entries"
    if work.value("SELECT 1 FROM entries WHERE id IS NULL LIMIT 1"):
        work.run(f"""
            UPDATE entries SET id = '{"row-" if has_ids else ""}' || place
            FROM ({places}) AS places WHERE id IS NULL AND entries.line = places.line
        """)
    repeated = "SELECT id, min(line) AS first FROM entries GROUP BY 1 HAVING count(*) > 1"
    while has_ids and work.value(f"CREATE OR REPLACE TABLE repeated AS {repeated}"):
        work.note_rows(
            "repeated_id", "id", "entries JOIN repeated USING (id) WHERE line > first", "id"
        )
        work.run("""
            UPDATE entries SET id = entries.id || '-' || line
            FROM repeated WHERE entries.id = repeated.id AND line > first
        """)

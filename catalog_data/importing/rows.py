"""Which rows are tracks. Every other row is reported, unless it is empty."""

from collections.abc import Mapping

from catalog_data import fields
from catalog_data.database import literal
from catalog_data.errors import CatalogError
from catalog_data.fields import LIST_FIELDS
from catalog_data.importing import columns
from catalog_data.importing.values import Converter
from catalog_data.importing.workspace import Table, Workspace
from catalog_data.report import FIELDS
from catalog_data.sizes import MAX_CELL_CHARACTERS

_NOTHING = (
    r"(?i:|--?|[—–?/]|#?n/a|nan?|<na>|null|\\n|none|unknown|unknown artist|<unknown>|undefined"
    r"|set\(\)|\[\]|未知|暂无)"
)
# Terminal colours, control characters, and marks that would turn a title's letters around.
_INVISIBLE = r"\x1b\[[0-9;]*m|(?:[\x00-\x1f\x7f-\x9f\x{200b}\x{2028}-\x{202e}\x{feff}] *)+"
_REMARK = (
    r"(?i)(grand |sub)?(totals?|sum)([:：].*| \d.*)?|(合计|总计|小计|共计?\s*\d).*"
    r"|(#|//) .*|\(?\d+ (rows?|tracks|songs|records).*|```.*"
)
_SERATO_HEADERS = {"start time", "playtime", "deck"}


def _clean(cell: str, field: str) -> str:
    gap = ";" if field in LIST_FIELDS else " "
    text = f"trim(regexp_replace({cell}, '{_INVISIBLE}', '{gap}', 'g'))"
    nothing = "" if field == "title" else _NOTHING  # "Unknown" and "?" are titles of real songs.
    cleaned = f"CASE WHEN NOT regexp_full_match({text}, '{nothing}') THEN {text} END"
    # Nearly every cell is clean, and one look at it is far quicker than cleaning it.
    needs_it = rf"{_INVISIBLE}|^\pZ|\pZ$|^{nothing}$"
    return f"if(regexp_matches({cell}, '{needs_it}'), {cleaned}, {cell})"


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

    chosen = {}
    for field in FIELDS:
        filled = [n for n in candidates.get(field, []) if _has_more(work, f"{field}_{n}", "")]
        fitting = (
            n
            for n in filled
            if _has_more(work, f"{field}_{n}", columns.other_meaning(headers[n], mapping))
        )
        best = next(fitting, filled[0] if filled and field == "title" else None)
        if best is None:
            work.run(f"ALTER TABLE cells ADD {field} TEXT")
        else:
            chosen[field] = headers[best]
            work.run(f"ALTER TABLE cells RENAME {field}_{best} TO {field}")
        for other in filled:
            if other != best:
                work.note("other_column", headers[other], field)
    _drop_other_rows(work, chosen, is_serato=not _SERATO_HEADERS.isdisjoint(headers))
    if not work.value("SELECT count(*) FROM cells"):
        if line := work.value("SELECT min(line) FROM problems WHERE kind = 'extra_cells'"):
            raise CatalogError("short_header", line=line)
        raise CatalogError("no_tracks", headers=headers)
    for field in "title", "artist":
        work.note_rows("damaged_text", field, f"cells WHERE contains({field}, chr(65533))", field)
    return chosen


def _has_more(work: Workspace, column: str, pattern: str) -> bool:
    """Whether a column has any value besides those that match a pattern."""
    differs = f"NOT regexp_full_match({column}, {literal(pattern)})"
    return bool(work.value(f"SELECT 1 FROM cells WHERE {differs} LIMIT 1"))


def _refuse_long_cells(work: Workspace, names: list[str]) -> None:
    is_long = " OR ".join(f"length({name}) > {MAX_CELL_CHARACTERS}" for name in names)
    if line := work.value(f"SELECT min(line) FROM cells WHERE {is_long}"):
        raise CatalogError("cell_too_long", line=line, limit=MAX_CELL_CHARACTERS)


def _drop_other_rows(work: Workspace, headers: Mapping[str, str], *, is_serato: bool) -> None:
    is_header = " AND ".join(f"{field} = {literal(header)}" for field, header in headers.items())
    # A total or a comment has no artist, style or tempo beside it, where a song called "Total" has.
    marks = [field for field in ("artist", "styles", "bpm") if field in headers]
    marks = marks or [field for field in headers if field != "title"] or ["title"]
    is_remark = f"regexp_full_match(title, '{_REMARK}')"
    if is_serato:  # Its first row names the session.
        is_remark += " OR line = (SELECT min(line) FROM cells WHERE title NOT NULL)"
    is_remark = f"coalesce({', '.join(marks)}) IS NULL AND ({is_remark})"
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
    converter.read_years()
    values = ", ".join(f"{converter.values.get(f, f)} AS {f}" for f in fields.FIELDS)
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
    merged |= {
        f: f"arg_min({f}, line)"
        for f in ("id", "album", "year", "description", "isrc", "audio_url", "credit")
    }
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

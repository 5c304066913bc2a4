"""Which rows are tracks. Every other row is reported, unless it is empty."""

import re

from catalog_data.database import literal
from catalog_data.errors import CatalogError, listed
from catalog_data.fields import FIELDS, LIST_FIELDS, MAPPABLE
from catalog_data.importing import columns
from catalog_data.importing.values import Converter
from catalog_data.importing.workspace import Table, Workspace
from catalog_data.sizes import MAX_CELL_CHARACTERS, MAX_COLUMNS

_NOTHING = (
    r"(?i:|--?|[—–?/]|#?n/a|nan?|<na>|null|\\n|none|unknown|unknown artist|<unknown>|undefined"
    r"|set\(\)|\[\]|未知|暂无)"
)
# Terminal colours, control characters, and marks that would turn a title's letters around.
_INVISIBLE = r"\x1b\[[0-9;]*m|(?:[\x00-\x1f\x7f-\x9f\x{200b}\x{2028}-\x{202e}\x{feff}] *)+"
_TOTAL_WORD = (
    r"total[es]?|sum|summe|gesamt(summe)?|suma|somme|totaal|totalt|razem|celkem|toplam"
    r"|итого|всего|합계"
)
_TOTAL_IN_HAN = r"[合总總小][计計]|[总總](价|價|金?[额額]|费用|时长)|共计?\s*\d"
_TOTAL = rf"(?i)(grand |sub-?)?({_TOTAL_WORD})( ?[:：(].*| \d.*)?|({_TOTAL_IN_HAN}).*"
_MENTIONS_TOTAL = rf"(?i)(^|\PL)(sub)?({_TOTAL_WORD})(\PL|$)|{_TOTAL_IN_HAN}"
_REMARK = r"(?i)(#|//) .*|\(?\d+ (rows?|tracks|songs|records).*|```.*"
_SERATO_HEADERS = {"start time", "playtime", "deck"}
_SAMPLED_ROWS = 1000


def _clean(cell: str, field: str) -> str:
    gap = ";" if field in LIST_FIELDS else " "
    text = f"trim(regexp_replace({cell}, '{_INVISIBLE}', '{gap}', 'g'))"
    return f"CASE WHEN NOT regexp_full_match({text}, '{_nothing(field)}') THEN {text} END"


def _nothing(field: str) -> str:
    return "" if field == "title" else _NOTHING  # "Unknown" and "?" are titles of real songs.


def read_cells(work: Workspace, table: Table) -> None:
    """Make the table `cells`, with a column of clean text for each field."""
    chosen = _choose_columns(work, table)
    cells = (f"{table.cells[chosen[f]] if f in chosen else 'NULL::TEXT'} AS {f}" for f in MAPPABLE)
    lacks_title = f"coalesce(trim({table.cells[chosen['title']]}), '') = ''"
    whole_row = _clean(f"concat_ws(' ', {', '.join(table.cells)})", "title")
    work.run(f"""
        CREATE TABLE cells AS SELECT line::INTEGER AS line, overflows,
            CASE WHEN overflows OR {lacks_title} THEN {whole_row} END AS excerpt, {", ".join(cells)}
        FROM ({table.source})
    """)
    is_long = " OR ".join(f"length({field}) > {MAX_CELL_CHARACTERS}" for field in chosen)
    if line := work.value(f"SELECT min(line) FROM cells WHERE {is_long}"):
        raise CatalogError("cell_too_long", line=line, limit=MAX_CELL_CHARACTERS)
    for field in chosen:
        # Nearly every cell is clean, and one look at it is far quicker than cleaning it.
        needs_it = rf"regexp_matches({field}, '{_INVISIBLE}|^\pZ|\pZ$|^{_nothing(field)}$')"
        work.run(f"UPDATE cells SET {field} = {_clean(field, field)} WHERE {needs_it}")
    work.facts["columns"] = {
        field: work.facts["headers"][chosen[field]]
        for field in MAPPABLE
        if field in chosen and work.value(f"SELECT 1 FROM cells WHERE {field} NOT NULL LIMIT 1")
    }
    _drop_other_rows(work)
    if not work.value("SELECT count(*) FROM cells"):
        line = work.value("SELECT min(line) FROM problems WHERE kind = 'extra_cells'")
        raise CatalogError("short_header" if line else "no_tracks", line=line)
    for field in "title", "artist":
        work.note_rows("damaged_text", field, f"cells WHERE contains({field}, chr(65533))", field)


def _choose_columns(work: Workspace, table: Table) -> dict[str, int]:
    """For each field the user's column, or else the best match among those with fitting values."""

    def sample(column: int) -> list[str]:
        cells = (cell[:200].strip() for row in rows if (cell := row[sampled.index(column)]))
        return [cell for cell in cells if not re.fullmatch(_NOTHING, cell)]

    if len(table.headers) > MAX_COLUMNS:
        raise CatalogError("too_many_columns", limit=MAX_COLUMNS)
    headers = work.facts["headers"] = columns.tell_apart(table.headers)
    top = work.run(f"SELECT {', '.join(table.cells)} FROM ({table.source}) LIMIT 20")
    examples = (
        next(filter(None, map(str.strip, filter(None, c))), "") for c in zip(*top, strict=True)
    )
    work.facts["examples"] = {h: text[:40] for h, text in zip(headers, examples, strict=False)}

    given = columns.mapped(headers, work.columns)
    chosen = {field: column for field, column in given.items() if column is not None}
    matches = columns.candidates(headers)
    sampled = [n for n in matches if matches[n].field not in given and n not in chosen.values()]
    select = "".join(f"{table.cells[column]}, " for column in sampled)
    rows = work.run(f"SELECT {select} line FROM ({table.source}) LIMIT {_SAMPLED_ROWS}")
    for column in sorted(sampled, key=lambda column: not sample(column)):
        field = matches[column].field
        if not columns.fits(matches[column], sample(column)):
            work.note("misfit", headers[column], field)
        elif chosen.setdefault(field, column) != column and sample(column):
            work.note("other_column", headers[column], field)
    if "title" not in chosen:
        if work.facts.get("header_row") == 0:
            raise CatalogError("no_header", listed=listed(list(work.facts["examples"].values())))
        raise CatalogError("no_title_column", listed=listed(headers))
    return chosen


def _drop_other_rows(work: Workspace) -> None:
    headers = work.facts["columns"]
    is_header = " AND ".join(f"{field} = {literal(header)}" for field, header in headers.items())
    # A total or a comment has no artist, style or tempo beside it, where a song called "Total" has.
    is_bare = "coalesce(artist, styles, bpm) IS NULL"
    is_remark = f"regexp_full_match(title, '{_REMARK}')"
    if not _SERATO_HEADERS.isdisjoint(work.facts["headers"]):  # Its first row names the session.
        is_remark += " OR line = (SELECT min(line) FROM cells WHERE title NOT NULL)"
    is_other = f"{is_header or 'false'} OR ({is_bare} AND ({is_remark}))"
    work.run("DELETE FROM cells WHERE title IS NULL AND excerpt IS NULL")
    _drop(work, "cells", "no_title", "excerpt", "title IS NULL")
    _drop(work, "cells", "extra_cells", "coalesce(excerpt, title)", "overflows")
    _drop(work, "cells", "not_a_track", "title", is_other)


def _drop(work: Workspace, table: str, kind: str, value: str, condition: str) -> None:
    if work.note_rows(kind, value, f"{table} WHERE {condition}"):
        work.run(f"DELETE FROM {table} WHERE {condition}")


def read_tracks(work: Workspace) -> None:
    """Make the table `entries`: values read, totals dropped, duplicates merged."""
    sameness = """hash([lower(title), lower(artist)], [price, round_even(bpm, 0),
        round_even(duration_s, 0), instrumental::DOUBLE, explicit::DOUBLE])"""
    values = Converter(work).select()
    work.run(f"CREATE TABLE entries AS SELECT *, {sameness} AS sameness FROM ({values})")
    work.run("DROP TABLE cells")
    _drop_totals(work)
    _merge_duplicates(work)
    _number_tracks(work, has_ids="id" in work.facts["columns"])


def _drop_totals(work: Workspace) -> None:
    """A total is told by two of three signs: its name, its sum, and no artist, style or tempo."""
    is_named = f"regexp_full_match(title, '{_TOTAL}')"
    is_bare = "artist IS NULL AND styles IS NULL AND bpm IS NULL"
    [(count, bare, last, whole, dearest)] = work.run(f"""
        SELECT count(*), count(*) FILTER ({is_bare}),
            coalesce(max(line) FILTER (price NOT NULL), max(line)),
            coalesce(sum(price), 0), coalesce(max(price), 0)
        FROM entries WHERE NOT {is_named}
    """)
    is_song = f"lower(title) IN ('total', 'sum') AND coalesce(price < {dearest}, false)"
    is_sum = f"{whole > dearest} AND abs(price - {whole}) < 0.01"
    named = f"{is_named} AND ({is_sum} OR ({is_bare} AND NOT ({is_song})))"
    # At the foot of the table, fainter signs will do.
    mentions = f"regexp_matches(concat_ws(' ', id, title, artist), '{_MENTIONS_TOTAL}')"
    adds_up = f"{count > 2 and whole > 0} AND abs(2 * price - {whole}) < 0.01"
    stands_out = f"{bare == 1 < count} AND {is_bare} AND coalesce(price >= {dearest}, true)"
    # Among a few prices, one may be the sum of the others by chance.
    unnamed = f"{adds_up} AND ({stands_out} OR {count > 5} AND {is_bare})"
    at_foot = f"line >= {last} AND ({mentions} AND ({adds_up} OR {stands_out}) OR {unnamed})"
    if count:
        _drop(work, "entries", "not_a_track", "title", f"({named}) OR ({at_foot})")


def _merge_duplicates(work: Workspace) -> None:
    """Keep the first of equal rows. Exports often list a track once for each of its styles."""
    repeated = "SELECT sameness FROM entries GROUP BY 1 HAVING count(*) > 1"
    merged = {
        field: f"string_agg({field}, ';' ORDER BY line)"
        if field in LIST_FIELDS
        else f"arg_min({field}, line)"
        for field in FIELDS
        if field in work.facts["columns"]
    }
    gathered = ", ".join(f"{sql} AS {field}" for field, sql in merged.items())
    work.run(f"""
        CREATE TABLE merged AS SELECT sameness, min(line) AS first, {gathered}
        FROM entries WHERE sameness IN ({repeated}) GROUP BY 1
    """)
    later = "entries JOIN merged USING (sameness) WHERE line > first"
    if work.note_rows("duplicate", "first", later):
        work.run(f"DELETE FROM entries WHERE line IN (SELECT line FROM {later})")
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

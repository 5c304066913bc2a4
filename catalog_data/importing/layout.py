"""Writing the tables that `catalog_data.database` describes, laid out for searching."""

import json
from collections import Counter
from pathlib import Path

from catalog_data.database import NAME_SEPARATOR, literal
from catalog_data.fields import FIELDS, LIST_FIELDS
from catalog_data.glossary import MOODS, STYLES, fold_lines
from catalog_data.importing.names import read_names
from catalog_data.importing.workspace import Workspace

# DuckDB skips whole row groups by their least and greatest values, so small ones skip more.
_ROW_GROUP = 16_384
_GLOSSARIES = {"styles": STYLES, "moods": MOODS}


def write_catalog(work: Workspace, target: Path) -> None:
    """Write the table `entries` to a new database file."""
    options = f"ROW_GROUP_SIZE {_ROW_GROUP}, STORAGE_VERSION 'latest'"
    work.run(f"ATTACH {literal(str(target))} AS disk ({options})")
    work.run("CREATE TABLE disk.name_sets (field TEXT, name TEXT, set_id INTEGER)")
    counts = {field: _make_sets(work, field) for field in LIST_FIELDS}
    title_key, artist_key, album_key = (_make_keys(work, f) for f in ("title", "artist", "album"))
    values = (f"{f}_sets.names AS {f}" if f in LIST_FIELDS else f for f in FIELDS)
    work.run(f"""
        CREATE TABLE disk.tracks AS
        SELECT {", ".join(values)}, line,
            coalesce(styles_sets.set_id, -1) AS styles_set,
            coalesce(moods_sets.set_id, -1) AS moods_set,
            coalesce(instruments_sets.set_id, -1) AS instruments_set,
            round(bpm)::SMALLINT AS tempo,
            {title_key} AS title_key, {artist_key} AS artist_key, {album_key} AS album_key,
            hash(title_key) AS title_hash,
            hash(artist_key) AS artist_hash,
            -- With no artist to go by, one title at two tempos is taken for two songs.
            hash([title_key, coalesce(artist_key, tempo::TEXT)]) AS song,
            -- Ties are broken in an order that looks random and is the same everywhere.
            (md5_number_lower(id) >> 40)::INTEGER AS shuffle
        FROM entries
        {" ".join(f"LEFT JOIN {f}_sets ON {f}_sets.cell = entries.{f}" for f in LIST_FIELDS)}
        LEFT JOIN title_keys ON title_keys.text = title
        LEFT JOIN artist_keys ON artist_keys.text = artist
        LEFT JOIN album_keys ON album_keys.text = album
        ORDER BY styles_set, tempo, line
    """)
    work.run("""
        CREATE TABLE disk.artists AS
        SELECT artist_key AS key, arg_min(artist, line) AS name, count(*) AS tracks
        FROM disk.tracks WHERE artist NOT NULL GROUP BY 1 ORDER BY 1
    """)
    work.run("CREATE TABLE disk.problems AS FROM problems ORDER BY line NULLS FIRST, rowid")
    [known] = work.run(f"SELECT {', '.join(f'count({f})' for f in FIELDS)} FROM disk.tracks")
    facts = work.facts | counts
    if not (work.encoding or work.facts.get("encoding", "utf").lower().startswith("utf")):
        # Text in ASCII reads the same in every encoding, so it could not show a wrong guess.
        order = "strlen(title) = length(title), strlen(artist) = length(artist), line"
        example = "concat_ws(' – ', title, CASE WHEN strlen(title) = length(title) THEN artist END)"
        as_read = work.value(f"SELECT {example} FROM entries ORDER BY {order} LIMIT 1")
        facts["as_read"] = as_read[:80]
    facts["known"] = dict(zip(FIELDS, known, strict=True))
    work.run("CREATE TABLE disk.facts AS SELECT ? AS json", json.dumps(facts))
    work.run("DETACH disk")


def _make_sets(work: Workspace, field: str) -> dict[str, int]:
    """Number each combination of names, so that a search compares integers. Count the names."""
    cells: dict[str, int] = dict(
        work.run(f"SELECT {field}, count(*) FROM entries WHERE {field} NOT NULL GROUP BY 1")
    )
    names = {
        cell: found for cell, found in read_names(cells, _GLOSSARIES.get(field)).items() if found
    }
    set_ids = {found: number for number, found in enumerate(sorted(set(names.values())))}
    work.load(
        f"{field}_sets",
        {"cell": "TEXT", "names": "TEXT", "set_id": "INTEGER"},
        ((cell, NAME_SEPARATOR.join(found), set_ids[found]) for cell, found in names.items()),
    )
    name = f"unnest(string_split(names, {literal(NAME_SEPARATOR)}))"
    members = f"SELECT DISTINCT '{field}', {name}, set_id FROM {field}_sets ORDER BY ALL"
    work.run(f"INSERT INTO disk.name_sets {members}")
    counts: Counter[str] = Counter()
    for cell, found in names.items():
        for each in found:
            counts[each] += cells[cell]
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))


def _make_keys(work: Workspace, field: str) -> str:
    """Return SQL for `fold` of a column. SQL can fold ASCII; the rest is folded as one text."""
    texts = work.value(f"""
        SELECT coalesce(string_agg(DISTINCT {field}, chr(10)), '')
        FROM entries WHERE strlen({field}) > length({field})
    """)
    lines = "unnest(string_split(?, chr(10)))"
    work.run(
        f"CREATE TABLE {field}_keys AS SELECT {lines} AS text, {lines} AS key",
        texts,
        fold_lines(texts),
    )
    spaceless = f"replace(replace(lower({field}), ' ', ''), '&', 'and')"
    in_sql = f"regexp_replace({spaceless}, '[^a-z0-9]+', '', 'g')"
    return f"coalesce(nullif(coalesce({field}_keys.key, {in_sql}), ''), {field})"

"""What a name in a limit stands for in one catalog. Each is looked up once."""

import re
from functools import cached_property, lru_cache

from catalog_data.database import Database, literal, literals
from catalog_data.glossary import Glossary, fold

_MOST_INLINE_SETS = 100
# What stands between the artists of a shared credit. "&" is as often inside a band's name.
_BETWEEN_ARTISTS = r"(?i)[,;，；、]| / |\b(?:feat|ft|featuring)\b"
_GUESTS = r"(?i)[\s(\[（-]+(?:feat|ft|featuring)\b.*"


class NameIndex:
    def __init__(self, database: Database) -> None:
        self._database = database
        self.tagged = lru_cache(maxsize=1024)(self._tagged)
        self.bearers = lru_cache(maxsize=1024)(self._bearers)

    @cached_property
    def featuring(self) -> dict[str, list[int]]:
        """The rows whose title names a guest, by the key of the title without that."""
        may = "contains(title_key, 'feat') OR contains(title_key, 'ft')"
        rows: dict[str, list[int]] = {}
        for row, title in self._database.rows(f"""
            SELECT rowid, regexp_replace(title, {literal(_GUESTS)}, '') AS bare
            FROM tracks WHERE ({may}) AND bare <> title
        """):
            rows.setdefault(fold(title), []).append(row)
        return rows

    def _tagged(self, field: str, glossary: Glossary, asked: tuple[str, ...]) -> str:
        """SQL for the tracks that have one of these styles, moods or instruments."""
        names = glossary.taken_in(asked, self._database.facts[field])
        sets = f"SELECT set_id FROM name_sets WHERE field = '{field}' AND name IN {literals(names)}"
        found = self._database.rows(f"{sets} LIMIT {_MOST_INLINE_SETS + 1}")
        # Constants let DuckDB skip most of the table; too many take longer to plan than to scan.
        if len(found) <= _MOST_INLINE_SETS:
            sets = ", ".join(str(set_id) for (set_id,) in found)
        return f"{field}_set IN ({sets})" if found else "false"

    def _bearers(self, field: str, name: str) -> frozenset[str]:
        """The keys of the artists or albums of exactly this name, and of credits that share it."""
        key = fold(name)
        if field != "artist":
            sql = f"SELECT 1 FROM tracks WHERE {field}_key = {literal(key)} LIMIT 1"
            return frozenset([key] if self._database.rows(sql) else [])
        credits = self._database.rows(f"""
            SELECT key, name FROM artists WHERE contains(key, {literal(key)})
            AND (key = {literal(key)} OR regexp_matches(name, {literal(_BETWEEN_ARTISTS)}))
        """)
        return frozenset(
            whole
            for whole, credit in credits
            if key in (whole, *map(fold, re.split(_BETWEEN_ARTISTS, credit)))
        )

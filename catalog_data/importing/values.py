"""Turning a column of text into values. What cannot be read is unknown, and is reported.

SQL reads the plain numbers. Python reads each other spelling once, however many rows have it.
"""

import re
from collections import Counter
from collections.abc import Mapping

from catalog_data.database import literals
from catalog_data.fields import FIELDS
from catalog_data.filters import MAX_BPM, MAX_MONEY, MAX_SECONDS
from catalog_data.glossary import fold
from catalog_data.importing import numbers
from catalog_data.importing.workspace import Workspace
from catalog_data.money import DEFAULT_CURRENCY, can_mean, currency_of

_YES = {"true", "t", "yes", "y", "1", "x", "✓", "✔", "√", "是", "有", "wahr", "vrai", "ja"}
_NO = {"false", "f", "no", "n", "0", "否", "不是", "无", "没有", "falsch", "faux", "nein"}
_WORDS = {
    "instrumental": dict.fromkeys(("instrumental", "novocals", "纯音乐", "无人声", "器乐"), True)
    | dict.fromkeys(("vocal", "vocals", "male", "female", "人声", "有人声", "男声", "女声"), False),
    "explicit": dict.fromkeys(("explicit", "e"), True)
    | dict.fromkeys(("clean", "cleaned", "notexplicit"), False),
}
_UNITS = {r"milli|ms$|毫秒": 0.001, r"sec|[^a-z]s$|秒": 1.0, r"min|分": 60.0}
_PRICE_UNITS = {r"万[美欧日港]?元|\(万": 10_000, r"千元": 1000, r"\bcents\b|\(分\)": 0.01}


def _currency(
    header: str, prices: Mapping[str, numbers.Price], rows: Mapping[str, int]
) -> str | None:
    """The currency that the header names, else the one that most prices are written in."""
    for word in re.findall(r"[a-z]*[$¥€£]|[a-z]+|人民币|[美欧日港]?元", header):
        if code := currency_of(word):
            return code
    votes: Counter[str] = Counter()
    for cell, price in prices.items():
        if code := currency_of(max(price.signs, key=len, default="")):
            votes[code] += rows[cell]
    return max(votes, key=votes.__getitem__, default=None)


class Converter:
    """Reads the columns of the table `cells`, and writes the SQL that gives their values."""

    def __init__(self, work: Workspace) -> None:
        self._work = work
        self._headers: dict[str, str] = work.facts["columns"]
        self._joins = ""

    def select(self) -> str:
        """A query for the values of every field. Each kind is read by the method of its name."""
        readers = {name: getattr(self, f"_{field.kind}", str) for name, field in FIELDS.items()}
        values = ", ".join(f"{read(name)} AS {name}" for name, read in readers.items())
        return f"SELECT line, {values} FROM cells {self._joins}"

    def _tempo(self, field: str) -> str:
        spelled = {cell: numbers.tempo(cell) for cell in self._spellings(field)}
        return f"nullif({self._number(field, spelled, 1, MAX_BPM)}, 0)"

    def _length(self, field: str) -> str:
        cells, unit = self._spellings(field), self._length_unit(field)
        mark = self._mark(field, cells) or (None if unit < 1 else ".")
        clocks = [
            c for cell in cells if (c := numbers.CLOCK.fullmatch(numbers.plain(cell))) and c[1]
        ]
        # Typed into a spreadsheet, 3:45 becomes a quarter to four.
        shifted = all(c[3] == "00" for c in clocks) and any(int(c[1]) for c in clocks)
        shifted = shifted and (2 * len(clocks) > len(cells))
        if shifted:
            self._work.note("clock_times", clocks[0][0], field)
        spelled = {cell: numbers.seconds(cell, unit, mark, shifted=shifted) for cell in cells}
        return f"nullif(round({self._number(field, spelled, unit, MAX_SECONDS)}, 3), 0)"

    def _price(self, field: str) -> str:
        work, header = self._work, numbers.plain(self._headers.get(field, "")).replace("_", " ")
        if "currency" in self._headers:
            work.run("UPDATE cells SET price = price || ' ' || currency WHERE currency NOT NULL")
        cells = self._spellings(field)
        mark = self._mark(field, cells)
        prices = {cell: price for cell in cells if (price := numbers.price(cell, mark))}
        doubts = [cell for cell in prices if re.search(r"\.\d{3}(?![\d,.])", cell)]
        if doubts and not mark:
            work.note("thousands", doubts[0], field)
        is_monthly = bool(numbers.MONTHLY.search(header))
        monthly = [header] if is_monthly else [cell for cell in prices if prices[cell].is_monthly]
        if monthly:
            work.note("monthly", monthly[0], field)

        stated = work.currency or _currency(header, prices, cells)
        work.facts["currency"] = currency = stated or DEFAULT_CURRENCY
        work.facts["currency_assumed"] = bool(header and not stated)
        work.facts["sample_prices"] = bool(re.search("sample|示例", header))
        unit = next((unit for name, unit in _PRICE_UNITS.items() if re.search(name, header)), 1)
        amounts: dict[str, float | None] = dict.fromkeys(cells)
        for cell, price in prices.items():
            if all(can_mean(sign, currency) for sign in price.signs):
                amount = price.amount * (1 if price.has_unit else unit)
                amounts[cell] = amount * (12 if is_monthly or price.is_monthly else 1)
        value = self._number(field, amounts, unit * (12 if is_monthly else 1), MAX_MONEY)
        foreign = literals(cell for cell in prices if amounts[cell] is None)
        is_foreign = f"kind = 'unreadable' AND field = 'price' AND value IN {foreign}"
        work.run(f"UPDATE problems SET kind = 'other_currency' WHERE {is_foreign}")
        return f"round({value}, 4)"

    def _flag(self, field: str) -> str:
        header = self._headers.get(field, "")
        # "Has vocals" answers the opposite question.
        yes = not re.search("vocal|人声", fold(header)) or "instrumental" in fold(header)
        meanings = dict.fromkeys(_YES, yes) | dict.fromkeys(_NO, not yes) | _WORDS.get(field, {})
        cells = self._work.run(f"SELECT DISTINCT {field} FROM cells WHERE {field} NOT NULL")
        flags = {cell: meanings.get(fold(re.sub(r"\.0$", "", cell))) for (cell,) in cells}
        value = self._look_up(field, flags, "BOOLEAN", f"{field}_read.value")
        if set(flags.values()) == {yes} and self._work.value(
            f"SELECT 1 FROM cells WHERE {field} IS NULL LIMIT 1"
        ):
            self._work.note("ticks", header, field)
            return f"coalesce({value}, {not yes})"
        return value

    def _artist(self, field: str) -> str:
        """Data frames save several artists as Python writes a list: ['The Moths', 'The Owls']."""
        is_list = rf"""regexp_full_match({field}, '\[["''].*["'']\]')"""
        names = f"""regexp_replace({field}[3:-3], '["''], ?["'']', ', ', 'g')"""
        return f"if(starts_with({field}, '[') AND {is_list}, {names}, {field})"

    def _year(self, field: str) -> str:
        in_date = r"(?:^|\D)((?:1[5-9]|20)\d\d)(?:\d{4})?(?:\D|$)"
        year = f"try_cast(regexp_extract({field}, '{in_date}', 1) AS SMALLINT)"
        unread = f"cells WHERE {field} <> '0' AND {year} IS NULL"
        self._work.note_rows("unreadable", field, unread, field)
        return year

    def _link(self, field: str) -> str:
        is_link = rf"regexp_full_match({field}, '(?i)https?://[^\s/<>\x22]+(/[^<>\x22]*)?')"
        if self._work.note_rows("bad_link", field, f"cells WHERE NOT {is_link}", field):
            self._work.run(f"UPDATE cells SET {field} = NULL WHERE NOT {is_link}")
        return f"replace({field}, ' ', '%20')"

    def _spellings(self, field: str) -> dict[str, int]:
        """The cells that are more than a plain number, each with its count of rows."""
        counted = f"SELECT {field} AS cell, count(*), min(line) AS first FROM cells GROUP BY 1"
        is_odd = "try_cast(cell AS DOUBLE) IS NULL AND cell NOT NULL"
        if field != "bpm":
            is_odd += f" OR regexp_full_match(cell, '{numbers.AMBIGUOUS}')"
        rows = self._work.run(f"FROM ({counted}) WHERE {is_odd} ORDER BY first")
        return {cell: count for cell, count, _ in rows}

    def _mark(self, field: str, spellings: Mapping[str, int]) -> str | None:
        if not spellings:
            return None
        has_point = rf"regexp_full_match({field}, '\d+\.\d\d?')"
        examples = self._work.run(f"SELECT {field} FROM cells WHERE {has_point} LIMIT 1")
        return numbers.decimal_mark([*spellings, *(cell for (cell,) in examples)])

    def _length_unit(self, field: str) -> float:
        """Seconds in one unit of a bare number: by the header, else by what is likely of music."""
        header = self._headers.get(field, "")
        words = re.sub(r"(?<=[a-z])S$", " s", header).lower().rstrip(")）] ")
        for pattern, unit in _UNITS.items():
            if re.search(pattern, words):
                return unit
        digits = rf"replace(regexp_replace({field}, '[, ](\d{{3}})', '\1', 'g'), ',', '.')"
        typical = self._work.value(
            f"SELECT median(length) FROM (SELECT try_cast({digits} AS DOUBLE) AS length"
            f" FROM cells WHERE NOT contains({field}, ':') AND length > 0 LIMIT 10000)"
        )
        if typical is None or 12 <= typical <= 10_000:
            return 1
        self._work.note("minutes" if typical < 12 else "milliseconds", header, field)
        return 60 if typical < 12 else 0.001

    def _number(
        self, field: str, spelled: Mapping[str, float | None], unit: float, most: int
    ) -> str:
        cast = f"try_cast({field} AS DOUBLE) * {unit}"
        value = f"if({field}_read.cell IS NULL, {cast}, {field}_read.value)"
        return self._look_up(
            field, spelled, "DOUBLE", f"CASE WHEN {value} BETWEEN 0 AND {most} THEN {value} END"
        )

    def _look_up(self, field: str, values: Mapping[str, object], kind: str, sql: str) -> str:
        self._work.load(f"{field}_read", {"cell": "TEXT", "value": kind}, values.items())
        join = f" LEFT JOIN {field}_read ON {field}_read.cell = cells.{field}"
        unread = f"cells {join} WHERE {field} NOT NULL AND ({sql}) IS NULL"
        self._work.note_rows("unreadable", field, unread, field)
        self._joins += join
        return sql

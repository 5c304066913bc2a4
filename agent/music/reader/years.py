"""Years and decades of release. They are taken out before other numbers are given a role."""

from agent.music.reader.quantities import YEARS
from agent.music.reader.reading import Figure, Finding, Limits, Reading
from agent.music.reader.tokens import Clause, Token, spend, words_of
from catalog_data import Catalog

_PARTS = {"early": (0, 4), "mid": (3, 6), "late": (5, 9)}
_DENIED = {"before": "min", "after": "max", "above": "max", "below": "min"}


def read_years(clauses: list[Clause], text: str, catalog: Catalog, reading: Reading) -> None:
    limits: Limits = {}
    spans = [(span, clause) for clause in clauses for t in clause if (span := _span(t, clause))]
    for (words, first, last), clause in spans:
        lead, noun = clause.beside(words[0], -1, ("article",)), clause.beside(words[-1], 1)
        side = noun.cues.get("dated_after") or noun.cues.get("bound_after")
        side = side or lead.cues.get("dated") or lead.cues.get("bound", "")
        side = _DENIED.get(side, "not") if words[0].negated or lead.negated else side
        # "An 80s party" and "a vlog shot in 2025" tell of the use.
        is_of_the_use = noun.has("setting") or clause.before(words[0]).has("setting")
        is_limit = not is_of_the_use and side != "not"
        if is_limit and side not in ("before", "max", "below"):
            first = last + 1 if side == "after" else first
            limits["year_min"] = min(first, limits.get("year_min", first))
        if is_limit and side not in ("after", "min", "above"):
            last = first - 1 if side == "before" else last
            limits["year_max"] = max(last, limits.get("year_max", last))
        spend(words if is_limit and catalog.records("year_min") else [])
        for word in words:  # If they set no limit they rank: "80s" may well be in a title.
            word.cues, word.values = {"sound": ""}, ()
    if limits:
        figure = Figure(words_of(text, spans[0][0][0]), tuple(limits.values()))
        plain = all(clause.is_clear for _, clause in spans)
        reading.findings.append(Finding(limits, plain=plain, leeway=1, figure=figure))


def _span(number: Token, clause: Clause) -> tuple[list[Token], int, int] | None:
    """The words of a year or a decade that starts at a number, and its first and last years."""
    if not number.has("number") or number.spent:
        return None
    before, after = clause.beside(number, -1), clause.beside(number, 1)
    first, last = round(number.values[0]), round(number.values[-1])
    is_plural = after.text.lower() in ("s", "'s") and _is_a_decade(number, clause)
    if last % 10 == 0 and (is_plural or after.has("decade") or number.has("decade")):
        century = 0 if last in YEARS else 1900 if last > 20 else 2000
        part = before.cues.get("dated") or clause.at(clause.index(number) + 2).cues.get("dated", "")
        start, end = _PARTS.get(part, (0, 9))
        words = [number] if number.has("decade") else [number, after]
        is_valid = last < 100 or last in YEARS
        return (words, century + first + start, century + last + end) if is_valid else None
    if (
        last in YEARS
        and (number.text.isdigit() or after.has("date"))
        and _is_a_year(number, clause)
    ):
        return [number, after] if after.has("date") else [number], last, last
    return None


def _is_a_decade(number: Token, clause: Clause) -> bool:
    """The "80s" are years, but "under 90s" is a length and "in their 60s" an age."""
    at, lead = (
        clause.index(number),
        clause.beside(number, -1, ("range", "number", "join", "seconds")),
    )
    if number.values[0] in YEARS or lead.has("dated", "article"):
        subject = clause.beside(number, -1, ("article", "dated", "is"))
        return not (subject.has("bpm") and subject is clause[0])  # "BPM in the 70s"
    is_measured = lead.has("bound", "item", "between", "topic", "scope", "label")
    is_measured |= clause.at(at - 2).has("number") or clause.at(at + 2).has(
        "bound_after", "scope", "scale"
    )
    return not is_measured and (not 0 < number.values[0] < 50 or clause.at(at + 2).has("style"))


def _is_a_year(number: Token, clause: Clause) -> bool:
    """2000 is a year after "from" or before 年的, but a sum after "under" and in "2000 a year"."""
    linked = ("number", "range", "join")  # "1990 to 2000" is judged as a whole.
    lead, after = (clause.beside(number, step, linked) for step in (-1, 1))
    near = [token for token in clause if lead.end <= token.start < (after.start or 1e9)]
    values = [value for token in near for value in token.values]
    noun = clause.beside(number, 1, (*linked, "date", "owner"))
    is_money = noun.has("currency", "times", "period", "scope") or lead.has("currency")
    is_money |= "money" in (lead.cues.get("topic"), noun.cues.get("topic"))
    if is_money or noun.describes or not all(value in YEARS for value in values):
        return False
    is_odd = any(value % 50 for value in values)
    is_of_music = noun.has("style", "music", "track", "dated", "dated_after") or len(values) > 1
    return lead.has("dated") or (is_odd + is_of_music + after.has("date") >= 2)

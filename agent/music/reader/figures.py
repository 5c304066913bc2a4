"""The limit that each quantity states."""

from dataclasses import replace

from agent.music.reader.quantities import Quantity
from agent.music.reader.reading import Figure, Finding, Limits, Reading
from agent.music.reader.roles import LONGEST_TRACK, infer_kind, is_aside
from agent.music.reader.tokens import Clause, spend, words_of
from catalog_data import Catalog

SLOWEST = 20
AROUND_BPM = 5
BARE_BPM = 2
AROUND_LENGTH = 0.15
SHORTEST_SESSION = 5 * 60


def read_figures(quantities: list[Quantity], text: str, catalog: Catalog, reading: Reading) -> None:
    budgets: list[tuple[Quantity, Finding]] = []
    for q in quantities:
        is_said = bool(q.kind) or q.like_a_tempo_range or len(q.clause) == len(q.tokens)
        # "Under 200" may be a tempo or a sum, but "under 95" and "under 900" are not in doubt.
        is_said |= "scope" in q.cues or (bool(q.bound) and q.values[-1] not in (100, 150, 200, 250))
        if not q.kind:
            infer_kind(q, quantities, reading.carried)
        figure = Figure(words_of(text, q.tokens), q.values)
        finding = None if is_aside(q) else _finding(q, reading.carried)
        if finding and q.cues.get("currency", "local") not in ("local", catalog.currency):
            reading.foreign_sum = figure.words
        elif finding and finding.is_valid:
            finding = replace(finding, figure=figure, plain=finding.plain and is_said)
            if "budget" in finding.limits:
                budgets.append((q, finding))
            else:
                reading.findings.append(finding)
        elif any(char.isdigit() for char in figure.words) or q.values[-1] > 9:
            reading.spare.append(figure)
        if q.kind != "other":
            spend(q.tokens)
    counts = [q.values[-1] for q in quantities if q.kind == "count" and q.after.has("style")]
    if len(counts) > 1 and (total := Finding({"count": round(sum(counts))})).is_valid:
        reading.findings = [f for f in reading.findings if "count" not in f.limits]
        reading.findings.append(total)  # "3 jazz and 2 blues"
    _one_budget(budgets, reading)
    reading.clash = _floor_above_cap(quantities, text)


def _finding(q: Quantity, in_force: Limits) -> Finding | None:
    # Unknown words some way off cannot unsettle a figure that has its unit.
    plain = Clause(token for token in q.clause if -3 <= q.distance(token) <= 3).is_clear
    match q.kind:
        case "tempo" if q.values[-1] >= SLOWEST:
            return _tempo(q, plain)
        case "money":
            return _money(q, in_force, plain)
        case "length":
            return _length(q, in_force, plain)
        case "count":
            return Finding({"count": round(q.values[-1])}, plain=plain and len(q.values) == 1)
    return None


def _tempo(q: Quantity, plain: bool) -> Finding:
    low, high = round(min(q.values)), round(max(q.values))
    if q.spread is not None:
        low, high = low - round(q.spread), high + round(q.spread)
    if low < high:
        return Finding({"bpm_min": low, "bpm_max": high}, plain=not q.first.negated)
    bound = q.bound or ("min" if q.before.text.lower() == "from" else "")
    if bound in ("min", "max"):
        return Finding({f"bpm_{bound}": low}, plain=plain, leeway=1)
    reach = {"around": AROUND_BPM, "exact": 0}.get(bound, BARE_BPM)
    limits = {"bpm_min": max(low - reach, 0), "bpm_max": low + reach}
    # An unknown word in the clause of a lone tempo may well be its bound.
    plain = bool(bound) or (plain and q.clause.is_read)
    rivals = () if bound or plain else ({"bpm_min": low}, {"bpm_max": low})
    return Finding(limits, plain=plain, rivals=rivals, leeway=AROUND_BPM)


def _money(q: Quantity, in_force: Limits, plain: bool) -> Finding | None:
    if q.cues.get("bound") == "min":  # No filter puts a floor under a price.
        return None
    # What stands before "1,600 yuan a year" only says who pays it.
    rest = Clause(token for token in q.clause if q.distance(token) < 0)
    plain |= ("period" in q.cues or q.clause.has("budget")) and rest.is_clear
    is_each = (q.cues.get("scope") or _implied_scope(q, in_force)) == "each"
    return Finding({"max_price" if is_each else "budget": q.yearly}, plain=plain)


def _implied_scope(q: Quantity, in_force: Limits) -> str:
    """Both "tracks under 300" and "none over 300" cap each track, unlike "5 tracks under 900"."""
    if q.clause.has("budget"):
        return "total"
    if q.bound_word and q.bound_word.start < q.first.start:
        before = q.clause.before(q.bound_word)
        subject = q.clause.beside(q.bound_word, -1, ("topic", "filler", "not"))
        refuses_any = before.has("not") and any(t.text == "anything" for t in before)
        if before.has("item") or refuses_any or (subject.has("track") and not before.has("number")):
            return "each"
    only_cap = "max_price" in in_force and "budget" not in in_force
    return "each" if q.first.has("rejected") or only_cap else "total"


def _length(q: Quantity, in_force: Limits, plain: bool) -> Finding | None:
    low, high = min(q.values), max(q.values)
    clause, scope = q.clause, q.cues.get("scope")
    noun = clause.beside(q.last, 1, ("owner", "topic", "filler", "style", "mood", "instrument"))
    is_bare = not scope and not q.bound and low == high
    is_list = scope == "total" or (is_bare and noun.has("list") and not noun.has("topic"))
    is_session = clause.has("session") and is_bare and high >= SHORTEST_SESSION
    if is_list or is_session or (scope != "each" and high >= LONGEST_TRACK):
        is_list |= clause.has("list", "session") or "total_minutes" in in_force
        is_elsewhere = clause.has("footage") or clause.before(q.first).has("setting")
        if not is_list and is_elsewhere and not clause.has("want", "music", "style"):
            return None  # "My video is 20 minutes long."
        whole = {"total_minutes": round((low + high) / 120, 2)}
        return Finding(whole, plain=(plain or is_list) and low == high)
    if is_bare and (noun.describes or q.first.incidental or clause.before(q.first).has("setting")):
        return None  # "A 30-second ad" can be cut from any track.
    if q.bound in ("min", "max") and low == high:
        return Finding({f"{q.bound}_seconds": round(low)}, plain=plain, leeway=1)
    reach = q.spread or (low * AROUND_LENGTH if low == high else 0)
    limits = {"min_seconds": round(low - reach), "max_seconds": round(high + reach)}
    return Finding(limits, plain=plain, leeway=reach, assumed=bool(reach))


def _one_budget(sums: list[tuple[Quantity, Finding]], reading: Reading) -> None:
    """Of two sums for the whole list the later stands, unless only the earlier was understood."""
    if len(sums) < 2:
        reading.findings += [finding for _, finding in sums]
        return
    _, kept = max(reversed(sums), key=lambda pair: pair[0].clause.is_read)
    reading.findings.append(replace(kept, plain=False))
    reading.spare += [f.figure for _, f in sums if f is not kept and f.figure]


def _floor_above_cap(quantities: list[Quantity], text: str) -> tuple[str, str] | None:
    """No filter puts a floor under a price, but one above the cap is still a contradiction."""
    sums = [q for q in quantities if q.kind == "money" and not is_aside(q)]
    for floor in (q for q in sums if q.cues.get("bound") == "min"):
        for cap in (q for q in sums if q is not floor and q.bound != "min"):
            is_apart = cap.cues.get("scope") == "each" and floor.cues.get("scope") != "each"
            if cap.values[-1] < floor.values[0] and not is_apart:
                return words_of(text, floor.clause), words_of(text, cap.clause)
    return None

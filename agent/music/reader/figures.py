"""The limit that each quantity states. All arithmetic is here."""

from dataclasses import replace
from itertools import permutations

from agent.music.reader.attachment import quantities_of
from agent.music.reader.quantities import TEMPOS, Quantity
from agent.music.reader.reading import Figure, Finding, Limits, Reading
from agent.music.reader.roles import LONGEST_TRACK, infer_kind, is_aside
from agent.music.reader.tokens import Clause

AROUND_BPM = 5
BARE_BPM = 2
AROUND_LENGTH = 0.15


def read_figures(clauses: list[Clause], text: str, currency: str, reading: Reading) -> None:
    quantities = quantities_of(clauses)
    nudges = [t.cues["nudge"] for clause in clauses for t in clause if t.has("nudge")]
    budgets: list[tuple[Quantity, Finding]] = []
    for q in quantities:
        is_said = bool(q.kind)
        if not is_said:
            infer_kind(q, quantities, nudges, reading.carried)
        figure = Figure(text[q.first.start : q.last.end], q.values)
        finding = None if is_aside(q) else _finding(q, reading.carried, clauses)
        if q.kind == "era":
            reading.wishes.append(figure.words)
        elif finding and q.cues.get("currency", "local") not in ("local", currency):
            reading.foreign_sum = figure.words
        elif finding and finding.is_valid:
            finding = replace(finding, figure=figure, plain=finding.plain and is_said)
            if "budget" in finding.limits:
                budgets.append((q, finding))
            else:
                reading.findings.append(finding)
        elif any(char.isdigit() for char in figure.words) or q.values[-1] > 9:
            reading.spare.append(figure)
    counts = [q.values[-1] for q in quantities if q.kind == "count" and q.after.has("style")]
    if len(counts) > 1 and (total := Finding({"count": round(sum(counts))})).is_valid:
        reading.findings.append(total)  # "3 jazz and 2 blues"
    _one_budget(budgets, reading)
    reading.clash = _floor_above_cap(quantities)


def _finding(q: Quantity, in_force: Limits, clauses: list[Clause]) -> Finding | None:
    match q.kind:
        case "tempo":
            return _tempo(q, in_force)
        case "money":
            return _money(q, in_force)
        case "length":
            return _length(q, in_force, any(clause.has("list") for clause in clauses))
        case "count":
            is_one = len(q.values) == 1
            return Finding({"count": round(q.values[-1])}, plain=is_one and q.clause.is_read)
    return None


def _direction(q: Quantity) -> int:
    """1 for "500 more", -1 for "10 BPM slower", and 0 if the figure is the limit itself."""
    before = q.clause.beside(q.first, -1, ("filler",))
    if len(q.values) > 1 or q.bound or q.before.has("target") or before.has("target"):
        return 0
    # "Faster, 140" names a tempo, and "faster by 10" a step.
    is_a_step = q.kind == "money" or q.values[0] < TEMPOS.start
    for word in [before, q.after, *(q.clause if before.text.lower() == "by" else [])]:
        nudge = word.cues.get("nudge") if is_a_step else None
        if word.has("raise") or nudge in ("faster", "longer"):
            return 1
        is_by = word is q.after or word.is_chinese or q.kind != "money"
        if word.has("lower") or (nudge and is_by):
            return -1
    return 0


def _tempo(q: Quantity, in_force: Limits) -> Finding:
    low, high = round(min(q.values)), round(max(q.values))
    moved = [name for name in ("bpm_min", "bpm_max") if name in in_force]
    if moved and (direction := _direction(q)):
        return Finding({name: in_force[name] + direction * low for name in moved})
    if q.spread is not None:
        low, high = low - round(q.spread), high + round(q.spread)
    if low < high:
        return Finding({"bpm_min": low, "bpm_max": high}, plain=not q.first.negated)
    bound = q.bound or ("min" if q.before.text.lower() == "from" else "")
    if bound in ("min", "max"):
        return Finding({f"bpm_{bound}": low}, plain=q.clause.is_read, leeway=1)
    reach = {"around": AROUND_BPM, "exact": 0}.get(bound, BARE_BPM)
    limits = {"bpm_min": max(low - reach, 0), "bpm_max": low + reach}
    # An unknown word next to a lone tempo may well be its bound. The model reads only English.
    is_odd = not bound and any(word.unread for word in q.clause if abs(q.distance(word)) <= 3)
    is_english = not any(word.is_chinese for word in q.clause)
    rivals = ({"bpm_min": low}, {"bpm_max": low}) if is_odd and is_english else ()
    return Finding(limits, plain=q.clause.is_read, rivals=rivals, leeway=AROUND_BPM)


def _money(q: Quantity, in_force: Limits) -> Finding | None:
    amount = round(q.values[-1] * float(q.cues.get("period", 1)), 2)
    scope = q.cues.get("scope") or _implied_scope(q, in_force)
    name = "max_price" if scope == "each" else "budget"
    if name in in_force and (direction := _direction(q)):
        return Finding({name: max(in_force[name] + direction * amount, 0)})
    if q.cues.get("bound") == "min":  # No filter puts a floor under a price.
        return None
    has_scope = "scope" in q.cues or q.clause.has("budget")
    # Unknown words some way off cannot unsettle a sum that has both its currency and its scope.
    near = Clause(token for token in q.clause if -4 <= q.distance(token) <= 2)
    is_stark = has_scope and "currency" in q.cues and near.is_read
    is_clear = (has_scope or "period" in q.cues) and q.clause.is_read
    return Finding({name: amount}, plain=is_clear or is_stark)


def _implied_scope(q: Quantity, in_force: Limits) -> str:
    """Both "tracks under 300" and "none over 300" cap each track, unlike "5 tracks under 900"."""
    if q.clause.has("budget"):
        return "total"
    if q.bound_word and q.bound_word.start < q.first.start:
        before = q.clause.before(q.bound_word)
        subject = q.clause.beside(q.bound_word, -1, ("topic", "filler", "not"))
        refuses_any = before.has("not") and before[-1].text == "anything"
        if before.has("item") or refuses_any or (subject.has("track") and not before.has("number")):
            return "each"
    only_cap = "max_price" in in_force and "budget" not in in_force
    return "each" if q.first.has("rejected") or only_cap else "total"


def _length(q: Quantity, in_force: Limits, wants_a_list: bool) -> Finding | None:
    low, high = min(q.values), max(q.values)
    clause, scope = q.clause, q.cues.get("scope")
    noun = clause.beside(q.last, 1, ("owner", "topic", "filler", "style", "mood"))
    whole = {"total_minutes": round((low + high) / 120, 2)}
    if scope == "total" or (scope != "each" and high >= LONGEST_TRACK):
        is_list = wants_a_list or noun.has("session", "music") or "total_minutes" in in_force
        is_elsewhere = clause.has("setting") and not clause.has("session", "want", "music")
        is_wanted = not is_elsewhere and (clause.is_read or clause.has("style", "want"))
        plain = clause.is_read and (scope == "total" or clause.has("list")) and low == high
        return Finding(whole, plain=plain) if scope or is_list or is_wanted else None
    if not scope and not q.bound and low == high:
        if noun.has("list") and not noun.has("topic"):
            return Finding(whole)
        is_of_the_use = noun.has("setting", "session") or noun.unread or q.first.incidental
        if is_of_the_use or clause.before(q.first).has("setting"):
            return None  # "A 30-second ad" can be cut from any track.
    if q.bound in ("min", "max") and low == high:
        limits = {f"{q.bound}_seconds": round(low)}
        return Finding(limits, plain=clause.is_read, leeway=1)
    reach = q.spread or (low * AROUND_LENGTH if low == high else 0)
    limits = {"min_seconds": round(low - reach), "max_seconds": round(high + reach)}
    return Finding(limits, plain=clause.is_read and not reach, assumed=bool(reach))


def _one_budget(sums: list[tuple[Quantity, Finding]], reading: Reading) -> None:
    """Of two sums for the whole list the later stands, unless only the earlier was understood."""
    if len(sums) < 2:
        reading.findings += [finding for _, finding in sums]
        return
    is_corrected = any(q.clause.has("keep", "want") for q, _ in sums)
    for (whole, total), (part, cap) in permutations(sums if len(sums) == 2 else [], 2):
        is_a_cap = whole.cues.get("scope") == "total" and part.bound and "scope" not in part.cues
        if is_a_cap and not is_corrected and cap.limits["budget"] < total.limits["budget"]:
            each = Finding({"max_price": cap.limits["budget"]}, figure=cap.figure)
            reading.findings += [total, each]  # "2000 in all, 300 max"
            return
    _, kept = max(reversed(sums), key=lambda pair: pair[0].clause.is_read)
    reading.findings.append(replace(kept, plain=False))
    reading.spare += [f.figure for _, f in sums if f is not kept and f.figure]


def _floor_above_cap(quantities: list[Quantity]) -> tuple[str, str] | None:
    """No filter puts a floor under a price, but one above the cap is still a contradiction."""
    sums = [q for q in quantities if q.kind == "money" and not is_aside(q)]
    for floor in (q for q in sums if q.cues.get("bound") == "min"):
        for cap in (q for q in sums if q is not floor and q.bound != "min"):
            is_apart = cap.cues.get("scope") == "each" and floor.cues.get("scope") != "each"
            if cap.values[-1] < floor.values[0] and not is_apart:
                return floor.clause.text, cap.clause.text
    return None

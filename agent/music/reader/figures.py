"""The limit that each quantity states. All arithmetic is here."""

from dataclasses import replace

from pydantic import ValidationError

from agent.music.reader.quantities import TEMPOS, YEARS, Quantity
from agent.music.reader.reading import Figure, Finding, Limits, Reading
from agent.music.reader.tokens import Clause
from catalog_data import Filters

AROUND_BPM = 5
BARE_BPM = 2
AROUND_LENGTH = 0.15
LONGEST_TRACK = 12 * 60
MOST_BARE_COUNT = 30
_MUSICAL = ("music", "track", "style", "list", "item")
NUDGED = {"faster": "tempo", "slower": "tempo", "cheaper": "money"}
NUDGED |= {"shorter": "length", "longer": "length"}


def read_figures(
    quantities: list[Quantity], clauses: list[Clause], text: str, currency: str, reading: Reading
) -> None:
    nudges = [t.cues["nudge"] for clause in clauses for t in clause if t.has("nudge")]
    budgets: list[tuple[Quantity, Finding]] = []
    for q in quantities:
        words = text[q.first.start : q.last.end]
        figure = Figure(words, q.values)
        if q.kind == "era":
            reading.wishes.append(words)
            continue
        is_said = bool(q.kind)
        q.kind = q.kind or _likely_kind(q, nudges, reading.carried, quantities)
        finding = None if _is_aside(q) else _finding(q, reading.carried, clauses)
        if (
            finding
            and q.kind == "money"
            and q.cues.get("currency") not in (None, "local", currency)
        ):
            reading.foreign_sum = words
        elif finding and _is_valid(finding.limits):
            plain = finding.plain and is_said
            reading.findings.append(replace(finding, figure=figure, plain=plain))
            budgets += [(q, reading.findings[-1])] if "budget" in finding.limits else []
        elif any(char.isdigit() for char in words) or q.values[-1] > 9:
            reading.spare.append(figure)
    counts = [q.values[-1] for q in quantities if q.kind == "count" and q.after.has("style")]
    if len(counts) > 1 and _is_valid(total := {"count": round(sum(counts))}):  # 3 jazz, 2 blues
        reading.findings.append(Finding(total))
    if len(budgets) > 1:
        _one_budget(budgets, reading)
    reading.clash = _floor_above_cap(quantities)


def _is_valid(limits: Limits) -> bool:
    try:
        Filters.model_validate(limits)
    except ValidationError:
        return False
    return True


def _is_aside(q: Quantity) -> bool:
    """A figure of the past, of the user's own business, or one that they take back."""
    if q.first.negated and not q.bound:
        return q.before.has("not") or q.first.has("rejected")
    if q.kind == "length" and q.values[-1] > 4 * 3600 and not q.clause.has("list", "want"):
        return True  # Opening hours.
    if q.kind == "money" and _is_the_price_of_something_else(q):
        return True
    asides = [token for token in q.clause if token.has("aside")]
    if not asides or q.kind == "count":
        return bool(asides) and (q.values[-1] <= 2 or not q.clause.has("want"))
    # "Last year 9000 this year 2500": the aside reaches only as far as the next cue of the present.
    present = [t for t in q.clause if t.has("period", "want") or t.text in ("budget", "预算")]
    return not any(
        asides[-1].start < t.start < q.first.start and not t.has("label") for t in present
    )


def _is_the_price_of_something_else(q: Quantity) -> bool:
    """ "A ¥58 lunch menu", "the camera cost 9000"."""
    before = Clause(q.clause[: q.clause.index(q.first)])
    if q.bound or "period" in q.cues or _names_the_budget(q):
        return False
    noun = q.clause.beside(q.last, 1, ("owner",))
    is_described = noun.has("setting") and (q.before.text.lower() == "a" or q.after.has("owner"))
    has_subject = not before.is_read or before.has("setting")
    return is_described or (q.clause.has("costs") and has_subject and not before.has(*_MUSICAL))


def _likely_kind(q: Quantity, nudges: list[str], in_force: Limits, others: list[Quantity]) -> str:
    """What a number with no unit and no topic is, by its size and its company."""
    value, clause = q.values[-1], q.clause
    is_range = len(q.values) == 2 and q.like_a_tempo
    # With nothing to tell what it is, a number must have its clause almost to itself.
    is_alone = clause.is_read and not clause.has("setting", "session", "measure")
    is_alone |= q.after.has("edge", "purpose", "filler") and q.before.has("style", "want", "target")
    earlier = others[: others.index(q)]
    if q.bound and value < LONGEST_TRACK / 60 and earlier and "seconds" in earlier[-1].cues:
        q.values = tuple(each * float(earlier[-1].cues["seconds"]) for each in q.values)
        return "length"  # "Over two minutes but under three."
    if q.before.has("everything") or not (is_range or is_alone or q.bound or value > TEMPOS.stop):
        return "other"
    if "scope" in q.cues:
        is_count = q.cues["scope"] == "total" and value <= MOST_BARE_COUNT and not q.bound
        return "count" if is_count else "money"
    for kind in map(NUDGED.get, nudges):
        if kind == "money" or (kind == "tempo" and value < 300):
            return kind
    if q.like_a_tempo:
        has_tempo = any(other.kind == "tempo" and other.bound in ("", q.bound) for other in others)
        only_money = "max_price" in in_force and not {"bpm_min", "bpm_max"} & in_force.keys()
        return "money" if (has_tempo or only_money) and not is_range else "tempo"
    if value > TEMPOS.stop:
        is_year = value in YEARS and value % 100
        is_round = value % 50 == 0 and q.after.has("edge", "purpose") and not q.first.incidental
        is_round = is_round and (bool(in_force) or not q.before.unread)
        is_sum = is_alone or (is_round and q.last.text != "K")  # 4K is a picture's size.
        return "money" if q.bound or (is_sum and not is_year) else "other"
    follows_length = any(other.kind == "length" and other.clause is clause for other in others)
    asked = clause.has("want", "more", "keep", "style", "mood") or len(clause) == 1
    is_pronoun = value == 1 and not q.before.has("want")
    is_label = q.after.text.lower() in ("a", "the", "my", "our") or q.first.text[0] == "0"
    return "count" if asked and not (is_pronoun or follows_length or is_label) else "other"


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


def _change(q: Quantity) -> float:
    """How much "500 more" or "10 BPM slower" adds to a limit; 0 if the figure is the limit itself."""
    before = q.clause.beside(q.first, -1, ("filler",))
    if len(q.values) > 1 or q.bound or q.before.has("target") or before.has("target"):
        return 0
    words = [before, q.after, *(q.clause if before.text.lower() == "by" else [])]
    for word in words:
        nudge = word.cues.get("nudge") if q.kind == "money" or q.values[0] < 40 else None
        if word.has("raise") or nudge in ("faster", "longer"):
            return q.values[0]
        if word.has("lower") or (
            nudge and (word is q.after or word.is_chinese or q.kind != "money")
        ):
            return -q.values[0]
    return 0


def _tempo(q: Quantity, in_force: Limits) -> Finding:
    low, high = round(min(q.values)), round(max(q.values))
    moved = [name for name in ("bpm_min", "bpm_max") if name in in_force]
    if moved and (change := round(_change(q))):
        return Finding({name: in_force[name] + change for name in moved})
    if q.spread is not None:
        low, high = low - round(q.spread), high + round(q.spread)
    if low < high:
        return Finding({"bpm_min": low, "bpm_max": high}, plain=not q.first.negated)
    sure = q.clause.is_read
    bound = q.bound or ("min" if q.before.text.lower() == "from" else "")
    if bound in ("min", "max"):
        return Finding({f"bpm_{bound}": low}, plain=sure, leeway=1)
    reach = {"around": AROUND_BPM, "exact": 0}.get(bound, BARE_BPM)
    limits = {"bpm_min": max(low - reach, 0), "bpm_max": low + reach}
    # An unknown word next to a lone tempo may well be its bound.
    odd = not bound and any(word.unread for word in q.clause if abs(q.distance(word)) <= 3)
    rivals = (
        ({"bpm_min": low}, {"bpm_max": low})
        if odd and not any(word.is_chinese for word in q.clause)
        else ()
    )
    return Finding(limits, plain=sure, rivals=rivals, leeway=AROUND_BPM)


def _money(q: Quantity, in_force: Limits) -> Finding | None:
    amount = q.values[-1] * float(q.cues.get("period", 1))
    scope = q.cues.get("scope") or _implied_scope(q, in_force)
    name = "max_price" if scope == "each" else "budget"
    if name in in_force and (change := _change(q)):
        return Finding({name: max(in_force[name] + change * amount / q.values[0], 0)})
    if q.cues.get("bound") == "min":  # No filter puts a floor under a price.
        return None
    is_clear = "scope" in q.cues or "period" in q.cues or _names_the_budget(q)
    return Finding({name: round(amount, 2)}, plain=is_clear and q.clause.is_read or _is_stark(q))


def _names_the_budget(q: Quantity) -> bool:
    return any(token.text.lower() in ("budget", "预算", "預算") for token in q.clause)


def _is_stark(q: Quantity) -> bool:
    """Unknown words cannot unsettle a sum that has both its currency and its scope."""
    near = [token for token in q.clause if -4 <= q.distance(token) <= 2]
    has_scope = "scope" in q.cues or _names_the_budget(q)
    return has_scope and "currency" in q.cues and not any(token.unread for token in near)


def _implied_scope(q: Quantity, in_force: Limits) -> str:
    """ "Tracks under 300" and "nothing over 300" cap each track; "5 tracks under 900" do not."""
    if _names_the_budget(q):
        return "total"
    if q.bound_word and q.bound_word.start < q.first.start:
        before = Clause(q.clause[: q.clause.index(q.bound_word)])
        subject = q.clause.beside(q.bound_word, -1, ("topic", "filler", "not"))
        refuses_any = before.has("not") and before.at(len(before) - 1).text == "anything"
        if before.has("item") or refuses_any or (subject.has("track") and not before.has("number")):
            return "each"
    only_cap = "max_price" in in_force and "budget" not in in_force
    return "each" if q.first.has("rejected") or only_cap else "total"


def _length(q: Quantity, in_force: Limits, wants_a_list: bool) -> Finding | None:
    low, high = min(q.values), max(q.values)
    clause, scope = q.clause, q.cues.get("scope")
    noun = clause.beside(q.last, 1, ("owner", "topic", "filler", "style", "mood"))
    is_list = wants_a_list or noun.has("session", "music") or "total_minutes" in in_force
    if scope == "total" or (scope != "each" and high >= LONGEST_TRACK):
        elsewhere = clause.has("setting") and not clause.has("session", "want", "music")
        if (
            scope != "total"
            and not is_list
            and (elsewhere or not (clause.is_read or clause.has("style", "want")))
        ):
            return None
        plain = clause.is_read and (scope == "total" or clause.has("list")) and low == high
        return Finding({"total_minutes": round((low + high) / 120, 2)}, plain=plain)
    if not scope and not q.bound and low == high:
        if noun.has("list") and not noun.has("topic"):
            return Finding({"total_minutes": round(high / 60, 2)})
        if noun.has("setting", "session") or noun.unread or q.first.incidental:
            return None  # "A 30-second ad" can be cut from any track.
        if any(token.has("setting") for token in clause[: clause.index(q.first)]):
            return None
    if q.bound in ("min", "max") and low == high:
        limits = {f"{q.bound}_seconds": round(low)}
        return Finding(limits, plain=clause.is_read, leeway=1)
    reach = q.spread or (low * AROUND_LENGTH if low == high else 0)
    limits = {"min_seconds": round(low - reach), "max_seconds": round(high + reach)}
    return Finding(limits, plain=clause.is_read and not reach, assumed=bool(reach))


def _one_budget(sums: list[tuple[Quantity, Finding]], reading: Reading) -> None:
    """Of two sums for the whole list the later stands, unless only the earlier was understood."""
    _, kept = max(reversed(sums), key=lambda pair: pair[0].clause.is_read)
    totals = [pair for pair in sums if pair[0].cues.get("scope") == "total"]
    for _, finding in sums:
        reading.findings.remove(finding)
    if (
        len(sums) == 2
        and len(totals) == 1
        and not any(q.clause.has("keep", "want") for q, _ in sums)
    ):
        (_, kept), (part, cap) = sorted(sums, key=lambda pair: pair not in totals)
        if part.bound and cap.limits["budget"] < kept.limits["budget"]:  # "2000 in all, 300 max"
            reading.findings += [
                kept,
                Finding({"max_price": cap.limits["budget"]}, figure=cap.figure),
            ]
            return
    reading.findings.append(replace(kept, plain=False))
    reading.spare += [f.figure for _, f in sums if f is not kept and f.figure]


def _floor_above_cap(quantities: list[Quantity]) -> tuple[str, str] | None:
    """No filter puts a floor under a price, but one above the cap is still a contradiction."""
    sums = [q for q in quantities if q.kind == "money" and not _is_aside(q)]
    for floor in (q for q in sums if q.cues.get("bound") == "min"):
        for cap in (q for q in sums if q is not floor and q.bound != "min"):
            is_apart = cap.cues.get("scope") == "each" and floor.cues.get("scope") != "each"
            if cap.values[-1] < floor.values[0] and not is_apart:
                return floor.clause.text, cap.clause.text
    return None

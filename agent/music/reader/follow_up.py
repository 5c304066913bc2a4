"""What a request does to the limits in force: it keeps, lifts, nudges or replaces them."""

from collections.abc import Sequence
from statistics import mean

from agent.music.reader.reading import Finding, Limits, Reading
from agent.music.reader.terms import PACES
from agent.music.reader.tokens import Clause, Token
from catalog_data import Catalog, Filters, Track

BPM_STEP = 15
CHEAPER = 0.75
LENGTH_STEP = 0.25
TOPICS = {
    "tempo": ("bpm_min", "bpm_max"),
    "money": ("budget", "max_price"),
    "length": ("min_seconds", "max_seconds", "total_minutes"),
    "count": ("count",),
    "style": ("styles",),
    "mood": ("moods",),
    "artist": ("artist",),
}


def read_changes(clauses: list[Clause], shown: Sequence[Track], reading: Reading) -> None:
    """Changes that come with no figure: "forget the budget", "cheaper", "fast", "double it"."""
    for clause in clauses:
        for at, token in enumerate(clause):
            stated = reading.stated
            lifted = dict.fromkeys(
                set(_lifted(token, clause, reading.carried)) & reading.carried.keys() - stated
            )
            limits = lifted or _nudged(token, clause, reading.carried, shown)
            limits = limits or ({} if stated else _restated(token, clause, reading.carried))
            topics = [names for names in TOPICS.values() if limits.keys() & set(names)]
            if limits and (lifted or not stated & set(topics[0])) and Finding(limits).is_valid:
                reading.findings.append(Finding(limits, assumed=not lifted))
            elif token.cues.get("nudge") == "cheaper" and not stated & set(TOPICS["money"]):
                reading.wishes.append(token.text)
            qualifies = clause.at(at + 1).has("mood", "pace", "topic", "vocals", "style")
            reading.more |= token.has("more") and bool(shown) and not qualifies


def _lifted(token: Token, clause: Clause, in_force: Limits) -> tuple[str, ...]:
    topic = "tempo" if token.has("bpm") else token.cues.get("topic", "")
    if token.has("uncapped") and not clause.has("topic", "bpm", "scope"):
        return ("budget",)
    before = clause.beside(token, -1)
    denied = clause.has("not", "reject") and (clause.has("restriction") or len(clause) <= 4)
    if clause.has("number") and not clause.has("indifferent"):
        return ()  # "Drop the tempo to 90" sets a limit.
    if not (clause.has("indifferent", "remove") or before.has("any") or denied):
        return ()
    if clause.has("nudge", "keep") and not clause.has("indifferent"):
        return ()
    if token.cues.get("scope") == "each" and not topic:
        return () if any(t.cues.get("topic") == "length" for t in clause) else ("max_price",)
    ends = {t.cues.get("bound") for t in clause if t.text.lower() not in ("limit", "cap")}
    if topic in ("tempo", "length") and len(ends & {"min", "max"}) == 1:
        return (TOPICS[topic]["max" in ends],)
    if topic == "money" and any(each.cues.get("scope") == "each" for each in clause):
        return ("max_price",)
    is_total = token.has("budget") or (topic == "money" and clause.has("scope"))
    return ("budget",) if is_total and "budget" in in_force else TOPICS.get(topic, ())


def _restated(token: Token, clause: Clause, in_force: Limits) -> Limits:
    """After "that was per month" or "I meant per track", the sum in force was misread."""
    if "budget" not in in_force or not clause.is_read or clause.has("number", "chat", "question"):
        return {}
    if token.cues.get("scope") == "each" and not clause.has("want", "topic"):
        return {"budget": None, "max_price": in_force["budget"]}
    times = float(token.cues.get("period", 1))
    return {"budget": in_force["budget"] * times} if times > 1 else {}


def _nudged(token: Token, clause: Clause, in_force: Limits, shown: Sequence[Track]) -> Limits:
    if token.has("factor"):
        named = [TOPICS[t.cues["topic"]] for t in clause if t.has("topic")]
        named += [("budget", "max_price", "total_minutes", "count")]
        scaled = [name for name in named[0] if isinstance(in_force.get(name), int | float)]
        factor = float(token.cues["factor"])
        return {name: max(round(in_force[name] * factor), 1) for name in scaled[:1]}
    pace, nudge = token.cues.get("pace"), token.cues.get("nudge")
    if clause.has("indifferent") or (pace and _describes_the_use(token, clause)):
        return {}
    if pace:
        lifted = {name: None for name in TOPICS["tempo"] if name in in_force}
        return lifted | PACES.get(f"not {pace}" if token.negated else pace, {})
    if nudge in ("faster", "slower"):
        return _other_tempo(nudge == "faster", token.negated, in_force, shown)
    if nudge == "cheaper":
        return _cheaper(in_force, shown)
    lengths = [track.duration_s for track in shown if track.duration_s]
    if nudge and "total_minutes" in in_force:
        step = LENGTH_STEP if nudge == "longer" else -LENGTH_STEP
        return {"total_minutes": round(in_force["total_minutes"] * (1 + step), 1)}
    if nudge == "shorter" and lengths:
        return {"max_seconds": round(mean(lengths) * (1 - LENGTH_STEP))}
    return {"min_seconds": round(mean(lengths) * (1 + LENGTH_STEP))} if nudge and lengths else {}


def _describes_the_use(pace: Token, clause: Clause) -> bool:
    """No tempo is asked for in "a quick demo" or "fast food"."""
    after = clause.beside(pace, 1)
    return not after.has("topic", "style", "music", "track") and (
        pace.incidental or (after.unread and not clause.has("topic"))
    )


def _other_tempo(faster: bool, mildly: bool, in_force: Limits, shown: Sequence[Track]) -> Limits:
    step = BPM_STEP if faster else -BPM_STEP
    near, far = ("bpm_min", "bpm_max") if faster else ("bpm_max", "bpm_min")
    moved = {name: max(in_force[name] + step, 0) for name in (near, far) if name in in_force}
    if near in moved:
        return moved
    if tempos := [track.bpm for track in shown if track.bpm]:
        return moved | {near: max(round(mean(tempos)) + step // 3, 0)}
    paces = ("not slow", "not fast") if mildly else ("fast", "slow")
    return moved or PACES[paces[not faster]]


def _cheaper(in_force: Limits, shown: Sequence[Track]) -> Limits:
    prices = [track.price for track in shown if track.price]
    if "max_price" in in_force and "budget" not in in_force:
        return {"max_price": round(min(in_force["max_price"], max(prices or [1e12])) * CHEAPER)}
    # Below what the list costs, or a roomy budget would give the same list again.
    sums = [sum(prices)] if prices else []
    sums += [in_force["budget"]] if "budget" in in_force else []
    return {"budget": round(min(sums) * CHEAPER)} if sums else {}


def drop_what_is_replaced(clauses: list[Clause], catalog: Catalog, reading: Reading) -> None:
    """Take out of the limits in force those that the request has left behind."""
    new = {k: v for f in reading.findings for k, v in f.limits.items() if v is not None}
    carried = reading.carried
    follows = any(clause.has("keep", "also", "nudge", "more") for clause in clauses)
    is_whole = "styles" in new and all(new.keys() & set(TOPICS[t]) for t in ("tempo", "money"))
    if "title" in new or (is_whole and not follows):
        carried.clear()
    if "title" in new and any(c.has("question") or c[0].text.lower() == "is" for c in clauses):
        # "Is it instrumental?" asks about the track, and sets no limit.
        reading.findings = [f for f in reading.findings if f.limits.keys() & {"title", "artist"}]
    if new or reading.more:
        carried.pop("title", None)
    if "styles" in new and not catalog.artists_like(carried.get("artist", "")):
        carried.pop("artist", None)
    if "artist" in new and not any(map(catalog.find_styles, carried.get("styles", []))):
        carried.pop("styles", None)
    if "total_minutes" in new or "count" in new:
        carried.pop("count" if "total_minutes" in new else "total_minutes", None)
    for pair in Filters.model_validate(reading.likeliest()).conflicts():
        for name in pair:
            if name not in new:
                carried.pop(name, None)

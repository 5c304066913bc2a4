"""What a request does to the limits in force: it keeps, lifts, moves or replaces them."""

from collections.abc import Iterator, Sequence
from statistics import mean
from typing import NamedTuple

from agent.music.reader.quantities import SCALES, TEMPOS, Quantity
from agent.music.reader.reading import Finding, Limits, Reading
from agent.music.reader.tokens import NOTHING, Clause, Token, spend
from catalog_data import Catalog, Filters, Track

BPM_STEP = 15
SHARE_STEP = 0.25
"""How far a sum, a length or a count moves when no amount is given."""
PACES: dict[tuple[str, bool], Limits] = {
    ("faster", False): {"bpm_min": 120},
    ("slower", False): {"bpm_max": 90},
    ("medium", False): {"bpm_min": 90, "bpm_max": 120},
    ("faster", True): {"bpm_max": 120},
    ("slower", True): {"bpm_min": 90},
}
"""The tempo for a word such as "fast", and for its denial."""
PACE_LEEWAY = 40
TOPICS = {
    "tempo": ("bpm_min", "bpm_max"),
    "money": ("budget", "max_price"),
    "length": ("min_seconds", "max_seconds", "total_minutes"),
    "count": ("count",),
    "style": ("styles",),
    "mood": ("moods",),
    "instrument": ("instruments", "exclude_instruments"),
    "artist": ("artist", "exclude_artists"),
    "album": ("album",),
    "era": ("year_min", "year_max"),
}
_MOVABLE = ("money", "length", "count", "tempo")


class Change(NamedTuple):
    """A limit, a direction and an amount: "lower the budget by 500", "not so fast", 翻倍."""

    clause: Clause
    words: list[Token]
    topic: str
    direction: int
    amount: Quantity | None = None
    factor: float | None = None


def changes_in(clauses: list[Clause], quantities: list[Quantity]) -> Iterator[Change]:
    for clause in clauses:
        turns = {word: turn for word in clause if (turn := _turn(word, clause))[1]}
        steps = [q for q in quantities if q.clause is clause and len(q.values) == 1]
        for word, (topic, direction) in turns.items():
            topic = topic or _topic(clause, word)
            amount = next((q for q in steps if _is_a_step(q, word, topic)), None)
            factor = next((t for t in clause if t.has("factor")), None)
            words = [word, *(amount.tokens if amount else [factor] if factor else [])]
            if amount:
                topic = amount.kind if amount.kind in _MOVABLE else topic
                yield Change(clause, words, topic, direction, amount)
            elif factor:
                times = float(factor.cues["factor"])
                if times < 1 and not (factor.has("target") or _lead(factor, clause).has("target")):
                    times = 1 + direction * times  # "Up by a third", and so "cut by half"
                elif times > 1:
                    times **= direction
                yield Change(clause, words, topic, direction, factor=times)
            elif topic and (word.has("nudge", "scale") or not clause.has("number")):
                yield Change(clause, words, topic, direction)
        for word in clause if not turns and not clause.has("style", "instrumental") else []:
            if word.has("factor") and (_topic(clause, word) or clause.is_read):
                times = float(word.cues["factor"])
                yield Change(clause, [word], _topic(clause, word), 1, factor=times)


def _turn(word: Token, clause: Clause) -> tuple[str, int]:
    """What a word is about, if it says, and which way it points; 0 if it points nowhere."""
    before, after = _lead(word, clause), clause.beside(word, 1)
    is_denied = word.negated or before.has("not")
    if word.has("nudge"):  # "No faster" asks for no change, but "not too fast" for slower.
        return ("", 0) if is_denied and not word.has("reject") else SCALES[word.cues["nudge"]]
    if word.cues.get("scale") in SCALES and not word.incidental and not after.describes:
        topic, direction = SCALES[word.cues["scale"]]
        nearest = clause.beside(word, -1)
        if before.has("scarcely") or (is_denied and after.has("weary")):  # "Not fast enough"
            return topic, direction
        is_a_complaint = nearest.has("somewhat") and (word.is_chinese or clause.has("is"))
        is_a_complaint |= nearest.has("is") and clause[0].has("everything")  # "These feel slow"
        if is_denied or is_a_complaint or nearest.has("excess", "lower"):
            return topic, -direction
        has_amount = after.has("degree", "number", "span", "factor", "counter")  # 快一点, 长十分钟
        return topic, direction * (nearest.has("raise") or (word.is_chinese and has_amount))
    is_compared = word.cues.get("bound") in ("above", "below") and before.has("number", "currency")
    if is_compared and not clause.beside(word, 1, ("currency",)).values:  # "500 less than I said"
        return "", 1 if word.cues["bound"] == "above" else -1
    modifies = after.has("scale", "style", "mood", "instrument", "vocals") or after.describes
    is_lift = word.has("remove") and not clause.has("degree", "number", "span", "factor")
    return "", 0 if is_denied or modifies or is_lift else word.has("raise") - word.has("lower")


def _lead(token: Token, clause: Clause) -> Token:
    """The word before, past any "a bit", "about" and "that"."""
    for word in reversed(clause.before(token)):
        is_slight = word.has("filler", "degree", "article", "want", "counter")
        is_telling = word.has("target", "step", "not", "raise", "lower", "nudge", "scarcely")
        if (is_telling or not is_slight) and word.cues.get("bound") != "around":
            return word
    return NOTHING


def _topic(clause: Clause, word: Token) -> str:
    """Which kind of limit a clause names, nearest to a word first."""
    for token in sorted(clause, key=lambda token: abs(token.start - word.start)):
        scale = SCALES.get(token.cues.get("scale", ""), ("", 0))[0]
        if topic := "tempo" if token.has("bpm") else token.cues.get("topic", scale):
            return topic
    return "count" if clause.has("track") and word.has("lower", "factor") else ""


def _is_a_step(q: Quantity, word: Token, topic: str) -> bool:
    """The figure is a step in "faster by 50" and "10 more", but a limit in "faster, to 140"."""
    lead = _lead(q.first, q.clause)
    if lead.has("step"):
        return True
    if lead.has("target") or (q.bound not in ("", "around") and word is not q.bound_word):
        return False
    if (q.kind or topic) == "tempo" and q.values[0] >= TEMPOS.start:
        return False
    if word.has("nudge") and word is lead and not word.is_chinese:  # "Cheaper 800"
        return False
    is_paging = word.has("more") and q.kind in ("", "count") and q.clause.has("shows")
    return word in (lead, q.after, *q.tokens) and not (is_paging and q.values[0] < TEMPOS.start)


def read_change(change: Change, shown: Sequence[Track], reading: Reading) -> None:
    """Move the limits that a change is about. With none in force, the list shown is the start."""
    clause, _, topic, direction, amount, factor = change
    in_force = reading.carried
    if not topic and amount:
        size = amount.values[0]
        is_count = size < 10 and not amount.bound
        topic = "count" if is_count else "tempo" if size < TEMPOS.start else "money"
    topic = topic or next((t for t in _MOVABLE if in_force.keys() & set(TOPICS[t])), "")
    if topic not in _MOVABLE or reading.stated & set(TOPICS[topic]) or clause.has("indifferent"):
        return
    present = _present(topic, change, in_force, shown)
    step = direction * (amount.yearly if amount else BPM_STEP * (topic == "tempo" and not factor))
    times = factor or (1 if step else 1 + direction * SHARE_STEP)
    limits, leeway = {}, 0.0
    for name, value in present.items():
        moved = value * times + step / (60 if name == "total_minutes" else 1)
        limits[name] = max(round(moved), name in ("count", "total_minutes"))
        leeway = abs(limits[name] - value) - 1  # Any model that moves it the same way is right.
    is_exact = bool(amount or factor) and present.keys() <= in_force.keys()
    if not limits and topic == "tempo" and not (amount or factor):
        is_denial = any(word.negated for word in change.words) or clause.has("not")
        limits = PACES["faster" if (direction > 0) != is_denial else "slower", is_denial]
        leeway = PACE_LEEWAY
    is_sure = is_exact and bool(change.topic)
    finding = Finding(
        limits, clause.is_clear, leeway=0 if is_exact else leeway, assumed=not is_sure
    )
    if limits and finding.is_valid:
        reading.findings.append(finding)
        spend([*change.words, *(t for t in clause if t.has("topic", "raise", "lower", "nudge"))])


def _present(topic: str, change: Change, in_force: Limits, shown: Sequence[Track]) -> Limits:
    names = _named(topic, change.clause)
    held = {name: in_force[name] for name in names if name in in_force}
    if "total_minutes" in held:
        return {"total_minutes": held["total_minutes"]}
    if topic == "count":
        return held or ({"count": len(shown)} if shown else {})
    if topic == "money":
        name = next(iter(held), names[0])
        prices = [track.price or 0 for track in shown]
        spent = sum(prices) if name == "budget" else max(prices, default=0)
        # Below what the list costs, or a roomy budget would give the same list again.
        is_vague_cut = change.direction < 0 and not (change.amount or change.factor)
        sums = [held[name]] if held else []
        sums += [spent] if spent and (is_vague_cut or (not held and change.direction < 0)) else []
        return {name: min(sums)} if sums else {}
    values = [value for t in shown if (value := t.bpm if topic == "tempo" else t.duration_s)]
    if values and topic == "length" and change.amount and change.amount.yearly > mean(values):
        return {"total_minutes": sum(values) / 60}
    leading = TOPICS[topic][change.direction < 0]
    return ({leading: mean(values)} if values and leading in names else {}) | held


def _named(topic: str, clause: Clause) -> tuple[str, ...]:
    """The limits of a topic that a clause means: "the top tempo", "the price per track"."""
    names = TOPICS.get(topic, ())
    ends = {t.cues.get("bound") for t in clause if not t.has("restriction")} & {"min", "max"}
    scopes = {token.cues.get("scope") for token in clause}
    if topic in ("tempo", "length") and len(ends) == 1:
        return (names["max" in ends],)
    if topic in ("money", "length") and "each" in scopes:
        return tuple(name for name in names if name not in ("budget", "total_minutes"))
    return ("budget",) if topic == "money" and "total" in scopes else names


def read_lifts_and_paces(clauses: list[Clause], reading: Reading) -> None:
    """Changes with no amount: "forget the budget", "that was per month", "fast"."""
    in_force = reading.carried
    for clause in clauses:
        for token in clause:
            reading.no_budget |= token.has("no_budget") and "budget" not in reading.stated
            if token.spent:
                continue
            if names := _lifted(token, clause, in_force):
                limits = dict.fromkeys(set(names) & in_force.keys() - reading.stated)
                finding = Finding(limits, plain=clause.is_clear)
            elif token.has("pace") and _asks_for_a_pace(token, clause):
                limits = {name: None for name in TOPICS["tempo"] if name in in_force}
                limits |= PACES.get((token.cues["pace"], token.negated), {})
                is_stated = reading.stated & set(TOPICS["tempo"])
                limits = {} if is_stated else limits
                finding = Finding(limits, clause.is_clear, leeway=PACE_LEEWAY, assumed=True)
            elif not reading.findings and (limits := _restated(token, clause, in_force)):
                finding = Finding(limits, plain=True, assumed=True)
            else:
                continue
            token.spent = True
            reading.findings += [finding] if limits and finding.is_valid else []


def _lifted(token: Token, clause: Clause, in_force: Limits) -> tuple[str, ...]:
    topic = "tempo" if token.has("bpm") else token.cues.get("topic", "")
    if token.has("uncapped", "no_budget") and not clause.has("topic", "bpm", "scope"):
        return ("budget",)
    denied = clause.has("not", "reject") and (clause.has("restriction") or len(clause) <= 4)
    denied &= clause.is_read and not clause.has("raise", "lower", "scale")
    is_lifted = clause.has("remove") or clause.beside(token, -1).has("any") or denied
    # "Drop the tempo to 90" sets a limit.
    if not clause.has("indifferent") and (not is_lifted or clause.has("number", "nudge", "keep")):
        return ()
    if token.cues.get("scope") == "each" and not clause.has("topic"):
        return ("max_price",)
    is_total = token.has("budget") and "budget" in in_force and not clause.has("scope")
    return ("budget",) if is_total else _named(topic, clause)


def _restated(token: Token, clause: Clause, in_force: Limits) -> Limits:
    """After "that was per month" or "I meant per track", the sum in force was misread."""
    if "budget" not in in_force or not clause.is_read or clause.has("number", "chat", "question"):
        return {}
    if token.cues.get("scope") == "each" and not clause.has("want", "topic"):
        return {"budget": None, "max_price": in_force["budget"]}
    times = float(token.cues.get("period", 1))
    return {"budget": in_force["budget"] * times} if times > 1 else {}


def _asks_for_a_pace(pace: Token, clause: Clause) -> bool:
    """No tempo is asked for in "a quick demo" or "fast food"."""
    after = clause.beside(pace, 1)
    is_of_the_use = pace.incidental or (after.unread and not clause.has("topic"))
    is_of_music = after.has("topic", "style", "music", "track")
    return not clause.has("indifferent") and (is_of_music or not is_of_the_use)


def drop_what_is_replaced(words: Clause, catalog: Catalog, reading: Reading) -> None:
    """Take out of the limits in force those that the request has left behind."""
    new = {k: v for f in reading.findings for k, v in f.limits.items() if v is not None}
    carried = reading.carried
    is_whole = "styles" in new and all(new.keys() & set(TOPICS[t]) for t in ("tempo", "money"))
    if {"title", "album"} & new.keys() or (is_whole and not words.has("keep", "also", "nudge")):
        carried.clear()
    left = ["title"] if new or reading.more else []
    left += ["album"] if {"styles", "artist", "like"} & new.keys() else []
    left += ["count"] if "total_minutes" in new else ["total_minutes"] if "count" in new else []
    artist = carried.get("artist")
    if "styles" in new and isinstance(artist, str) and not catalog.artists_like(artist):
        left.append("artist")
    if new.keys() - {*TOPICS["tempo"], *TOPICS["money"]}:  # What found nothing is given up.
        left += [] if any(map(catalog.find_styles, carried.get("styles", []))) else ["styles"]
    left += [
        name for pair in Filters.model_validate(reading.likeliest()).conflicts() for name in pair
    ]
    for name in left:
        carried.pop(name, None)

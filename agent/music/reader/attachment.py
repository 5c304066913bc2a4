"""Gives each number the cues around it: its topic, period, scope and bound."""

from itertools import product

from agent.music.reader.quantities import SCALES, TEMPOS, UNITS, Quantity, gather
from agent.music.reader.tokens import Clause, Token

_TAKES = {"scope": ("", "money", "length"), "period": ("", "money"), "currency": ("", "money")}
_VAGUE = {"around", "exact"}
# In tokens: what it costs a cue to reach to its unusual side, or to a likely tempo range.
_WRONG_SIDE = 2.5
_WRONG_KIND = 5


def quantities_of(clauses: list[Clause]) -> list[Quantity]:
    found = [gather(clause) for clause in clauses]
    for at, (clause, quantities) in enumerate(zip(clauses, found, strict=True)):
        previous = found[at - 1] if at else []
        _attach(clause, quantities)
        if quantities and previous and clause[0].has("spread"):  # "180 BPM, give or take 10"
            previous[-1].spread = quantities.pop(0).values[0]
        elif not quantities and clause.is_read:
            _lend(clause, previous, found[at + 1] if at + 1 < len(found) else [])
    every = [quantity for quantities in found for quantity in quantities]
    for nudge, q in product((t for clause in clauses for t in clause if t.has("nudge")), every):
        q.cues["nudged"] = SCALES[nudge.cues["nudge"]][0]  # "Too expensive, make it 200."
    return every


def _attach(clause: Clause, quantities: list[Quantity]) -> None:
    """Give each cue to the nearest quantity that can take it and has none of its sort."""
    loose = [t for t in clause if all(q.distance(t) for q in quantities)]
    for cue in ("topic", "currency", "period", "scope"):
        pairs = [(t, q) for t in loose if _value(t, cue) for q in quantities]
        given = set[Token]()
        for token, q in sorted(pairs, key=lambda pair: _remoteness(pair[0], pair[1], cue)):
            if token not in given and _give(q, cue, _value(token, cue)):
                given.add(token)
    for token in loose:
        _attach_bound(token, clause, quantities)


def _value(token: Token, cue: str) -> str:
    value = "tempo" if cue == "topic" and token.has("bpm") else token.cues.get(cue, "")
    return "" if cue == "topic" and value not in UNITS.values() else value


def _remoteness(token: Token, q: Quantity, cue: str) -> float:
    # A topic, and any Chinese cue, stands before its number. "Per track" and /年 stand after.
    heads = cue == "scope" and token.text.lower().startswith(("each ", "every ", "any "))
    leads = cue == "topic" or heads or (token.is_chinese and token.text[0] not in "一/")
    distance = q.distance(token)
    unlikely = q.like_a_tempo_range and not q.kind and _value(token, cue) != "tempo"
    return abs(distance) + _WRONG_SIDE * ((distance > 0) != leads) + _WRONG_KIND * unlikely


def _give(q: Quantity, cue: str, value: str) -> bool:
    if cue in q.cues or q.kind not in _TAKES.get(cue, ("", value)):
        return False
    if cue == "topic" and not q.kind and value == "tempo" and max(q.values) > 2 * TEMPOS.stop:
        return False
    if cue == "topic" and not q.kind and q.first.text in ("one", "two", "一"):
        return False  # "One long take", 把价格改一改
    if (cue, value, q.kind) == ("period", "1", "") and 0 < q.values[-1] < 100:
        return False  # 今年 88 is an age.
    q.cues[cue] = value
    q.kind = q.kind or {"topic": value, "scope": ""}.get(cue, "money")
    return True


def _attach_bound(token: Token, clause: Clause, quantities: list[Quantity]) -> None:
    free = [q for q in quantities if "bound" not in q.cues]
    behind = [q for q in free if token.has("bound_after") and -4 <= q.distance(token) < 0]
    ahead = [q for q in free if token.has("bound") and 0 < q.distance(token) <= 5]
    if behind and not (ahead and _leans_forward(token, behind[-1], ahead[0])):
        behind[-1].cues["bound"], behind[-1].bound_word = token.cues["bound_after"], token
    elif ahead:
        q = ahead[0]
        others = [t.cues["bound"] for t in _between(token, q.first, clause) if t.has("bound")]
        others += [clause.beside(q.last, 1, ("period", "scope", "bpm")).cues.get("bound_after", "")]
        # The nearer word is the bound, unless it is the vaguer: "at most about 120", 大概 120 以内.
        is_outranked = set(others[:-1]) - _VAGUE or (token.cues["bound"] in _VAGUE and any(others))
        if not is_outranked:
            q.cues["bound"], q.bound_word = token.cues["bound"], token


def _between(first: Token, last: Token, clause: Clause) -> Clause:
    return Clause(clause[clause.index(first) + 1 : clause.index(last)])


def _leans_forward(token: Token, previous: Quantity, following: Quantity) -> bool:
    """Whether a word such as "max", which may stand on either side, is the next number's."""
    joined = _between(previous.last, token, previous.clause).has("join")
    joined |= token.text.lower().startswith(("and ", "or "))
    needs_none = len(previous.values) == 2 or previous.kind == "count"
    return following.distance(token) == 1 and (joined or needs_none)


def _lend(clause: Clause, previous: list[Quantity], following: list[Quantity]) -> None:
    """A clause of cues alone serves the number next to it: "Budget? About 800, per month"."""
    if clause.has("style", "indifferent", "remove", "keep"):
        return
    for token, cue in product(clause, ("topic", "period", "scope")):
        near = following if cue == "topic" else following + previous
        for q in sorted(near, key=lambda q: abs(q.first.start - token.start)):
            if not _value(token, cue) or _give(q, cue, _value(token, cue)):
                break

"""Numbers joined with their units, into ranges, and with the cues around them."""

from dataclasses import dataclass, field

from agent.music.reader.lexicon import Cues
from agent.music.reader.tokens import Clause, Token

TEMPOS = range(40, 251)
YEARS = range(1900, 2041)
_UNITS = {"bpm": "tempo", "currency": "money", "seconds": "length", "track": "count"}
_TAKES = {"scope": ("", "money", "length"), "period": ("", "money"), "currency": ("", "money")}
_DESCRIBES_TRACKS = ("style", "mood", "filler", "pace", "join", "wish", "artist", "more", "free")
_DESCRIBES_TRACKS += ("instrumental", "vocals", "clean", "keep", "nudge", "owner")
_LEADS_UP = ("filler", "bound", "target", "range", "between", "want", "not")
_OPPOSITE = {"above": "max", "below": "min"}
_SAME = {"above": "min", "below": "max"}


@dataclass(eq=False)
class Quantity:
    clause: Clause
    first: Token
    last: Token
    values: tuple[float, ...]
    kind: str = ""
    """"tempo", "money", "length", "count", "era" or "other"; empty if nothing says."""
    cues: Cues = field(default_factory=dict)
    spread: float | None = None
    bound_word: Token | None = None

    @property
    def before(self) -> Token:
        return self.clause.beside(self.first, -1)

    @property
    def after(self) -> Token:
        return self.clause.beside(self.last, 1)

    @property
    def bound(self) -> str:
        """ "min", "max", "around", "exact" or nothing, with any "no" taken into account."""
        said = self.cues.get("bound", "")
        denied = self.first.negated or (self.bound_word is not None and self.bound_word.negated)
        return (_OPPOSITE if denied else _SAME).get(said, said)

    @property
    def like_a_tempo(self) -> bool:
        return all(value in TEMPOS for value in self.values)

    def distance(self, token: Token) -> int:
        """Tokens between, counted from 1; negative if the token comes after."""
        at = self.clause.index(token)
        start, end = self.clause.index(self.first), self.clause.index(self.last)
        return start - at if at < start else min(end - at, 0)


def quantities_of(clauses: list[Clause]) -> list[Quantity]:
    found = [_gather(clause) for clause in clauses]
    for at, (clause, quantities) in enumerate(zip(clauses, found, strict=True)):
        _attach(clause, quantities)
        if at and quantities and found[at - 1] and clause[0].has("spread"):
            found[at - 1][-1].spread = quantities.pop(0).values[0]
        if (
            not quantities
            and clause.is_read
            and not clause.has("style", "indifferent", "remove", "keep")
        ):
            _lend(clause, [*found[at + 1 : at + 2], *found[max(at - 1, 0) : at]])
    return [quantity for quantities in found for quantity in quantities]


def _gather(clause: Clause) -> list[Quantity]:
    found: list[Quantity] = []
    for token in clause:
        if token.values and not (found and token.start < found[-1].last.end):
            quantity = _amount(clause, token)
            if not (found and _extend(found[-1], quantity)):
                found.append(quantity)
    for quantity in found:
        quantity.kind = _kind_by_neighbours(quantity)
    return [quantity for quantity in found if not _is_a_rate(quantity, found)]


def _amount(clause: Clause, number: Token) -> Quantity:
    """One number with its multiplier and unit: "¥1.5k", 一个半小时, "120+ BPM"."""
    q = Quantity(clause, number, number, number.values, "length" if number.has("span") else "")
    if q.before.has("currency") and not clause.beside(q.before, -1).has("number", "times"):
        q.first, q.kind, q.cues["currency"] = q.before, "money", q.before.cues["currency"]
        q.first.negated = number.negated
    if q.after.has("half"):
        whole = q.values[0] if number.has("span") else 1
        q.values, q.last = (q.values[0] + whole * float(q.after.cues["half"]),), q.after
    while q.after.has("times") or q.after.text.lower() in ("hundred", "thousand"):
        q.last = q.after
        times = float(q.last.cues.get("times") or q.last.values[0])
        q.values = tuple(value * times for value in q.values)
        if q.after.has("number") and q.after.start == q.last.end and not _is_per(q.after, clause):
            q.last = q.after  # 3千5, 1w2, 1万2千: a lone digit is the next place down.
            rest = q.last.values[0]
            q.values = (q.values[0] + (rest * times / 10 if rest < 10 else rest),)
            q.last = q.after if q.after.has("times") else q.last
            break
    if q.after.text.lower() == "ish":
        q.last, q.cues["bound"] = q.after, "around"
    unit = clause.beside(q.after, 1) if q.after.has("bound_after") else q.after
    unit = q.after if q.after.has("seconds") else unit
    kind = next((kind for cue, kind in _UNITS.items() if unit.has(cue)), "")
    if kind and q.kind in ("", kind) and not _heads_the_next(unit, q):
        if unit is not q.after:
            q.cues["bound"] = q.after.cues["bound_after"]
        q.kind, q.last = kind, unit
        q.cues |= {cue: unit.cues[cue] for cue in ("currency", "seconds") if unit.has(cue)}
        if unit.has("seconds") and not number.has("span"):
            half = float(q.after.cues.get("half", 0))
            q.last = q.after if half else unit
            q.values = tuple((v + half) * float(unit.cues["seconds"]) for v in q.values)
    return q


def _is_per(number: Token, clause: Clause) -> bool:
    return number.values == (1,) and clause.beside(number, 1).has("track")


def _heads_the_next(unit: Token, q: Quantity) -> bool:
    """In "budget 200 BPM 120-140" the unit is the next number's."""
    if not unit.has("bpm"):
        return False
    is_money = q.before.cues.get("topic") == "money" or q.before.has("period", "scope")
    return q.clause.beside(unit, 1).has("number") and (is_money or not q.like_a_tempo)


def _extend(q: Quantity, other: Quantity) -> bool:
    """Take the next amount into `q`, if the two are one range, one spread or one length."""
    link, gap = q.after, -q.distance(other.first)
    if len(q.values + other.values) > 2:
        return False
    low, high = q.values[0], other.values[0]
    agree = q.kind in ("", other.kind) or (not other.kind and q.kind != "count")
    unit = float(q.cues.get("seconds", 3600 if q.first.has("span") else 0))
    if gap == 1 and q.kind == "length" and agree and high < unit and not other.after.has("style"):
        q.values = (low + (high if other.kind else high * unit / 60),)  # 3分30, "1 hour 20 min"
    elif gap == 2 and link.has("spread") and agree:
        q.spread = high
    elif gap == 2 and agree and _links_a_range(q, other):
        if other.kind == "length" and not q.kind:
            low *= float(other.cues.get("seconds", 60))
        q.values = (low, high)
    else:
        return False
    q.last, q.kind, q.cues = other.last, q.kind or other.kind, q.cues | other.cues
    return True


def _links_a_range(q: Quantity, other: Quantity) -> bool:
    if q.after.has("range"):
        # "120 BPM, up to 500" with its comma left out is no range.
        return bool(other.kind) or q.kind != "tempo" or other.like_a_tempo
    opened = q.clause.beside(q.first, -1, ("bpm", "topic", "filler")).has("between")
    closed = other.after.has("between")
    near = not q.kind and other.kind in ("count", "tempo") and q.after.text.lower() in ("or", "或")
    return q.after.has("join") and (opened or closed or near)


def _kind_by_neighbours(q: Quantity) -> str:
    """A bare number counts tracks, or something else, if the words next to it say so."""
    clause, value, after = q.clause, q.values[-1], q.after
    lead = clause.beside(q.first, -1, _LEADS_UP)
    introduced = lead.has("topic", "bpm", "period", "scope") and not lead.has("list")
    suffixed = q.last.text.lower() == "s" or after.text == "'s"
    if suffixed and value in range(100, 200, 10) and q.before.text.lower().endswith("the"):
        q.values = (value, value + 9)
        return "tempo"
    if suffixed and value % 10 == 0 and not introduced and not q.before.has("bound", "item"):
        in_tens = value in YEARS or 50 <= value <= 90 or value == 0
        return "era" if in_tens and len(q.values) == 1 else q.kind
    if after.cues.get("wish") == "era":
        q.last = after
        return "era"
    if not q.kind and not introduced and "/" in (q.before.text, after.text) and value < 40:
        return "other"  # 24/7, 12/8
    if after.has("measure") and not q.kind and not (introduced and value >= 100):
        return "other"
    if q.before.has("label") and q.before.text != "of" and not (introduced or q.before.has("want")):
        return q.kind if q.kind in ("money", "tempo") else "other"
    if q.kind or (introduced and (value >= 30 or not after.has("setting"))):
        return q.kind
    noun = q.last
    while (noun := clause.beside(noun, 1)).has(*_DESCRIBES_TRACKS) or noun.unread:
        if noun.has("track", "music") or noun.is_chinese:
            break
    if noun.has("track") and not noun.is_chinese and value not in YEARS:
        return "count"
    if after.has("counter"):
        q.last = after
        return "count" if value > 1 and q.after.has("style", "mood", "music", "edge") else "other"
    is_date = after.text.lower().rstrip("s") in ("年", "月", "year", "month") and not q.like_a_tempo
    if is_date and (value < 100 or value in YEARS):
        return "other"
    is_noun = after.unread or (after.has("setting", "session") and not after.has("style"))
    return "other" if is_noun and not (len(q.values) == 2 and q.like_a_tempo) else ""


def _is_a_rate(q: Quantity, found: list[Quantity]) -> bool:
    """In 300 块一首 and 一分钟 120 拍 the "one" is "per": it is made a cue for the other number."""
    others = [other for other in found if other is not q]
    if (q.kind, q.values) == ("length", (60,)) and not q.before.has("bound"):
        if any(other.kind in ("", "tempo", "other") and other.like_a_tempo for other in others):
            q.last.cues["topic"] = "tempo"
            return True
    is_asked = q.before.has("want") or q.after.has("style", "mood")
    if (q.kind, q.values) == ("count", (1,)) and not is_asked:
        if any(other.kind in ("", "money", "length") for other in others):
            q.last.cues["scope"] = "each"
            return True
    return False


def _attach(clause: Clause, quantities: list[Quantity]) -> None:
    """Give each cue to the nearest quantity that can take it and has none of its sort."""
    loose = [t for t in clause if all(q.distance(t) for q in quantities)]
    for cue in ("topic", "currency", "period", "scope"):
        pairs = [(t, q) for t in loose if _value(t, cue) for q in quantities]
        given = set[Token]()
        for token, q in sorted(pairs, key=lambda pair: _remoteness(*pair, cue)):
            if token not in given and _give(q, cue, _value(token, cue)):
                given.add(token)
    for token in loose:
        _attach_bound(token, [q for q in quantities if "bound" not in q.cues])


def _value(token: Token, cue: str) -> str:
    value = "tempo" if cue == "topic" and token.has("bpm") else token.cues.get(cue, "")
    return "" if cue == "topic" and value not in _UNITS.values() else value


def _remoteness(token: Token, q: Quantity, cue: str) -> float:
    # A topic, and any Chinese cue, stands before its number. "Per track" and /年 stand after.
    heads = cue == "scope" and token.text.lower().startswith(("each ", "every ", "any "))
    leads = cue == "topic" or heads or (token.is_chinese and token.text[0] not in "一/")
    distance = q.distance(token)
    is_tempo = len(q.values) == 2 and q.like_a_tempo and not q.kind
    unlikely = is_tempo and _value(token, cue) != "tempo"
    return abs(distance) + 2.5 * ((distance > 0) != leads) + 5 * unlikely


def _give(q: Quantity, cue: str, value: str) -> bool:
    if cue in q.cues or q.kind not in _TAKES.get(cue, ("", value)):
        return False
    if cue == "topic" and not q.kind and value == "tempo" and max(q.values) > 2 * TEMPOS.stop:
        return False
    q.cues[cue] = value
    q.kind = q.kind or {"topic": value, "scope": ""}.get(cue, "money")
    return True


def _attach_bound(token: Token, quantities: list[Quantity]) -> None:
    behind = [q for q in quantities if token.has("bound_after") and -4 <= q.distance(token) < 0]
    ahead = [q for q in quantities if token.has("bound") and 0 < q.distance(token) <= 5]
    is_next = bool(ahead) and ahead[0].distance(token) == 1
    # In "120 BPM and under 500 yuan" the bound is the next number's.
    joins = token.text.lower().startswith(("and ", "or "))
    if behind and not (
        is_next and (joins or len(behind[-1].values) == 2 or behind[-1].kind == "count")
    ):
        behind[-1].cues["bound"], behind[-1].bound_word = token.cues["bound_after"], token
    elif ahead:
        q = ahead[0]
        # In "at most about 120" and 大概 120 以内 the firmer word is the bound.
        firmer = q.clause.beside(q.last, 1, ("period", "scope", "bpm")).cues.get("bound_after")
        if token.cues["bound"] in ("around", "exact") and (firmer or q.before is not token):
            if firmer or q.before.has("bound"):
                return
        q.cues["bound"], q.bound_word = token.cues["bound"], token


def _lend(clause: Clause, neighbours: list[list[Quantity]]) -> None:
    """A clause of cues alone serves the number next to it: "Budget? About 800, per month"."""
    for token in clause:
        for cue in ("topic", "period", "scope"):
            value = _value(token, cue)
            near = [q for quantities in neighbours for q in quantities if value]
            near.sort(key=lambda q: abs(q.first.start - token.start))
            any(_give(q, cue, value) for q in near if cue != "topic" or q.first.start > token.start)

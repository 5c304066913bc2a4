"""Numbers joined with their multipliers and units, and into ranges."""

from dataclasses import dataclass, field

from agent.music.reader.lexicon import Cues
from agent.music.reader.tokens import Clause, Token

TEMPOS = range(40, 251)
YEARS = range(1900, 2041)
UNITS = {"bpm": "tempo", "currency": "money", "seconds": "length", "track": "count"}
SCALES = {
    "faster": ("tempo", 1), "slower": ("tempo", -1), "dearer": ("money", 1),
    "cheaper": ("money", -1), "longer": ("length", 1), "shorter": ("length", -1),
}  # fmt: skip
"""What a comparative is about, and which way it goes."""
_DESCRIBES_TRACKS = (
    "style", "mood", "filler", "pace", "join", "wish", "artist", "more", "free", "instrumental",
    "vocals", "clean", "keep", "nudge", "owner", "instrument", "sound", "raise", "lower",
)  # fmt: skip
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
    """One of the `UNITS`' kinds or "other"; empty if nothing says."""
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
        """One of min, max, around and exact, or nothing, with any "no" taken into account."""
        said = self.cues.get("bound", "")
        denied = self.first.negated or (self.bound_word is not None and self.bound_word.negated)
        return (_OPPOSITE if denied else _SAME).get(said, said)

    @property
    def like_a_tempo(self) -> bool:
        return all(value in TEMPOS for value in self.values)

    @property
    def like_a_tempo_range(self) -> bool:
        return len(self.values) == 2 and self.like_a_tempo

    @property
    def is_introduced(self) -> bool:
        """Whether words such as "budget of about" lead up to it."""
        lead = self.clause.beside(self.first, -1, _LEADS_UP)
        return lead.has("topic", "bpm", "period", "scope") and not lead.has("list")

    @property
    def yearly(self) -> float:
        """Its upper value; for a sum paid more often than once a year, a year's worth."""
        return round(self.values[-1] * float(self.cues.get("period", 1)), 2)

    @property
    def tokens(self) -> list[Token]:
        return self.clause[self.clause.index(self.first) : self.clause.index(self.last) + 1]

    def distance(self, token: Token) -> int:
        """Tokens between, counted from 1; negative if the token comes after."""
        at = self.clause.index(token)
        start, end = self.clause.index(self.first), self.clause.index(self.last)
        return start - at if at < start else min(end - at, 0)


def gather(clause: Clause) -> list[Quantity]:
    found: list[Quantity] = []
    for token in clause:
        if token.values and not token.spent and not (found and token.start < found[-1].last.end):
            quantity = _amount(clause, token)
            if not (found and _extend(found[-1], quantity)):
                found.append(quantity)
    for quantity in found:
        quantity.kind = _kind_by_neighbours(quantity)
    return [quantity for quantity in found if not _becomes_a_rate(quantity, found)]


def _amount(clause: Clause, number: Token) -> Quantity:
    """One number with its multiplier and unit: "¥1.5k", 一个半小时, "120+ BPM"."""
    q = Quantity(clause, number, number, number.values, "length" if number.has("span") else "")
    is_taken = q.before.has("currency") and clause.beside(q.before, -1).has("number", "times")
    if q.before.has("currency") and (not is_taken or _is_a_prefix(q.before, clause)):
        q.first, q.kind, q.cues["currency"] = q.before, "money", q.before.cues["currency"]
        q.first.negated = number.negated
    if q.after.has("half"):
        whole = q.values[0] if number.has("span") else 1
        q.values, q.last = (q.values[0] + whole * float(q.after.cues["half"]),), q.after
    _take_multiplier(q)
    if q.after.text.lower() == "ish":
        q.last, q.cues["bound"] = q.after, "around"
    _take_unit(q)
    if q.last.text == "s" and q.like_a_tempo and q.before.has("article", "dated"):
        q.kind, q.values = "tempo", (q.values[0], q.values[0] + 9)  # "In the 130s"
    scale = clause.beside(q.last, 1, ("filler", "want")).cues.get("scale")
    if q.before.has("than") and scale:  # 比 140 快
        q.cues["bound"] = "above" if SCALES[scale][1] > 0 else "below"
    return q


def _take_multiplier(q: Quantity) -> None:
    if not q.after.has("times"):
        return
    q.last = q.after
    times = float(q.last.cues["times"])
    q.values = tuple(value * times for value in q.values)
    is_per = q.after.values == (1,) and q.clause.beside(q.after, 1).has("track")
    is_joined = q.after.start == q.last.end or (q.last.is_chinese and q.after is q.clause[-1])
    if q.after.has("number") and is_joined and not is_per:
        q.last = q.after  # 3千5, 1w2, 1万2千: a lone digit is the next place down.
        rest = q.last.values[0]
        q.values = (q.values[0] + (rest * times / 10 if rest < 10 else rest),)
        q.last = q.after if q.after.has("times") else q.last


def _take_unit(q: Quantity) -> None:
    is_bounded = q.after.has("bound_after") and not q.after.has("seconds")
    # A word may come between: "120+ BPM", "30 more minutes".
    unit = q.clause.beside(q.after, 1) if is_bounded or q.after.has("raise", "lower") else q.after
    kind = next((kind for cue, kind in UNITS.items() if unit.has(cue)), "")
    if not kind or q.kind not in ("", kind) or _heads_the_next(unit, q):
        return
    if is_bounded:
        q.cues["bound"] = q.after.cues["bound_after"]
    q.kind, q.last = kind, unit
    q.cues |= {cue: unit.cues[cue] for cue in ("currency", "seconds") if unit.has(cue)}
    if unit.has("seconds") and not q.first.has("span"):
        half = float(q.after.cues.get("half", 0))
        q.last = q.after if half else unit
        q.values = tuple((value + half) * float(unit.cues["seconds"]) for value in q.values)


def _is_a_prefix(sign: Token, clause: Clause) -> bool:
    """Whether it is written against the next number, and apart from the last: "130 ¥900"."""
    before, after = clause.beside(sign, -1), clause.beside(sign, 1)
    return before.end < sign.start and sign.end == after.start and after.has("number")


def _heads_the_next(unit: Token, q: Quantity) -> bool:
    """In "budget 200 BPM 120-140" the unit is the next number's."""
    if not unit.has("bpm"):
        return unit.has("currency") and _is_a_prefix(unit, q.clause)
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
    is_a_sum = gap == 2 and link.text == "and" and other.kind and not _links_a_range(q, other)
    is_the_rest = (gap == 1 or is_a_sum) and high < min(unit, low) and not other.after.has("style")
    if q.kind == "length" and agree and is_the_rest:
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
    value, before, after, introduced = q.values[-1], q.before, q.after, q.is_introduced
    if before.has("label") and before.text != "of" and not (introduced or before.has("want")):
        return q.kind if q.kind in ("money", "tempo") else "other"
    if q.kind:  # 最后一首 is a row, and no count.
        return "other" if (q.kind, value) == ("count", 1) and before.has("ordinal") else q.kind
    is_fraction = "/" in (before.text, after.text) and value < TEMPOS.start and not introduced
    if is_fraction or (after.has("measure") and not (introduced and value >= 100)):
        return "other"
    if after.has("counter"):
        q.last = after
        return "count" if value > 1 and q.after.has("style", "mood", "music", "edge") else "other"
    if introduced and (value >= 30 or not after.has("setting")):
        return ""
    if _counts_tracks(q):
        return "count"
    is_date = after.has("date") and not q.like_a_tempo and (value < 100 or value in YEARS)
    is_noun = after.unread or (after.has("setting", "session") and not after.has("style"))
    return "other" if is_date or (is_noun and not q.like_a_tempo_range) else ""


def _counts_tracks(q: Quantity) -> bool:
    """In English the noun may be some way off: "3 of your best slow jazz tracks"."""
    noun = q.after
    while (noun.has(*_DESCRIBES_TRACKS) or noun.unread) and not noun.has("track", "music"):
        noun = q.clause.beside(noun, 1)
    is_english = not noun.is_chinese and not q.after.is_chinese
    return noun.has("track") and is_english and q.values[-1] not in YEARS


def _becomes_a_rate(q: Quantity, found: list[Quantity]) -> bool:
    """In 300 块一首 and 一分钟 120 拍 the "one" is "per": it is made a cue for the other number."""
    others = [other for other in found if other is not q]
    beats = any(other.kind in ("", "tempo", "other") and other.like_a_tempo for other in others)
    if (q.kind, q.values) == ("length", (60,)) and beats and not q.before.has("bound"):
        q.last.cues["topic"] = "tempo"
        return True
    is_asked = q.before.has("want") or q.after.has("style", "mood")
    measures = any(other.kind in ("", "money", "length") for other in others)
    if (q.kind, q.values) == ("count", (1,)) and measures and not is_asked:
        q.last.cues["scope"] = "each"
        return True
    return False

"""What a number is, when no unit or topic says; and whether it is about the music at all."""

from agent.music.reader.quantities import TEMPOS, YEARS, Quantity
from agent.music.reader.reading import Limits

LONGEST_TRACK = 12 * 60
LONGEST_SESSION = 4 * 3600
MOST_BARE_COUNT = 30
_MUSICAL = ("music", "track", "style", "list", "item")


def is_aside(q: Quantity) -> bool:
    """A figure of the past, of the user's own business, or one that they take back."""
    if q.first.negated and not q.bound:
        return q.before.has("not") or q.first.has("rejected")
    if q.kind == "length" and q.values[-1] > LONGEST_SESSION and not q.clause.has("list", "want"):
        return True  # Opening hours.
    if ":" in q.first.text and q.after.has("session"):
        return True  # "The 10:30 class"
    if q.kind == "money" and _is_the_price_of_something_else(q):
        return True
    asides = [token for token in q.clause if token.has("aside")]
    if not asides or q.kind == "count":
        return bool(asides) and (q.values[-1] <= 2 or not q.clause.has("want"))
    # "Last year 9000 this year 2500": the aside reaches only as far as the next cue of the present.
    since = [token for token in q.clause.before(q.first) if token.start > asides[-1].start]
    return not any(t.has("period", "want", "budget") and not t.has("label") for t in since)


def _is_the_price_of_something_else(q: Quantity) -> bool:
    """Such as "a ¥58 lunch menu" or "the camera cost 9000"."""
    if q.bound or q.clause.has("budget"):
        return False
    if "period" in q.cues:  # "Members pay 99 a month."
        return q.before.has("pays") and q.clause.beside(q.before, -1).has("setting")
    before, noun = q.clause.before(q.first), q.clause.beside(q.last, 1, ("owner",))
    is_described = noun.has("setting") and (q.before.text.lower() == "a" or q.after.has("owner"))
    has_subject = not before.is_read or before.has("setting")
    return is_described or (q.clause.has("costs") and has_subject and not before.has(*_MUSICAL))


def infer_kind(q: Quantity, others: list[Quantity], in_force: Limits) -> None:
    earlier = others[: others.index(q)]
    if q.bound and q.values[-1] < LONGEST_TRACK / 60 and earlier and "seconds" in earlier[-1].cues:
        # "Over two minutes but under three."
        q.values = tuple(value * float(earlier[-1].cues["seconds"]) for value in q.values)
        q.kind = "length"
    else:
        q.kind = _by_size(q, others, in_force)


def _by_size(q: Quantity, others: list[Quantity], in_force: Limits) -> str:
    value = q.values[-1]
    stands_out = q.like_a_tempo_range or q.bound or value > TEMPOS.stop or _stands_alone(q)
    if q.before.has("everything") or not stands_out:
        return "other"
    if "scope" in q.cues:
        is_count = q.cues["scope"] == "total" and value <= MOST_BARE_COUNT and not q.bound
        return "count" if is_count else "money"
    if q.cues.get("nudged") == "money" or (q.cues.get("nudged") == "tempo" and q.like_a_tempo):
        return q.cues["nudged"]
    if q.like_a_tempo:
        has_tempo = any(other.kind == "tempo" and other.bound in ("", q.bound) for other in others)
        only_money = "max_price" in in_force and not {"bpm_min", "bpm_max"} & in_force.keys()
        if q.like_a_tempo_range or not (has_tempo or only_money):
            return "tempo"
        return "money" if q.bound or only_money or len(q.clause) == 1 else "other"
    if value > TEMPOS.stop:
        return "money" if _looks_like_a_sum(q, in_force) else "other"
    return "count" if _looks_like_a_count(q) else "other"


def _stands_alone(q: Quantity) -> bool:
    """With nothing to tell what it is, a number must have its clause almost to itself."""
    is_alone = q.clause.is_read and not q.clause.has("setting", "session", "measure")
    ends = q.after.has("edge", "purpose", "filler") and q.before.has("style", "want", "target")
    return (is_alone or ends or q.before.has("scope")) and q.before.text != "of"


def _looks_like_a_sum(q: Quantity, in_force: Limits) -> bool:
    value = q.values[-1]
    if value in YEARS and value % 100 and not q.bound:
        return False
    is_round = value % 50 == 0 and q.last.text != "K"  # 4K is a picture's size.
    ends = q.after.has("edge", "purpose") and not q.first.incidental
    is_unclaimed = bool(in_force) or not (q.before.unread or q.before.text == "of")
    return bool(q.bound) or _stands_alone(q) or (is_round and ends and is_unclaimed)


def _looks_like_a_count(q: Quantity) -> bool:
    lead = q.clause.beside(q.first, -1, ("filler", "bound", "target", "range"))
    is_asked = lead.has("want", "more", "keep", "style", "edge") or q.after.has("style", "mood")
    # Chinese counts with a measure word, so a bare numeral, unless 俩 or 仨, is something else.
    is_asked = is_asked and not (q.first.is_chinese and not q.first.cues.get("number"))
    is_asked = is_asked and (len(q.values) == 1 or not lead.has("edge"))  # "Open daily, 9 to 5"
    is_pronoun = q.values == (1,) and not (q.before.has("want") or q.after.has("style"))
    is_label = q.after.text.lower() in ("a", "the", "my", "our")  # The key 8A; "4 the party".
    return is_asked and not (is_pronoun or is_label)

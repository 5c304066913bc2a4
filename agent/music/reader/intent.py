"""Whether a message asks for a search, a reply or the shortlist."""

from collections.abc import Sequence
from typing import cast

from agent.music.reader.reading import Reading, ReplyKind
from agent.music.reader.tokens import Clause, Token
from catalog_data import Track
from catalog_data.glossary import fold

_MOST_TELLING_FIRST = ("off_topic", "about", "help", "terms", "thanks", "greeting")
_WHEN_NOTHING_IS_KNOWN: list[ReplyKind] = ["unclear", "off_topic", "help", "about"]


def read_intent(clauses: list[Clause], reading: Reading) -> None:
    words = Clause(token for clause in clauses for token in clause)
    said = {token.cues["chat"] for token in words if token.has("chat")}
    kinds = [cast(ReplyKind, kind) for kind in _MOST_TELLING_FIRST if kind in said]
    asks_back = bool(said - {"thanks", "greeting"})
    sure = [finding for finding in reading.findings if not finding.rivals or finding.limits.keys() - {"styles"}]
    is_specific = reading.foreign_sum or reading.clash
    is_specific = is_specific or any(f.figure or f.limits.keys() & {"title", "artist"} for f in sure)
    wants = words.has("want", "purpose", "purpose_after")
    of_music = words.has("music", "track", "wish") or (words.has("setting", "session") and wants)

    if is_specific or (reading.more and not asks_back):
        return
    if sure:
        # "What is house music?" names a style and asks for none.
        if asks_back and not any(c.has("want") and not c.has("chat") for c in clauses):
            reading.replies = kinds[:1]
            reading.may_search = words.has("want", "track", "purpose", "wish") or not said & {"terms"}
    elif words.has("reset") and not of_music:
        reading.replies, reading.may_search = ["start_over"], False
    elif asks_back or (kinds and not (of_music and wants)):
        reading.replies, reading.may_search = kinds[:1], False
    elif of_music:
        is_request = wants or not reading.unread or bool(reading.findings)
        reading.replies = [] if is_request else _WHEN_NOTHING_IS_KNOWN
    else:
        reading.replies, reading.may_search = _WHEN_NOTHING_IS_KNOWN, bool(reading.findings)


def rows_to_shortlist(clauses: list[Clause], shown: Sequence[Track]) -> list[int] | None:
    """The rows that "add the first two" or 收藏第 3 首 means; None if it is no such request."""
    words = Clause(token for clause in clauses for token in clause)
    rows = [row for token in words for row in _rows(token, words, shown)]
    points = words.has("ordinal") or any(token.text in ("第", "#") for token in words)
    adds = words.has("also", "raise") or any(t.text.lower() in ("keep", "take") for t in words)
    if words.has("style", "topic", "bpm", "currency", "seconds", "not", "remove"):
        return None
    if not words.has("shortlist") and not (adds and rows and (points or words.has("title"))):
        return None
    if not rows and (words.has("everything") or len(shown) == 1):
        rows = list(range(1, len(shown) + 1))
    elif not rows and (words.has("setting", "music", "mood") or not words.is_read):
        return None
    return list(dict.fromkeys(rows)) if all(1 <= row <= len(shown) for row in rows) else []


def _rows(token: Token, words: Clause, shown: Sequence[Track]) -> list[int]:
    before, after = words.beside(token, -1), words.beside(token, 1)
    if token.has("title"):
        titles = [fold(track.title) for track in shown]
        key = fold(token.cues["title"])
        return [titles.index(key) + 1 if key in titles else 0]
    if token.has("ordinal") or token.text.lower() == "top":
        place = int(token.cues.get("ordinal", 1))
        many = min(round(after.values[0]), len(shown) + 1) if after.has("number") else 1
        first = len(shown) - many + 1 if place < 0 else place
        return list(range(first, first + many))
    if token.has("number") and not before.has("ordinal") and before.text.lower() != "top":
        last = min(round(token.values[-1]), len(shown) + 1)
        opening = words.beside(before, -1) if before.has("range") else token
        if token.text.lower() != "one" or before.has("label", "track"):
            return list(range(min(round((opening.values or token.values)[0]), last), last + 1))
    return []

"""Whether a message asks for a search, a reply or the shortlist."""

from collections.abc import Sequence
from typing import cast

from agent.music.reader.reading import Reading, ReplyKind
from agent.music.reader.scope import FLAGS
from agent.music.reader.tokens import Clause, Token, joined
from catalog_data import Track
from catalog_data.glossary import fold

_MOST_TELLING_FIRST = ("off_topic", "about", "help", "terms", "thanks", "greeting")
_TERMS = {"styles", "moods", "instrumental", "clean"}
_WHEN_NOTHING_IS_KNOWN: list[ReplyKind] = ["unclear", "off_topic", "help", "about"]


def read_intent(clauses: list[Clause], reading: Reading) -> None:
    words = joined(clauses)
    said = {token.cues["chat"] for token in words if token.has("chat")}
    kinds = [cast(ReplyKind, kind) for kind in _MOST_TELLING_FIRST if kind in said]
    asks_back = bool(said - {"thanks", "greeting"})
    # A word that may be a style which the catalog lacks is no evidence of a search by itself.
    sure = [f for f in reading.findings if not f.rivals or "styles" not in f.limits]
    named = {name for finding in sure for name in finding.limits}
    wants = words.has("want", "purpose", "purpose_after")
    has_use = words.has("setting", "session") and words.has("purpose", "purpose_after")
    has_use = has_use and (words.has("want") or not kinds)
    of_music = words.has("music", "track") or has_use or (words.has("wish") and words.is_read)

    if reading.foreign_sum or reading.clash or (reading.more and not asks_back):
        return
    if sure and (len(words) > 1 or reading.carried or not words.has("number")):
        # "What is house music?" names a style and asks for none.
        about_terms = [c for c in clauses if c.has("style", "mood", *FLAGS)]
        if named <= _TERMS and about_terms and all(map(_is_a_question, about_terms)):
            reading.replies, reading.may_search = kinds[:1], wants or words.has("wish", "free")
    elif words.has("reset") and not of_music:
        reading.replies, reading.may_search = ["start_over"], False
    elif asks_back or (kinds and not (of_music and wants)):
        reading.replies, reading.may_search = kinds[:1], False
    elif not of_music or (words.has("question") and not wants):
        reading.replies, reading.may_search = _WHEN_NOTHING_IS_KNOWN, False
    elif not (words.has("want") or has_use or reading.findings or words[0].has("music", "track")):
        reading.replies = _WHEN_NOTHING_IS_KNOWN


def _is_a_question(clause: Clause) -> bool:
    kinds = ("terms",) if clause.has("want", "setting") else ("terms", "off_topic")
    return any(token.cues.get("chat") in kinds for token in clause)


def rows_to_shortlist(clauses: list[Clause], shown: Sequence[Track]) -> list[int] | None:
    """The rows that "add the first two" or 收藏第 3 首 means; None if it is no such request."""
    words = joined(clauses)
    rows = [row for token in words for row in _rows(token, words, shown)]
    points = any(t.has("ordinal") and not words.beside(t, -1).has("number") for t in words) or any(
        token.text in ("第", "#") for token in words
    )
    adds = words.has("also", "raise") or any(t.text.lower() in ("keep", "take") for t in words)
    if words.has("style", "topic", "bpm", "currency", "not", "remove"):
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

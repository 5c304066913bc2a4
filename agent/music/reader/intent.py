"""Whether a message asks for a search, or for a reply and of which kind."""

import re
from typing import cast

from agent.music.reader.reading import Reading, ReplyKind
from agent.music.reader.scope import FLAGS
from agent.music.reader.tokens import Clause, joined
from catalog_data.ranking.scenes import describes_music

_MOST_TELLING_FIRST = ("off_topic", "about", "help", "terms", "thanks", "greeting")
_TERMS = {"styles", "moods", "instruments", "instrumental", "clean"}
_WHEN_NOTHING_IS_KNOWN: list[ReplyKind] = ["unclear", "off_topic", "help", "about"]
_GIBBERISH = re.compile(r"[b-df-hj-np-tv-xz]{6}|(.)\1\1|^\W*\d*\W*$", re.I)


def read_intent(clauses: list[Clause], phrases: list[str], text: str, reading: Reading) -> None:
    """`phrases` are the words of this message that may describe music."""
    words = joined(clauses)
    said = {t.cues["chat"] for c in clauses for t in c if t.has("chat") and _is_chat(t.cues, c)}
    kinds = [cast(ReplyKind, kind) for kind in _MOST_TELLING_FIRST if kind in said]
    asks_back = bool(said - {"thanks", "greeting"})
    is_question = words.has("question") or text.rstrip().endswith("?")
    is_question |= any(clause[0].has("asks") and not clause.has("want") for clause in clauses)
    has_use = bool(phrases) and words.has("purpose", "purpose_after", "degree", "similar")
    of_music = words.has("music", "track") or (words.has("wish") and words.is_read)
    is_vivid = bool(phrases) and (words.has("sound", "mood") or describes_music(" ".join(phrases)))

    def reply(replies: list[ReplyKind], may_search: bool = False) -> None:
        reading.intent, reading.replies, reading.may_search = "reply", replies, may_search

    if reading.foreign_sum or reading.clash or reading.absent or (reading.more and not asks_back):
        return
    if reading.findings and (len(words) > 1 or reading.carried or not words.has("number")):
        # "What is house music?" names a style and asks for none.
        about_terms = [c for c in clauses if c.has("style", "mood", "instrument", *FLAGS)]
        if reading.stated <= _TERMS and about_terms and all(map(_is_a_question, about_terms)):
            reading.replies = kinds[:1]
            if not words.has("want", "purpose", "wish", "free"):
                reply(kinds[:1])
    elif words.has("reset") and not (of_music or is_vivid):
        reply(["start_over"])
    elif asks_back:
        # "What is good for a wedding?" asks for tracks, and "what is a good BPM?" does not.
        is_brief = phrases and (words.has("suits") or (of_music and has_use))
        if not is_brief or words.has("bpm", "topic", "topical") or kinds[0] == "about":
            reply(kinds[:1])
    elif ((of_music or has_use) and words.has("want") and not words.has("topical")) or (
        of_music and (phrases or words[0].has("music", "track") or words.has("want"))
    ):
        return
    elif any(t.has("topical") and not t.incidental for t in words) and (
        is_question or words.has("want")
    ):
        reply(["off_topic"])
    elif kinds and not (is_vivid and len(words) > 1 and kinds[0] == "greeting"):
        reply(kinds[:1])
    elif not phrases or _GIBBERISH.search(text):
        if not (reading.carried and (reading.ignored or any(token.spent for token in words))):
            reply(_WHEN_NOTHING_IS_KNOWN)
    elif is_question and not (
        has_use or words.has("want", "suits") or (is_vivid and not words.has("asks", "question"))
    ):
        reply(["off_topic", "unclear", "help", "about"])
    elif words.has("person", "small_talk") and not (is_vivid or has_use or words.has("want")):
        reply(["off_topic", "unclear"], may_search=True)


def _is_chat(cues: dict[str, str], clause: Clause) -> bool:
    """There are no thanks in "a perfect day at the beach"."""
    is_polite = cues["chat"] in ("thanks", "greeting")
    return not is_polite or clause.has("person") or not any(token.is_a_thing for token in clause)


def _is_a_question(clause: Clause) -> bool:
    kinds = ("terms",) if clause.has("want", "setting") else ("terms", "off_topic")
    return any(token.cues.get("chat") in kinds for token in clause)

"""Whether a message asks for a search, or for a reply and of which kind."""

import re
from typing import cast

from agent.music.reader.reading import Reading, ReplyKind
from agent.music.reader.scope import FLAGS
from agent.music.reader.tokens import Clause, Token, joined
from catalog_data.ranking.scenes import describes_music

_MOST_TELLING_FIRST = ("off_topic", "about", "help", "terms", "thanks", "greeting")
_POLITE = ("thanks", "greeting")
_TERMS = {"styles", "moods", "instruments", "instrumental", "clean"}
_GIBBERISH = re.compile(r"^[b-df-hj-np-tv-xz]{5,}$|qwert|asdf|^(\w{1,2})\1\1|^[\W\d]*$", re.I)


def read_intent(clauses: list[Clause], phrases: list[str], text: str, reading: Reading) -> None:
    """`phrases` are the words of this message that may describe music."""
    words = joined(clauses)
    said = {token.cues["chat"] for c in clauses for token in c if _is_chat(token, c)}
    kinds = [cast(ReplyKind, kind) for kind in _MOST_TELLING_FIRST if kind in said][:1]
    if reading.foreign_sum or reading.clash or reading.absent:
        return
    if reading.findings and (len(words) > 1 or reading.carried or not words.has("number")):
        # "What is house music?" names a style and asks for none.
        about_terms = [c for c in clauses if c.has("style", "mood", "instrument", *FLAGS)]
        if reading.stated <= _TERMS and about_terms and all(map(_is_a_question, about_terms)):
            reading.replies = kinds or ["off_topic"]
            reading.may_search = words.has("want", "purpose", "wish", "free")
    elif not reading.more or said - set(_POLITE):
        reading.replies = _replies(clauses, kinds, phrases, text, reading)
        reading.may_search = not reading.replies
    reading.intent = "search" if reading.may_search else "reply"


def _replies(
    clauses: list[Clause], kinds: list[ReplyKind], phrases: list[str], text: str, reading: Reading
) -> list[ReplyKind]:
    """The replies for a message that sets no limit. None if it describes music, or asks for any."""
    words = joined(clauses)
    purposes = [t for t in words if t.has("purpose", "purpose_after") and not t.has("person")]
    is_vague = any(t.has("degree") and not t.is_chinese for t in words)  # "Something ..."
    has_use = bool(phrases) and (bool(purposes) or is_vague or words.has("similar", "suits"))
    of_music = words.has("music", "track") or (words.has("wish") and words.is_read)
    is_vivid = bool(phrases) and (words.has("sound", "mood") or describes_music(" ".join(phrases)))
    # "Who ..." and "is it ..." ask for an answer. "Any ...?" may well ask for tracks.
    asks = any(t.has("asks") and (t is c[0] or t.is_chinese) for c in clauses for t in c)
    is_question = asks or words.has("question") or text.rstrip().endswith("?")
    is_topical = any(token.has("topical") and not token.incidental for token in words)
    is_sought = (is_question or words.has("want")) and not is_vague

    if words.has("reset") and not (of_music or is_vivid):
        return ["start_over"]
    if kinds and kinds[0] not in _POLITE:
        # "What is good for a wedding?" asks for tracks, and "what is a good BPM?" does not.
        is_brief = has_use and (of_music or words.has("suits")) and kinds != ["about"]
        return [] if is_brief and not words.has("bpm", "topic", "topical", "everything") else kinds
    if asks and words.has("topic") and not of_music:
        return ["terms", "help"]
    if of_music and (phrases or words.has("want") or words[0].has("music", "track")):
        return []
    if _is_an_errand(words, is_vivid or has_use) or (is_topical and is_sought):
        return ["off_topic"]
    if kinds and not (
        len(words) > 1 and (is_vivid or has_use) and (kinds != ["thanks"] or words.has("want"))
    ):
        return kinds
    if not phrases or _GIBBERISH.search(text):
        is_heeded = reading.ignored or any(token.spent for token in words)
        return [] if reading.carried and is_heeded else ["unclear", "off_topic", "help", "about"]
    is_asked_for = has_use or (not asks and (is_vivid or words.has("want")))
    is_talk = is_question or words.has("person", "small_talk")
    return ["off_topic", "unclear", "help", "about"] if is_talk and not is_asked_for else []


def _is_an_errand(words: Clause, is_a_brief: bool) -> bool:
    """An order to do something ("fix this query"), or to find one thing ("recommend a laptop")."""
    verb = next((t for t in words if t.has("errand", "want") or not t.has("filler")), words.at(0))
    if not verb.has("errand", "want") or words.has("sound", "mood"):
        return False
    lead = words.beside(verb, 1, ("person",))
    if verb.has("errand") and verb.is_chinese:
        return not lead.has("want", "purpose", "degree", "setting")
    if verb.has("errand"):  # But not "book launch" or "call of the wild".
        return lead.has("article", "that", "number") or not is_a_brief
    return not is_a_brief and lead.text.lower() in ("a", "an", "一", "个") and not words.is_read


def _is_chat(token: Token, clause: Clause) -> bool:
    """There are no thanks in "a perfect day at the beach"."""
    is_of_a_scene = any(other.is_a_thing for other in clause) and not clause.has("person")
    return token.has("chat") and not (token.cues["chat"] in _POLITE and is_of_a_scene)


def _is_a_question(clause: Clause) -> bool:
    kinds = ("terms",) if clause.has("want", "setting") else ("terms", "off_topic")
    is_of_music = clause.has("want", "music", "track", "suits", "degree", "keep", "not")
    is_of_music |= any(token.has("purpose") and not token.has("article") for token in clause)
    is_idle = clause[0].has("asks") and clause.has("everyday") and not is_of_music
    is_idle &= any(token.is_a_thing and not token.spent for token in clause)  # "What was the score"
    return is_idle or any(token.cues.get("chat") in kinds for token in clause)

"""What the words around a name say of it: that it is a song, another thing, or set aside."""

from typing import Literal

from truetrack.contrast.auditor.cues import SENTENCE_END, cue, pattern
from truetrack.contrast.auditor.names import is_chinese

Topic = Literal["songs", "albums", "other", "unavailable"] | None


def topic_of(lead: str) -> Topic:
    """What a heading, lead-in or caption announces."""
    sentence = SENTENCE_END.split(lead[-300:].rstrip(' *.。!?"“《'))[-1]
    clause = cue("contrast").split(sentence)[-1]
    unavailable = cue("aside_after", "left_out").search(clause.rpartition(",")[2])
    if unavailable and not cue("doubt", "substitute").search(clause) and sentence.endswith(":"):
        return "unavailable"
    if cue("guidance").search(clause.rpartition(",")[2]):
        return "other"
    nouns = [found[0] for found in cue("other_list", "songs").finditer(clause)]
    if not nouns:
        return None
    noun = nouns[-1 if is_chinese(clause) else 0]  # Where the head of a phrase stands.
    if cue("albums").fullmatch(noun):
        return "albums"
    return "other" if cue("other_list").fullmatch(noun) else "songs"


def is_another_thing(before: str, after: str) -> bool:
    """As in: the album "X", search for "X", your show "X", 《X》这部电影."""
    called = r"""(?:<not_a_song>[ :]*(?:<called>[ :,]*)* | ^\*<not_a_song>[*: ]+ | <users_own>[ ]?)
        [*"“'‘《「]*$"""
    named = r"""[*"”'’》」]+[ ]?(?:这[类种部张个本]|等|之类的?|的)?
        (?:<not_a_song>|<likeness>)(?![ ]?:)"""
    return bool(pattern(called).search(before[-50:]) or pattern(named).match(after))


def is_set_aside(before: str, after: str, *, listed: bool = False) -> bool:
    """Named only as missing, left out or for comparison. Other titles come blanked out."""
    sentence, *later = SENTENCE_END.split(after[:240].lstrip("\"”'’》」*?"))
    tail = cue("contrast", "substitute").split(sentence)[0]
    if listed:
        return bool(cue("aside_after").search(after[:240]) and not cue("doubt").search(after[:240]))
    if pattern(r"[^□]*<contrast>[ ]?<it>.{0,4}<aside_after>").match(sentence):
        return not cue("doubt").search(sentence)
    lead = cue("contrast").split(SENTENCE_END.split(before[-200:])[-1])[-1]
    asides = list(cue("aside_before", "left_out").finditer(lead))
    # "We lack X, try Y": a denial reaches along a series of titles, and no further.
    if asides and not pattern(r"<offer> | [,:][ ]?(?!and|or|nor)\w").search(lead, asides[-1].end()):
        return True
    if later and pattern(r"[ ]?<it>|.{0,24}<it>\W*$").match(later[0]) and "□" not in later[0]:
        tail += "," + cue("contrast").split(later[0])[0]
    tail = pattern(r"(?:<offer>|,[^,□]*□)").split(pattern(r"^(?:\W|<and>)*").sub("", tail))[0]
    denied = cue("aside_after").search(tail) or (
        cue("denial").search(tail) and cue("stock").search(lead[-30:] + tail)
    )
    return bool(denied and not cue("doubt").search(tail))

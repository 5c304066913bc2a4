"""The words that set no limit: they describe the music and rank it, or are named as ignored."""

from collections.abc import Iterator
from itertools import groupby

from agent.music.reader.reading import Reading
from agent.music.reader.scope import FLAGS, TERMS
from agent.music.reader.tokens import Clause, Token, joined, words_of
from catalog_data.ranking.scenes import describes_music

LONGEST_ABOUT = 500
# Words that should have had an effect.
_TELLING = (*TERMS, "wish", "pace", "nudge", "factor", "free")
# Words that say nothing alone, but belong to a phrase that they touch: "final boss".
_CLINGING = ("ordinal", "label", "measure", "aside", "loose", "date", "scale", *FLAGS)
_SOUND = ("moods", "instruments", "like")


def read_description(clauses: list[Clause], text: str, reading: Reading) -> list[str]:
    """The phrases that describe. The rest go to `ignored`."""
    phrases = []
    for clause in clauses:
        for phrase in _phrases(clause):
            words = words_of(text, phrase)
            is_vivid = phrase.has("mood", "sound") or describes_music(words)
            is_a_use = phrase.has("setting", "session") and not phrase.has("wish")
            is_refusal = phrase[0].has("not") or (
                clause.has("indifferent", "reject") and not (is_vivid or is_a_use)
            )
            is_wish = phrase.has("wish") and sum(token.is_a_thing for token in phrase) <= 1
            is_wish &= phrase[-1].has("wish") or not phrase.has("setting", "session")
            is_idle = not is_vivid and not any(t.describes or t.has(*TERMS[:3]) for t in phrase)
            if _is_refused_afterwards(phrase, clause) and not is_a_use:
                reading.ignored.append(words_of(text, clause[clause.index(phrase[0]) :]))
            elif reading.action or is_idle or is_wish or (is_refusal and not is_vivid):
                reading.ignored.append(words)
                phrases += [words] if is_wish and phrase.has("sound") and not is_refusal else []
            elif is_vivid or not (reading.findings and _is_a_remark(phrase, clause)):
                phrases.append(words)
            elif not any(token.spent for token in clause):
                reading.ignored.append(words_of(text, clause))
    reading.spare = [f for f in reading.spare if not any(f.words in words for words in phrases)]
    return phrases


def _phrases(clause: Clause) -> Iterator[Clause]:
    """Each stretch between the words that were spent, without the filler at its ends."""
    for is_spent, group in groupby(clause, key=lambda token: token.spent):
        run = Clause(group)
        telling = [at for at, token in enumerate(run) if token.describes or token.has(*_TELLING)]
        if is_spent or not telling:
            continue
        start, end = telling[0], telling[-1] + 1
        while _clings(run.at(start - 1)):
            start -= 1
        while _clings(run.at(end)):
            end += 1
        # The "no" of "nothing too cheesy", and the "I'm" of "I'm sad", change what is meant.
        lead = run.beside(run[start], -1, ("filler", "degree", "want", "excess", "article"))
        opening = lead if lead.has("not") else run.at(start - 1)
        yield Clause(
            run[run.index(opening) if opening.has("not", "lower", "feeler") else start : end]
        )


def _clings(token: Token) -> bool:
    """Chinese has no spaces, so a known character may be part of an unknown word: 太空, 花园."""
    is_character = token.is_chinese and len(token.text) == 1 and not token.has("particle")
    return is_character or (token.has(*_CLINGING) and not token.has("particle"))


def _is_refused_afterwards(phrase: Clause, clause: Clause) -> bool:
    """Of "horror is out" the phrase is "horror" alone, which would rank it first."""
    after = clause.beside(phrase[-1], 1, ("filler", "owner"))
    is_refused = after.has("reject") and clause.beside(after, 1, ("filler",)).has("edge")
    is_refused |= phrase[-1].negated and phrase[-1].has("lacking")
    return is_refused and not phrase.has("not", "lower")


def _is_a_remark(phrase: Clause, clause: Clause) -> bool:
    """Beside limits, "finance gave us" and "I bet it fails" are talk, and not about the music."""
    is_use = any(token.incidental or token.has(*TERMS) for token in phrase)
    is_talk = clause.has("person", "chat", "aside") and not clause.has("want", "music", "track")
    return not is_use and (is_talk or clause.has("budget", "indifferent"))


def carry_description(phrases: list[str], clauses: list[Clause], reading: Reading) -> None:
    """A new use or scene replaces the description in force. Other words are added to it."""
    words = joined(clauses)
    before = reading.carried.pop("about", "")
    fresh = Clause(token for token in words if token.describes and not token.spent)
    is_a_scene = fresh.has("setting", "session") or words.has("purpose", "purpose_after", "instead")
    is_a_scene |= len(fresh) >= (4 if any(token.is_chinese for token in fresh) else 2)
    if phrases and before and is_a_scene and not words.has("also", "more", "not", "degree"):
        before = ""
        for name in _SOUND:
            reading.carried.pop(name, None)
    if phrases:
        reading.carried.pop("title", None)
    added = [phrase for phrase in dict.fromkeys(phrases) if phrase not in before]
    reading.about = ", ".join(filter(None, [before, *added]))[-LONGEST_ABOUT:]

"""What a message asks to have done with rows of the list shown, or of the shortlist."""

from collections.abc import Sequence

from agent.music.reader.reading import Action, ActionName, Finding, Reading
from agent.music.reader.scope import FLAGS
from agent.music.reader.tokens import LONGEST_CLAUSE, Clause, Token, spend, words_of
from catalog_data import Track
from catalog_data.filters import MAX_COUNT
from catalog_data.glossary import fold

Rows = dict[Token, list[int]]
"""The rows that each word points at. Row 0 is a track that is not on the list."""

_DISLIKES = ("not", "reject", "remove", "nudge", "excess", "more")
_LIMITS = ("style", "mood", "instrument", "artist", "topic", "bpm", "currency", "seconds", *FLAGS)


def read_action(
    words: Clause, text: str, shown: Sequence[Track], shortlist: Sequence[Track], reading: Reading
) -> None:
    """One action a message: of "swap the second and save the first", the latter is ignored."""
    first, second = _split(words, shown)
    _read_one(first, shown, shortlist, reading)
    if second and reading.action:
        reading.ignored.append(words_of(text, second))
        spend(second)


def _split(words: Clause, shown: Sequence[Track]) -> tuple[Clause, Clause]:
    """Cut at the first "and" or comma that has rows and a different task on either side."""
    for at in range(1, min(len(words), LONGEST_CLAUSE)):
        head, tail = Clause(words[:at]), Clause(words[at:])
        if tail[0].clause == head[-1].clause and not head[-1].has("join"):
            continue
        tasks = [_task(half) for half in (head, tail)]
        if all(tasks) and len(set(tasks)) > 1 and all(_rows(h, shown, True) for h in (head, tail)):
            return head, tail
    return words, Clause()


def _task(words: Clause) -> str:
    """Keeping some rows and swapping others is one task. Each other verb is its own."""
    acts = [token.cues["act"] for token in words if token.cues.get("act", "praise") != "praise"]
    on_the_list = ("keep", "swap") if words.has("shortlist") else ("keep", "swap", "remove")
    return next(("list" if act in on_the_list else act for act in acts), "")


def _read_one(
    words: Clause, shown: Sequence[Track], shortlist: Sequence[Track], reading: Reading
) -> None:
    acts = {token.cues["act"] for token in words if token.has("act")}
    is_dropped = any(t.has("remove", "reject") and not t.has("except_after") for t in words)
    is_removal = words.has("shortlist") and (is_dropped or "remove" in acts)
    tracks = shortlist if is_removal else shown
    every = list(range(1, len(tracks) + 1))
    rows = _rows(words, tracks, has_verb=bool(acts) or words.has("shortlist", "remove"))
    named = [row for pointed in rows.values() for row in pointed]
    # A title points at a row only if it is there. Otherwise it is sought.
    is_pointed = bool(rows) and (all(named) or not words.has("title"))
    liked, disliked = _sides(words, rows)
    is_bare = not any(token.describes or token.has(*_LIMITS) for token in words)
    is_asked = words.has("lookup", "asks") and not words.has("style", "artist")
    is_all = words.has("everything", "clears") or len(tracks) == 1
    is_only_rows = is_bare and not words.has("number", "more", "not")
    if any(_is_excepted(token, words) for token in rows):
        named = [row for row in every if row not in named]
    elif not rows and (is_all or {"credit", "why"} & acts):
        named = every

    name: ActionName
    if is_pointed and liked and words.has("similar", "similar_after") and "swap" not in acts:
        if liked[0] in every:
            spend(token for token in words if token in rows or token.has("track", "more"))
            reading.findings.append(Finding({"like": shown[liked[0] - 1].id}, plain=True))
            return
        name = "why"
    elif "credit" in acts and (rows or (shown and not words.has("setting", "style"))):
        name = "credit"
    elif "why" in acts and (rows or (is_bare and words.has("everything", "that"))):
        name = "why"
    elif is_removal:
        name = "remove"
    elif words.has("shortlist") and (rows or is_bare):
        is_added = rows or (not words.has("shows") and ("add" in acts or words.has("everything")))
        name, named = ("add", named) if is_added else ("show_shortlist", [])
    elif "add" in acts and (is_pointed or (named and is_only_rows)):
        name = "add"
    elif is_pointed and disliked and not ("keep" in acts and words.has("the_rest")):
        name, named = "swap", disliked
    elif is_pointed and liked and ("keep" in acts or words.has("the_rest", "except", "more")):
        name, named = "keep", liked
    elif is_pointed and not words.has("title") and (is_bare or (shown and is_asked)):
        name = "why" if words.has("lookup", "question", "asks", "chat") else "add"
    elif shown and is_bare and not words.has("more", "target", "bound", "title", "reset", "scale"):
        is_refused = (
            words.has("not", "reject") and words.has("everything") and not words.has("asks")
        )
        if "swap" not in acts and not is_refused:
            return
        name = "more" if (is_all and len(shown) > 1) or words.has("music") else "swap"
    else:
        return
    spend(token for token in words if token in rows or token.has("act", "shortlist"))
    are_there = all(row in every for row in named)
    reading.action = Action(name, list(dict.fromkeys(named)) if are_there else [])


def _rows(words: Clause, tracks: Sequence[Track], has_verb: bool) -> Rows:
    """Such as "the second one", "the last two", "#3", "2-4", 前两首, "the slowest" or a title."""
    rows: Rows = {}
    titles = [fold(track.title) for track in tracks]
    for token in words:
        before, after = words.beside(token, -1), words.beside(token, 1)
        if token.has("title"):
            rows[token] = [titles.index(key) + 1 if (key := fold(token.text)) in titles else 0]
        elif (
            token.has("extreme")
            and tracks
            and has_verb
            and not any(t.text.isdigit() for t in words)
        ):
            end, field = token.cues["extreme"].split("_", 1)
            values = [getattr(track, field) or 0 for track in tracks]
            rows[token] = [values.index(max(values) if end == "most" else min(values)) + 1]
        elif token.has("ordinal") and not (before.values and token.has("seconds")):
            place, noun = int(token.cues["ordinal"]), words.beside(token, 1, ("number", "owner"))
            many = round(min(after.values[0], MAX_COUNT)) if after.has("number") else 1
            is_counted = after.has("number") or noun.has("track", "that") or not token.is_chinese
            is_counted &= not token.has("bound") or after.has("number", "track")  # "The top two"
            is_counted &= token is not words[0] or after.clause == token.clause or len(words) == 1
            is_else = noun.has(*_LIMITS, "span", "period", "list") or (
                noun.describes and not after.values
            )
            if is_counted and not (is_else and noun.clause == token.clause):
                first = (
                    len(tracks) + place - many + 2 if place < 0 else place or len(tracks) // 2 + 1
                )
                rows |= {token: list(range(first, first + many))} | (
                    {after: []} if after.values else {}
                )
        elif token.has("number") and token not in rows and max(token.values) <= MAX_COUNT:
            previous = words.beside(token, -1, ("join", "range", "pointer"))
            follows = bool(rows.get(previous)) and not (token.is_chinese and before is previous)
            is_bare = has_verb and token.text.isdigit() and token.values[0] <= len(tracks)
            is_bare &= not words.has(*_LIMITS, "more", "bound") and not before.has("target")
            is_bare &= not after.has("track", "counter")
            is_else = after.describes or after.has(*_LIMITS, "measure")
            is_pointed = before.has("pointer") and before.clause == token.clause
            if not is_else and (is_bare or follows or is_pointed):
                start = rows[previous][-1] + 1 if follows and before.has("range") else None
                rows[token] = [*range(start or round(token.values[0]), round(token.values[-1]) + 1)]
    return rows


def _is_excepted(row: Token, words: Clause) -> bool:
    lead = words.beside(row, -1, ("filler", "pointer", "number", "join", "ordinal"))
    return lead.has("except") or words.beside(row, 1, ("track", "number")).has("except_after")


def _sides(words: Clause, rows: Rows) -> tuple[list[int], list[int]]:
    """The rows that are to stay, and those that are to go, by the verb that each belongs to."""
    verbs = [t for t in words if t.has("act", *_DISLIKES) and not t.has("except", "except_after")]
    if words.has("similar", "similar_after"):
        verbs = [verb for verb in verbs if not verb.has("more")]
    sides: tuple[list[int], list[int]] = ([], [])
    for token, pointed in rows.items():
        near = [verb for verb in verbs if verb.clause == token.clause] or verbs
        earlier = [verb for verb in near if verb.start < token.start]
        later = [verb for verb in near if verb.start > token.start]
        # Verbs either lead their rows ("keep 1, swap 2") or follow them (第一首留着第二首换掉).
        first = next(row for row in rows if row.clause == token.clause)
        leads = earlier and (earlier[0].start < first.start or not later)
        verb = earlier[-1] if leads else next(iter(later), token)
        within = Clause(word for word in words if word.clause == verb.clause)
        if verb.has("not") and within.beside(verb, 1).has("act"):
            verb = within.beside(verb, 1)
        goes = verb.cues.get("act") in ("swap", "remove") or verb.has(*_DISLIKES)
        goes &= verb.cues.get("act") != "keep"
        is_denied = verb.has("act") and within.beside(verb, -1, ("degree",)).has("not")
        is_of_the_rest = verb.clause != token.clause and words.beside(verb, -1).has("the_rest")
        sides[goes ^ is_denied ^ (is_of_the_rest or _is_excepted(token, words))].extend(pointed)
    return sides

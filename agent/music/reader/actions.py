"""What a message asks to have done with rows of the list shown, or of the shortlist."""

from collections.abc import Sequence

from agent.music.reader.reading import Action, ActionName, Finding, Reading
from agent.music.reader.tokens import Clause, Token, joined, spend
from catalog_data import Track
from catalog_data.filters import MAX_COUNT
from catalog_data.glossary import fold

Rows = dict[Token, list[int]]
"""The rows that each word points at. Row 0 is a track that is not on the list."""

_DISLIKES = ("not", "reject", "remove", "nudge", "excess", "more")
_LIMITS = ("style", "bpm", "currency", "seconds", "budget", "bound", "target")


def read_action(
    clauses: list[Clause], shown: Sequence[Track], shortlist: Sequence[Track], reading: Reading
) -> None:
    words = joined(clauses)
    acts = {token.cues["act"] for token in words if token.has("act")}
    is_removal = words.has("shortlist") and (words.has("remove", "reject") or "remove" in acts)
    tracks = shortlist if is_removal else shown
    rows = _rows(words, tracks, bool(acts or words.has("shortlist", "remove")))
    is_pointed = any(not token.has("title") for token in rows)
    # With no row named, "them all" or "it" will do, if nothing else is asked for.
    is_bare = not words.has(*_LIMITS, "mood", "instrument", "topic", "artist") and not any(
        token.describes for token in words
    )
    every = list(range(1, len(tracks) + 1))
    is_all = words.has("everything", "clears") or len(tracks) == 1
    named = [row for pointed in rows.values() for row in pointed]
    liked, disliked = _sides(clauses, rows)
    if any(map(_is_excepted(words), rows)):
        named = [row for row in every if row not in named]

    name: ActionName
    if is_pointed and words.has("similar", "similar_after") and liked and "swap" not in acts:
        if 0 < liked[0] <= len(shown):
            spend(token for token in words if token in rows or token.has("track", "more"))
            reading.findings.append(Finding({"like": shown[liked[0] - 1].id}, plain=True))
            return
        name, named = "why", []
    elif "credit" in acts and (rows or (shown and not words.has("setting", "style"))):
        name, named = "credit", named or every
    elif "why" in acts and (rows or (is_bare and words.has("everything", "that"))):
        name, named = "why", named or every
    elif is_removal:
        name, named = "remove", named or (every if is_all else [])
    elif (words.has("shortlist") or "add" in acts) and (rows or is_bare):
        is_asked = "add" in acts and not words.has("shows")
        if not (rows or words.has("shortlist") or (is_all and not words.has("number"))):
            return
        name, named = "add" if rows or is_asked else "show_shortlist", named or every * is_all
    elif disliked and (is_pointed or all(named)):
        name, named = "swap", disliked
    elif (
        liked and ("keep" in acts or words.has("the_rest", "except")) and (is_pointed or all(named))
    ):
        name, named = "keep", liked
    elif is_pointed and (is_bare or words.has("lookup", "question", "chat")):
        name = "why" if words.has("lookup", "question", "chat") else "add"
    elif shown and is_bare and not rows and "swap" in acts and not words.has("more"):
        name, named = "more" if is_all and len(shown) > 1 else "swap", every * (len(shown) == 1)
    else:
        return
    spend(token for token in words if token in rows or token.has("act", "shortlist"))
    are_there = all(row in every for row in named)
    reading.action = Action(name, list(dict.fromkeys(named)) if are_there else [])


def _rows(words: Clause, tracks: Sequence[Track], has_verb: bool) -> Rows:
    """Such as "the second one", "the last two", "#3", "2-4", 前两首, "the slowest" or a title."""
    rows: Rows = {}
    for token in words:
        before, after = words.beside(token, -1), words.beside(token, 1)
        if token in rows:
            continue
        if token.has("title"):
            rows[token] = [n for n, t in enumerate(tracks, 1) if fold(t.title) == fold(token.text)]
            rows[token] = rows[token][:1] or [0]
        elif (
            token.has("extreme")
            and tracks
            and not words.has("number", "span") - (after.text == "one")
        ):
            sign, field = token.cues["extreme"].split("_", 1)
            values = [getattr(track, field) or 0 for track in tracks]
            if has_verb:
                rows[token] = [values.index(max(values) if sign == "most" else min(values)) + 1]
        elif token.has("ordinal") and not (before.values and token.has("seconds")):
            place, noun = int(token.cues["ordinal"]), words.beside(token, 1, ("number", "owner"))
            many = round(min(after.values[0], MAX_COUNT)) if after.has("number") else 1
            is_counted = after.has("number") or noun.has("track") or not token.is_chinese
            is_of_a_scene = noun.describes and noun.clause == token.clause and not after.values
            if (
                is_counted
                and not is_of_a_scene
                and not noun.has("seconds", "span", "date", "period")
            ):
                first = len(tracks) + place - many + 2 if place < 0 else place
                rows[token] = list(range(first, first + many))
                rows |= {after: []} if after.has("number") else {}
        elif token.has("number") and max(token.values) <= MAX_COUNT:
            previous = words.beside(token, -1, ("join", "range", "pointer"))
            is_bare = has_verb and not words.has(*_LIMITS, "topic") and token.text.isdigit()
            is_bare &= not after.has("track", "more", "counter") and not before.has("more")
            is_bare &= token.values[0] <= len(tracks) and not after.describes
            follows = bool(rows.get(previous)) and (not token.is_chinese or before is not previous)
            is_pointed = before.has("pointer") and not (after.describes or after.has("measure"))
            if is_bare or is_pointed or (follows and not after.has(*_LIMITS)):
                start = rows[previous][-1] + 1 if follows and before.has("range") else None
                rows[token] = [*range(start or round(token.values[0]), round(token.values[-1]) + 1)]
    return rows


def _is_excepted(words: Clause):  # type: ignore[no-untyped-def]
    def test(row: Token) -> bool:
        lead = words.beside(row, -1, ("filler", "pointer", "number", "join", "ordinal"))
        return lead.has("except") or words.beside(row, 1, ("track", "number")).has("except_after")

    return test


def _sides(clauses: list[Clause], rows: Rows) -> tuple[list[int], list[int]]:
    """The rows that are to stay, and those that are to go, by the verb that each belongs to."""
    words = joined(clauses)
    verbs = [t for t in words if t.has("act", *_DISLIKES) and not t.has("except", "except_after")]
    verbs = [t for t in verbs if t not in rows and not (t.has("more") and words.has("similar"))]
    sides: tuple[list[int], list[int]] = ([], [])
    for token, pointed in rows.items():
        near = [verb for verb in verbs if verb.clause == token.clause] or verbs
        earlier = [verb for verb in near if verb.start < token.start]
        later = [verb for verb in near if verb.start > token.start]
        # Verbs either lead their rows ("keep 1, swap 2") or follow them (第一首留着第二首换掉).
        leads = bool(earlier) and not any(
            row.start < earlier[0].start and row.clause == token.clause for row in rows
        )
        verb = earlier[-1] if leads or (earlier and not later) else next(iter(later), token)
        if verb.has("not") and words.beside(verb, 1).has("act"):
            verb = words.beside(verb, 1)
        goes = verb.cues.get("act") in ("swap", "remove") or verb.has(*_DISLIKES)
        is_denied = verb.has("act") and words.beside(verb, -1, ("degree",)).has("not")
        sides[goes ^ is_denied ^ _is_excepted(words)(token)].extend(pointed)
    return sides

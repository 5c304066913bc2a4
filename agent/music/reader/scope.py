"""How far a "no" and a "for my ..." reach."""

from agent.music.reader.tokens import Clause, Token

TERMS = ("style", "mood", "title", "artist")
FLAGS = ("vocals", "instrumental", "explicit", "clean")
_FIGURES = ("number", "span", "bound")
_TARGETS = (*TERMS, *FLAGS, *_FIGURES, "pace", "nudge", "wish", "free")
_MOST_UNREAD_BETWEEN = 2


def mark_scopes(clauses: list[Clause]) -> None:
    for at, clause in enumerate(clauses):
        _mark_purpose(clause)
        for token in clause:
            if token.has("not", "reject", "remove"):
                _negate_from(token, clause, clauses[at + 1 :])


def _mark_purpose(clause: Clause) -> None:
    within = False
    for token in clause:
        within = token.has("purpose") or (within and not token.has("want", "not", "by", "owner"))
        # The word before a place or an occasion describes that: a house party, 乡村振兴.
        describes = clause.beside(token, 1).has("setting", "session", "purpose_after")
        token.incidental = within or (describes and not clause.beside(token, 1).has("style"))


def _negate_from(word: Token, clause: Clause, later: list[Clause]) -> None:
    at = clause.index(word)
    target = _first_target(clause[at + 1 :]) if word.has("not", "remove") else None
    # "Drop it to 100" and "drop the vocals" both have a target, but only one says no to it.
    if target and not (word.has("remove") and target.has(*_FIGURES)):
        for token in _list_from(target, clause, later):
            token.negated = not token.negated
    elif word.has("reject", "remove") and not word.negated:
        kinds = _FIGURES if word.has("nudge") else _TARGETS
        before = [token for token in clause[:at] if token.has(*kinds)]
        for token in before:
            # 除了金属以外 says no twice and means it once.
            if token.has(*_FIGURES) == before[-1].has(*_FIGURES) or token.has("bound"):
                token.negated = True
                token.cues["rejected"] = ""


def _first_target(tokens: list[Token]) -> Token | None:
    unread = 0
    for at, token in enumerate(tokens):
        if token.has(*_TARGETS):
            # "No heavy guitar rock" is about rock, and "no sad songs over 3 minutes" is not.
            following = tokens[at + 1 : at + 2]
            if not (token.has("wish") and following and following[0].has(*TERMS, *FLAGS)):
                return token
        unread += token.unread
        if unread > _MOST_UNREAD_BETWEEN or token.has("purpose"):
            # Only a bound is denied from afar: "no track for the shop may cost over 300".
            return next((t for t in tokens[at:] if t.has("bound")), None)
    return None


def _list_from(first: Token, clause: Clause, later: list[Clause]) -> list[Token]:
    """The target and those listed with it: "no metal, punk or rock"."""
    if first.has(*_FIGURES):
        return [first]
    listed = [first]
    rest = clause[clause.index(first) + 1 :]
    for at, token in enumerate(rest):
        joined = at > 0 and rest[at - 1].has("join")
        if token.has(*TERMS, *FLAGS) and (joined or (token.has("style") and first.has(*TERMS))):
            listed.append(token)
        elif not token.has("join", "music"):
            return listed
    carried: list[Token] = []
    for following in later if first.has("style") else []:
        items = Clause(token for token in following if not token.has("join", "filler", "music"))
        if not items or not all(token.has("style") for token in items):
            break
        carried += items
        if following.has("join"):
            return listed + carried
    return listed

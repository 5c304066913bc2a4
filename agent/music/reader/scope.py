"""What each "no" refuses, and which words only say what the music is for."""

from itertools import takewhile

from agent.music.reader.tokens import Clause, Token

TERMS = ("style", "mood", "instrument", "title", "artist", "album")
FLAGS = ("vocals", "instrumental", "explicit", "clean")
_LISTED = ("style", "instrument", "artist")
_FIGURES = ("number", "span", "bound")
_TARGETS = (*TERMS, *FLAGS, *_FIGURES, "pace", "nudge", "wish", "free", "penny")
_MUSICAL = ("style", "music", "track")
_MOST_UNREAD_BETWEEN = 2


def mark_scopes(clauses: list[Clause]) -> None:
    for at, clause in enumerate(clauses):
        _mark_purpose(clause)
        styles = [token for token in clause if token.has(*_LISTED)]
        if clause.has("swap") and len(styles) == 2 and not clause.has("join", "not"):
            styles[0].negated, styles[1].incidental = True, False  # "Swap jazz for funk"
            styles[1].cues["also"] = ""
        for token in clause:
            # "Anything past 110 is too frantic" refuses it, whatever "frantic" means.
            is_said = clause.beside(token, -1).text in ("is", "are", "feels", "就", "的", "都")
            if token.has("excess") and is_said and not clause.has("not", "reject"):
                token.cues["reject"] = ""
            if token is clause[-1] and token.text == "out" and clause.has("act"):
                token.cues["reject"] = ""  # "Leave the vocals out."
            # "Zero vocals", "enough jazz", "less piano" and "too sad" each say no.
            is_none = token.values == (0,) or (token.has("weary") and token is clause[0])
            after = clause.beside(token, 1)
            is_none = (is_none and not clause.has("list")) or token.has("less")
            is_none = is_none or (token.has("excess") and after.has("mood"))
            if is_none and after.has("mood", *_LISTED, *FLAGS) and not after.negated:
                token.values, token.cues = (), {"not": ""}
            if token.has("instrument", "style") and clause.beside(token, 1).has("without"):
                token.negated, clause.beside(token, 1).cues = True, {"filler": ""}  # "Drum-free"
            if token.has("not", "reject", "remove") and not clause.has("insist"):
                _negate_from(token, clause, clauses[:at], clauses[at + 1 :])
        if at and clause.has("the_rest") and not clause.has("not", "reject", "number", "style"):
            _refuse_remark(clauses[at - 1], clause)


def _refuse_remark(remark: Clause, following: Clause) -> None:
    """Whatever "metal spooks the goats" means, "anything else is fine" shows it to be a no."""
    is_a_remark = any(token.unread and not token.incidental for token in remark)
    is_open = following.has("indifferent") or following[0].text.isascii()
    if is_a_remark and is_open and not remark.has("want", "not", "reject", "keep", "number"):
        for token in remark:
            token.negated |= token.has("style")


def _mark_purpose(clause: Clause) -> None:
    within = False
    for token in clause:
        # It ends with its noun: "for my cafe jazz will do".
        before = clause.beside(token, -1)
        is_past = before.has("setting", "session") and not token.describes
        ends = is_past or token.has("want", "not", "by", "owner", "between", "bound")
        within = token.has("purpose") or (within and not ends)
        token.incidental = within or _describes_a_setting(token, clause)


def _describes_a_setting(token: Token, clause: Clause) -> bool:
    """A house party, a dark chocolate ad, 古典家具展厅: but not "epic trailer music"."""
    rest = Clause(clause[clause.index(token) + 1 :])
    if token.unread and rest.has("purpose_after"):
        return True
    between = takewhile(lambda each: each.unread or each.has("wish", "sound"), rest)
    noun = rest.at(len(list(between)) if token.unread or token.has(*TERMS) else 0)
    is_setting = noun.has("setting", "session", "purpose_after") and not noun.has("style")
    is_of_music = is_setting and clause.beside(noun, 1).has("style", "music") and not token.unread
    return is_setting and not is_of_music


def is_of_something_else(token: Token, clause: Clause) -> bool:
    """Whether a word belongs to a scene or a person: "a dark forest", "I'm sad"."""
    rest = Clause(clause[clause.index(token) + 1 :])
    phrase = Clause(takewhile(lambda each: not each.has("purpose", "purpose_after"), rest))
    if token.incidental or phrase.has(*_MUSICAL, "instrument"):
        return token.incidental
    subject, noun = clause.beside(token, -1, ("degree",)), clause.beside(token, 1, ("owner",))
    is_said_of = subject.has("is") and any(t.describes for t in clause.before(subject))
    return noun.is_a_thing or is_said_of or (subject.has("feeler") and not subject.negated)


def _negate_from(word: Token, clause: Clause, earlier: list[Clause], later: list[Clause]) -> None:
    at = clause.index(word)
    rest = clause[at + 1 :]
    target = _first_target(rest) if word.has("not", "remove") else None
    nearest = clause.beside(word, 1, ("filler", "everything", "any", "track"))
    target = target if word.has("not") or target is nearest else None
    bound = next((t for t in rest if t.cues.get("bound") in ("above", "below")), None)
    if target and bound and _is_subject(target, rest[: rest.index(bound)]):
        target = bound
    is_last = bool(rest) and all(t.has("filler", "want") for t in rest)  # "Jazz I can't use"
    # "Drop it to 100" and "drop the vocals" both have a target, but only one says no to it.
    cuts_off = target is bound and rest[:1] != [bound]  # "Drop anything below 100."
    if target and (cuts_off or not (word.has("remove") and target.has(*_FIGURES))):
        for token in _list_from(target, clause, later):
            token.negated = not token.negated
    elif (word.has("reject", "remove") or is_last) and not clause.beside(word, 1).has("excess"):
        kinds = (
            _FIGURES if word.has("nudge") else _TARGETS if word.has("reject", "remove") else _LISTED
        )
        before = [t for t in clause[:at] if t.has(*kinds) and not _is_a_pronoun(t, clause)]
        is_alone = all(token.has("reject", "filler", "everything") for token in clause)
        if earlier and is_alone and not word.has("nudge", "remove"):  # "Metal? No thanks."
            before = [token for token in earlier[-1] if token.has(*_LISTED, *FLAGS)]
        for token in before:
            # 除了金属以外 says no twice and means it once.
            if token.has(*_FIGURES) == before[-1].has(*_FIGURES) or token.has("bound"):
                token.negated = True
                token.cues["rejected"] = ""


def _is_a_pronoun(token: Token, clause: Clause) -> bool:
    """A number that only sums up what went before: 这三样."""
    return token.text in ("一", "one") or clause.beside(token, 1).has("measure", "counter")


def _is_subject(target: Token, between: list[Token]) -> bool:
    """In "no jazz track may cost over 300" it is not jazz that is refused."""
    return target.has("style", "mood") and any(token.has("track") for token in between)


def _first_target(tokens: list[Token]) -> Token | None:
    unread = 0
    for at, token in enumerate(tokens):
        if token.has(*_TARGETS):
            return token
        if token.has("not") and (unread or at > 2):
            return None  # That one starts afresh; only "nothing without vocals" is a double no.
        if token.has("want") and at and tokens[at - 1].text.lower() == "and":
            return None
        unread += token.unread
        if unread > _MOST_UNREAD_BETWEEN or token.has("purpose", "purpose_after"):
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
        if token.has(*TERMS, *FLAGS) and (joined or (token.has(*_LISTED) and first.has(*TERMS))):
            listed.append(token)
        elif not token.has("join", "music", "article", "by"):
            return listed
    carried: list[Token] = []
    for following in later if first.has(*_LISTED) else []:
        items = Clause(token for token in following if not token.has("join", "filler", "music"))
        if not items or not all(token.has(*_LISTED) for token in items):
            break
        carried += items
        if following.has("join"):
            return listed + carried
    return listed

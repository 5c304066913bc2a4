"""Limits that are stated in words: styles, moods, instruments, vocals, lyrics, "free"."""

from collections.abc import Callable, Iterator

from agent.music.reader.reading import Finding, Reading
from agent.music.reader.scope import FLAGS, is_of_something_else
from agent.music.reader.tokens import Clause, Token, spend, words_of
from catalog_data import Catalog
from catalog_data.limits import as_list
from catalog_data.ranking.scenes import describes_music

Placed = list[tuple[Token, Clause]]


def read_terms(clauses: list[Clause], text: str, catalog: Catalog, reading: Reading) -> None:
    placed = [(token, clause) for clause in clauses for token in clause]

    def of_the_music(cue: str) -> Placed:
        found = [(t, c) for t, c in placed if t.has(cue) and not (t.has("chat") and len(c) == 1)]
        return [(t, c) for t, c in found if t.negated or not is_of_something_else(t, c)]

    def styles_of(token: Token) -> list[str]:
        return catalog.find_styles(token.cues["style"]) or [token.text]

    styles = _styles([pair for pair in placed if pair[0].has("style")], bool(reading.findings))
    revise("styles", "exclude_styles", styles, styles_of, reading)
    revise("moods", "", of_the_music("mood"), lambda t: catalog.find_moods(t.cues["mood"]), reading)
    played = [(t, c) for t, c in of_the_music("instrument") if not _is_waived(t, c)]
    played += [(t, c) for t, c in of_the_music("instrument") if _is_banned(t, reading)]
    revise("instruments", "exclude_instruments", played, lambda t: [t.cues["instrument"]], reading)
    asked = [token for token, _ in played if not token.negated]
    # Any one of several instruments passes the limit, so their names also rank those with all.
    for token in asked if len(asked) > 1 or not catalog.records("instruments") else []:
        token.spent = False

    _flags(placed, text, reading)
    for token, clause in placed:
        is_free = token.has("penny") if token.negated else token.has("free")
        is_idiom = token.text.lower() == "free" and clause.beside(token, -1).unread
        if is_free and not is_idiom and not is_of_something_else(token, clause):
            token.spent = True
            is_lifted = clause.beside(token, 1).has("restriction") or clause.has("indifferent")
            if not reading.stated & {"budget", "max_price"}:
                limits = {"budget": None if is_lifted else 0}
                reading.findings.append(Finding(limits, plain=clause.is_clear))
    if "count" not in reading.stated and any(map(_asks_for_one, clauses)):
        reading.findings.append(Finding({"count": 1}))


def _is_banned(instrument: Token, reading: Reading) -> bool:
    return instrument.cues["instrument"] in reading.carried.get("exclude_instruments", [])


def revise(
    limit: str, ban: str, placed: Placed, names_of: Callable[[Token], list[str]], reading: Reading
) -> None:
    """Bring a list of wanted names, and its list of refused ones, into line with a request."""
    before, banned = (as_list(reading.carried.get(name) or []) for name in (limit, ban))
    asked = [(t, c) for t, c in placed if not t.negated]
    named = [name for token, _ in asked for name in names_of(token)]
    refused = [name for token, _ in placed if token.negated for name in names_of(token)]
    # "Metal is fine after all" lifts a ban, and asks for nothing.
    is_allowing = all(c.has("indifferent") for _, c in asked) and set(named) <= set(banned)
    adds = any(t.has("also") or (c.has("also") and not c.has("keep")) for t, c in asked)
    kept = [name for name in before if name not in refused]
    wanted = kept if is_allowing else [*(kept if adds else []), *named]
    # To drop one of several styles asked for is to stop asking for it; it needs no ban.
    bans = [name for name in banned if name not in named]
    bans += [name for name in refused if name not in before or not wanted or limit != "styles"]
    plain = all(_is_plain(token, clause) for token, clause in placed)
    for name, names, old in (limit, wanted, before), (ban, bans, banned):
        if name and (names != old or (name == limit and named and not is_allowing)):
            unique = list(dict.fromkeys(names))
            value = unique[0] if name == "artist" and len(unique) == 1 else unique or None
            reading.findings.append(Finding({name: value}, plain=plain))
    spend(token for token, _ in placed if ban or not token.negated or set(refused) & set(before))


def _is_plain(term: Token, clause: Clause) -> bool:
    """A term that is talked about, as in "jazz is creepy", may or may not be wanted."""
    is_subject = clause.beside(term, 1).has("is") and not clause.has(
        "want", "indifferent", "reject"
    )
    is_doubtful = is_subject or term.incidental or term.has("guessed")
    return clause.around(term).is_clear and not is_doubtful


def _asks_for_one(clause: Clause) -> bool:
    """Such as "find me a song" or 来首爵士."""
    for token in clause:
        if token.text == "首" and clause.beside(token, -1).has("want"):
            return True
        if token.text.lower() in ("a track", "a song", "a tune", "one track"):
            lead = clause.beside(token, -1, ("filler",))
            if lead.has("want") or (lead.has("edge") and not clause.has("number", "span")):
                return True
    return False


def _styles(styles: Placed, has_figures: bool) -> Placed:
    """The style words that are meant as styles. The others are left to the description."""
    refused = [(t, c) for t, c in styles if t.negated and not t.has("lacking")]
    asked = [(t, c) for t, c in styles if not t.negated and not _only_describes(t, c, has_figures)]
    # 配乐 and "soundtrack" also just mean music, where another style says which.
    if any(not t.has("generic", "lacking") for t, _ in asked):
        asked = [(t, c) for t, c in asked if not t.has("generic") or _is_listed(t, c)]
    # What the music is for gives a style only if nothing else does: "for a jazz bar".
    asked = [(t, c) for t, c in asked if not t.incidental] or asked
    asked = [(t, c) for t, c in asked if not c.has("aside")] or asked
    if any(c.before(t).has("want") or c.has("instead") or c.is_read for t, c in asked):
        asked = [(t, c) for t, c in asked if not _is_a_remark(c)] or asked
    if any(not token.has("lacking") for token, _ in asked):
        asked = [(t, c) for t, c in asked if not t.has("lacking") or _is_listed(t, c)]
    return asked + refused


def _is_a_remark(clause: Clause) -> bool:
    """Beside a style that is asked for, the one in "jazz gives me hives" is only talked about."""
    is_talk = sum(token.unread for token in clause) + clause.has("person") >= 2
    is_asked = clause.has("want", "also", "join", "indifferent", "instead")
    return is_talk and not (is_asked or clause.is_clear)


def _is_listed(token: Token, clause: Clause) -> bool:
    return len(clause) == 1 or any(clause.beside(token, step).has("join") for step in (-1, 1))


def _only_describes(token: Token, clause: Clause, has_figures: bool) -> bool:
    """A word in its everyday sense ("our country club"), or a lacking style that names a scene."""
    lead, noun = clause.beside(token, -1, ("owner", "degree")), clause.beside(token, 1)
    if not token.has("everyday", "setting"):
        is_of_a_scene = token.incidental or (noun.is_a_thing and describes_music(noun.text))
        return token.has("lacking") and is_of_a_scene and not lead.has("purpose")
    # "Now do that for pop" has no noun for it to describe.
    if token.incidental and (lead.has("setting", "article") or not noun.has("edge")):
        return True
    if noun.has("music", "track", "list"):
        return False
    if token.has("setting") and (lead.is_a_thing or (lead.has("mood") and token.is_chinese)):
        return True
    if has_figures or lead.has("want"):  # In a specification, a doubtful word is a style.
        return False
    is_a_noun = token.has("generic", "lacking") or clause.before(token).has("article")
    things = [other for other in clause if other.is_a_thing and other is not token]
    is_in_a_scene = lead.is_a_thing or (things and token.has("lacking", "setting"))
    return noun.is_a_thing or bool(is_a_noun and is_in_a_scene)


def _flags(placed: Placed, text: str, reading: Reading) -> None:
    said: dict[str, dict[bool | None, Clause]] = {"instrumental": {}, "clean": {}}
    for token, clause in placed:
        for name, value in _flag(token, clause):
            said[name][value] = clause
            token.spent = not token.has("wish")
    for name, clauses in said.items():
        if True in clauses and clauses[True] is clauses.get(False) and _is_either(clauses[True]):
            clauses = {None: clauses[True]}  # "Vocals or no vocals"
        if {True, False} <= clauses.keys() and (
            clauses[False].is_read or clauses[False].has("must")
        ):
            reading.clash = words_of(text, clauses[True]), words_of(text, clauses[False])
        elif clauses:
            value = next(value for value in (True, None, False) if value in clauses)
            plain = clauses[value].is_clear and not clauses[value].has("wish") and len(clauses) == 1
            if value is not None or name in reading.carried:
                reading.findings.append(Finding({name: value}, plain=plain))


def _is_either(clause: Clause) -> bool:
    return any(token.text.lower() in ("or", "或", "或者", "还是") for token in clause)


def _flag(token: Token, clause: Clause) -> Iterator[tuple[str, bool | None]]:
    before = clause.beside(token, -1)
    if not token.has(*FLAGS) or (token.has("owner") and (before.unread or before.has("artist"))):
        return
    name = "instrumental" if token.has("vocals", "instrumental") else "clean"
    lifted = clause.has("remove") and (
        clause.has("restriction") or token.has("instrumental", "clean")
    )
    if lifted or _is_waived(token, clause):
        yield name, None
    elif name == "clean":
        yield name, True if token.has("clean") != token.negated else None
    elif token.has("instrumental"):
        yield name, not token.negated
    # "Clean lyrics" says what the words must be if there are any, not that there must be words.
    elif token.negated:
        yield "clean" if _holds_swearing(token, clause) else name, True
    elif not clause.has("explicit", "clean") and not _is_ours(token, clause):
        yield name, False


def _holds_swearing(token: Token, clause: Clause) -> bool:
    following = clause.beside(token, 1, ("filler", "want"))
    return following.has("explicit") or clause.beside(token, -1, ("owner",)).has("explicit")


def _is_ours(token: Token, clause: Clause) -> bool:
    """The track has no part in "under my voice" or "birds singing in a wood"."""
    before, after = clause.beside(token, -1), clause.beside(token, 1)
    is_in_a_scene = before.is_a_thing and after.has("article") and token.text.endswith("ing")
    return is_in_a_scene or (token.incidental and before.text.lower() != "with")


def _is_waived(token: Token, clause: Clause) -> bool:
    """As in "I don't mind swearing", but not "no vocals any style is fine"."""
    waivers = [at for at, each in enumerate(clause) if each.has("indifferent")]
    here = clause.index(token)
    spans = (clause[min(at, here) + 1 : max(at, here)] for at in waivers)
    return any(not any(t.has("topic", "style", "number") for t in span) for span in spans) and (
        not token.negated or sum(each.has(*FLAGS) for each in clause) > 1 or token.is_chinese
    )

"""Limits that are stated in words: styles, moods, vocals, lyrics, "free", "fast"."""

from collections.abc import Iterator

from agent.music.reader.reading import Finding, Limits, Reading
from agent.music.reader.scope import FLAGS
from agent.music.reader.tokens import Clause, Token
from catalog_data import Catalog

PACES: dict[str, Limits] = {
    "fast": {"bpm_min": 120},
    "slow": {"bpm_max": 90},
    "medium": {"bpm_min": 90, "bpm_max": 120},
    "not fast": {"bpm_max": 120},
    "not slow": {"bpm_min": 90},
}
_DETERMINERS = ("the", "a", "my", "our", "in the", "in my", "in our", "at my", "at our", "at the")
Placed = list[tuple[Token, Clause]]


def read_terms(clauses: list[Clause], catalog: Catalog, reading: Reading) -> None:
    placed = [(token, clause) for clause in clauses for token in clause]
    _styles([pair for pair in placed if pair[0].has("style")], clauses, catalog, reading)
    _moods([pair for pair in placed if pair[0].has("mood")], catalog, reading)
    _flags(placed, reading)
    stated = reading.stated
    for token, clause in placed:
        is_free = token.has("penny") if token.negated else token.has("free")
        if is_free and not stated & {"budget", "max_price"}:
            is_lifted = clause.beside(token, 1).has("restriction") or clause.has("indifferent")
            if is_lifted or not (clause.beside(token, -1).unread and token.text.lower() == "free"):
                reading.findings.append(Finding({"budget": None if is_lifted else 0}))
        if token.has("wish") and not token.incidental and not clause.has("indifferent"):
            reading.wishes.append(token.text)
    if "count" not in stated and any(map(_asks_for_one, clauses)):
        reading.findings.append(Finding({"count": 1}))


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


def _styles(styles: Placed, clauses: list[Clause], catalog: Catalog, reading: Reading) -> None:
    styles = [(t, c) for t, c in styles if not _is_beside_the_point(t, c)]
    asked = [(t, c) for t, c in styles if not t.negated]
    # 配乐 and "soundtrack" also just mean music, where another style says which.
    if any(not t.has("generic", "lacking") for t, _ in asked):
        asked = [(t, c) for t, c in asked if not t.has("generic") or _is_listed(t, c)]
    # What the music is for gives a style only if nothing else does: "for a jazz bar".
    asked = [(t, c) for t, c in asked if not t.incidental] or asked
    asked = [(t, c) for t, c in asked if not c.has("aside")] or asked
    if any(c.before(t).has("want") for t, c in asked):
        # Beside one that is asked for, a style in a remark is only talked about.
        remarks = [c for _, c in asked if not c.has("want", "also", "join", "indifferent")]
        asked = [(t, c) for t, c in asked if c not in remarks or sum(w.unread for w in c) < 2]
    asked = [(t, c) for t, c in asked if not (t.has("everyday") and c.beside(t, 1).unread)] or asked
    held = [(t, c) for t, c in asked if not t.has("lacking")]
    if held:
        reading.wishes += [t.text for t, c in asked if t.has("lacking") and not _is_listed(t, c)]
        asked = [(t, c) for t, c in asked if not t.has("lacking") or _is_listed(t, c)]
    wanted = _spellings(asked, catalog)
    banned = [(t, c) for t, c in styles if t.negated and not t.has("lacking")]
    unwanted = _spellings(banned, catalog)

    before = reading.carried
    adds = any(t.has("also") or (c.has("also") and not c.has("keep")) for t, c in asked)
    kept = [name for name in before.get("styles", []) if name not in unwanted]
    if wanted:
        names = list(dict.fromkeys([*filter(catalog.find_styles, kept if adds else []), *wanted]))
        plain = not before and all(_is_plain(*pair) for pair in asked)
        reading.findings.append(Finding({"styles": names}, plain=plain))
    elif kept != before.get("styles", []):
        reading.findings.append(Finding({"styles": kept or None}))
    # To drop one of several styles asked for is to stop asking for it; it needs no ban.
    unwanted = [n for n in unwanted if n not in before.get("styles", []) or not (kept or wanted)]
    bans = [name for name in before.get("exclude_styles", []) if name not in wanted] + unwanted
    if bans != before.get("exclude_styles", []):
        plain = not wanted and not before and all(_is_plain(*pair) for pair in banned)
        limits = {"exclude_styles": list(dict.fromkeys(bans)) or None}
        reading.findings.append(Finding(limits, plain=plain))


def _is_listed(token: Token, clause: Clause) -> bool:
    return len(clause) == 1 or any(clause.beside(token, step).has("join") for step in (-1, 1))


def _is_beside_the_point(token: Token, clause: Clause) -> bool:
    """An everyday word in its everyday sense: "our country club"."""
    if token.has("lacking") and token.incidental and not clause.beside(token, -1).has("purpose"):
        return True
    if not token.has("everyday", "setting") or (token.negated and _is_listed(token, clause)):
        return False
    lead = clause.beside(token, -1, ("owner", "degree"))
    described = token.text == "氛围" and (lead.has("mood", "wish", "setting") or lead.unread)
    # "Now do that for pop" has no noun for it to describe.
    is_object = clause[-1] is token and not lead.has("setting") and lead.text not in _DETERMINERS
    return (token.incidental and not is_object) or described


def _is_plain(token: Token, clause: Clause) -> bool:
    unsure = token.incidental or token.has("mended", "lacking", "rejected")
    return not unsure and not any(each.unread and not each.incidental for each in clause)


def _spellings(styles: Placed, catalog: Catalog) -> list[str]:
    found = (catalog.find_styles(token.cues["style"]) or [token.text] for token, _ in styles)
    return list(dict.fromkeys(name for names in found for name in names))


def _moods(moods: Placed, catalog: Catalog, reading: Reading) -> None:
    moods = [(t, c) for t, c in moods if not t.incidental and not (t.has("chat") and len(c) == 1)]
    # A mood that is asked for outranks one that is only mentioned: "I'm sad, play happy pop".
    asking = [(t, c) for t, c in moods if c.has("want", "style", "music", "track")]
    moods = [
        (t, c) for t, c in moods if not asking or (t, c) in asking or len(c) <= 3 or c.has("join")
    ]
    names: dict[bool, list[str]] = {True: [], False: []}
    for token, _ in moods:
        names[token.negated] += catalog.find_moods(token.cues["mood"])
    before = reading.carried.get("moods", [])
    kept = [name for name in before if name not in names[True]]
    adds = any(clause.has("also") for _, clause in moods)
    if names[False]:
        wanted = list(dict.fromkeys([*(kept if adds else []), *names[False]]))
        named = all(token.text.lower() in map(str.lower, wanted) for token, _ in moods)
        plain = named and not before and all(clause.is_read for _, clause in moods)
        reading.findings.append(Finding({"moods": wanted}, plain=plain))
    elif kept != before:
        reading.findings.append(Finding({"moods": kept or None}))
    else:
        reading.wishes += [_with_its_no(token, clause) for token, clause in moods]


def _with_its_no(token: Token, clause: Clause) -> str:
    no = next((each.text for each in clause if each.has("not", "reject")), "")
    return f"{no}{'' if token.is_chinese else ' '}{token.text}".strip()


def _flags(placed: Placed, reading: Reading) -> None:
    said: dict[str, dict[bool | None, Clause]] = {"instrumental": {}, "clean": {}}
    for token, clause in placed:
        for name, value in _flag(token, clause):
            said[name][value] = clause
    for name, clauses in said.items():
        if {True, False} <= clauses.keys() and (
            clauses[False].is_read or clauses[False].has("must")
        ):
            reading.clash = (clauses[True].text, clauses[False].text)
        elif clauses:
            value = next(value for value in (True, None, False) if value in clauses)
            is_clear = clauses[value].is_read and not clauses[value].has("wish")
            plain = is_clear and value is not None and len(clauses) == 1
            reading.findings.append(Finding({name: value}, plain=plain))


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
    elif token.negated and not _holds_swearing(token, clause):
        yield name, True
    elif not clause.has("explicit", "clean") and not (token.incidental and _is_ours(token, clause)):
        yield name, False


def _holds_swearing(token: Token, clause: Clause) -> bool:
    following = clause.beside(token, 1, ("filler", "want"))
    return following.has("explicit") or clause.beside(token, -1, ("owner",)).has("explicit")


def _is_ours(token: Token, clause: Clause) -> bool:
    """In "under my voice" the voice is not the track's; in "for a shop with vocals" it is."""
    return clause.beside(token, -1).text.lower() != "with"


def _is_waived(token: Token, clause: Clause) -> bool:
    """As in "I don't mind swearing", but not "no vocals any style is fine"."""
    waivers = [at for at, each in enumerate(clause) if each.has("indifferent")]
    here = clause.index(token)
    spans = (clause[min(at, here) + 1 : max(at, here)] for at in waivers)
    return any(not any(t.has("topic", "style", "number") for t in span) for span in spans) and (
        not token.negated or sum(each.has(*FLAGS) for each in clause) > 1 or token.is_chinese
    )

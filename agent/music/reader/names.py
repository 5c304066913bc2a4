"""Titles and artists: those of the catalog, and names or styles that it may lack."""

import re
from collections.abc import Iterator

from agent.music.reader.lexicon import cues_of, is_common_word
from agent.music.reader.reading import Figure, Finding, Reading
from agent.music.reader.tokens import STOPS, Clause, Token, atoms_of, relabel
from agent.music.replies import CHINESE
from catalog_data import Catalog
from catalog_data.glossary import fold

LONGEST_NAME = 10
_QUOTED = re.compile(r"""《([^》]+)》|「([^」]+)」|“([^”]+)”|"([^"]+)"|(?<!\w)'(\w[^']*)'(?!\w)""")
_NEVER_IN_A_NAME = ("want", "purpose", "purpose_after", "by", "called", "lookup", "style", "edge")
_NEVER_IN_A_NAME += ("bpm", "similar", "owner", "music", "track", "currency", "title")
_NEVER_IN_A_NAME += ("artist", "vocals", "instrumental", "keep", "chat", "setting", "session")


def mark_names(tokens: list[Token], text: str, catalog: Catalog) -> None:
    """Relabel what is quoted, and what the catalog has as a title or an artist."""
    atoms = atoms_of(text)
    spans = [
        (first.start(), last.end())
        for at, first in enumerate(atoms)
        for last in atoms[at : at + LONGEST_NAME]
        if first[0][0].isalnum() and last[0] not in STOPS and last[0][-1].isalnum()
    ]
    quoted = [match.span(match.lastindex or 0) for match in _QUOTED.finditer(text)]
    quoted = [(start, end) for start, end in quoted if text[start:end].strip()]
    candidates = {text[start:end] for start, end in spans + quoted}
    artists, titles = catalog.artists(candidates), catalog.titled(candidates)
    for start, end in quoted + sorted(spans, key=lambda span: span[0] - span[1]):
        words, key = text[start:end], fold(text[start:end])
        if key not in artists and key not in titles and (start, end) not in quoted:
            continue
        within = [token for token in tokens if token.start < end and token.end > start]
        if not within or any(token.has("title", "artist") for token in within):
            continue
        title = titles[key][0].title if key in titles else words
        if (start, end) in quoted:
            is_title = key in titles or text[start - 1] == "《"
            if not is_title and (key in artists or _is_part_of_artist(words, tokens, catalog)):
                cues = {"artist": artists.get(key, words)}
            else:
                cues = (
                    {"title": title} if is_title or _is_quoted_name(words, within, tokens) else {}
                )
        elif key in artists and _stands_out(words, within, artists[key]):
            cues = {"artist": artists[key]}
        else:
            stands_out = key in titles and _stands_out(words, within, title)
            cues = {"title": title, "unquoted": ""} if stands_out else {}
        if cues:
            relabel(tokens, text, start, end, cues)
    for token in tokens:
        if token.has("famous", "famous_title"):
            token.cues = {"artist" if token.has("famous") else "title": token.text}


def _is_part_of_artist(words: str, tokens: list[Token], catalog: Catalog) -> bool:
    return any(token.has("by") for token in tokens) and bool(catalog.artists_like(words))


def _is_quoted_name(words: str, within: list[Token], tokens: list[Token]) -> bool:
    """Quotes also mark a term, or somebody's remark."""
    if len(within) == 1 and within[0].has("style", "mood", "famous"):
        return False
    outside = Clause(token for token in tokens if token not in within)
    if outside.has("style", "number") and not outside.has("called", "lookup", "by"):
        return words.istitle()
    return words.istitle() or not Clause(within).is_read


def _stands_out(words: str, tokens: list[Token], name: str) -> bool:
    """A big catalog has a title for every common phrase, so a match alone proves little."""
    if len(fold(words)) < 2 or any(t.has("style", "mood") and t.text == words for t in tokens):
        return False
    as_spelled = words == name and words != words.lower() and " " in words
    is_long = len(CHINESE.findall(words)) >= 4
    return as_spelled or is_long or any(t.unread or t.has("famous", "famous_title") for t in tokens)


def read_names(clauses: list[Clause], text: str, catalog: Catalog, reading: Reading) -> None:
    has_style = any("styles" in finding.limits for finding in reading.findings)
    words = Clause(token for clause in clauses for token in clause)
    for clause in clauses:
        for token in clause:
            for field in ("title", "artist"):
                if token.has(field) and _is_meant(token, clause, has_style):
                    # "We have X. Something similar" goes on in the next sentence.
                    _take(field, token.cues[field], [token], words, catalog, reading)
    for clause in clauses:
        for run in _unknown_runs(clause):
            _read_unknown(run, clause, words, text, catalog, reading)


def _is_meant(name: Token, clause: Clause, has_style: bool) -> bool:
    before = clause.beside(name, -1)
    if before.has("setting", "session") and not name.has("artist"):
        return False  # The user's own work: my podcast "Night Shift".
    if not name.has("unquoted") or before.has("called", "similar"):
        return True
    is_capitalised = name.text[0].isupper() and (" " in name.text or not before.has("edge"))
    is_sought = clause.has("lookup", "by", "artist") or len(clause) == 1
    is_whole = not before.unread and not clause.beside(name, 1).unread
    is_long = len(CHINESE.findall(name.text)) >= 4 or (" " in name.text and not has_style)
    is_rare = is_capitalised or is_long
    if is_capitalised and " " in name.text and not before.text.lower() in ("my", "our"):
        return True
    return not before.incidental and (is_rare or (is_sought and is_whole and not has_style))


def _take(
    field: str, name: str, run: list[Token], clause: Clause, catalog: Catalog, reading: Reading
) -> None:
    before, after = clause.beside(run[0], -1, ("filler",)), clause.beside(run[-1], 1, ("owner",))
    # "Like" is a comparison only just before the name; "similar" is one anywhere.
    compares = any(t.has("similar") and t.text.lower() not in ("like", "think") for t in clause)
    is_model = compares or before.has("similar") or after.has("similar_after")
    is_model |= clause.has("similar") and before.has("by", "title", "artist", "join")
    no = clause.beside(run[0], -1, ("filler", "by", "want", "between", "track", "music"))
    is_denied = run[0].negated or (no.has("not") and no.clause == run[0].clause)
    if not is_model and not is_denied:
        known = catalog.artists([name]) if field == "artist" else catalog.titled([name])
        plain = bool(known) and clause.is_read and not run[0].has("unquoted")
        reading.findings.append(Finding({field: name}, plain=plain))
        return
    tracks = catalog.titled([name]).get(fold(name), []) if field == "title" and is_model else []
    if tracks and tracks[0].styles and not any("styles" in f.limits for f in reading.findings):
        reading.findings.append(Finding({"styles": tracks[0].styles}, assumed=True))
    else:
        reading.wishes.append(name)


def _unknown_runs(clause: Clause) -> Iterator[list[Token]]:
    """Stretches around unknown words. A name may hold known ones: 毛不易, "Twenty One Pilots"."""
    run: list[Token] = []
    for token in [*clause, clause.at(-1)]:
        is_capitalised = token.text[:1].isupper() and token is not clause[0] and token.text != "I"
        is_single = token.is_chinese and len(token.text) == 1 and not token.has("join")
        fits = (is_capitalised or is_single) and not token.has(*_NEVER_IN_A_NAME)
        if token.unread or fits or (is_capitalised and token.has("setting", "mood")):
            run.append(token)
            continue
        while run and run[0].has("filler", "not", "counter", "also") and run[0].is_chinese:
            run.pop(0)
        while run and not run[-1].unread and run[-1].is_chinese:
            run.pop()
        if any(each.unread for each in run):
            yield run
        run = []


def _read_unknown(
    run: list[Token], clause: Clause, request: Clause, text: str, catalog: Catalog, reading: Reading
) -> None:
    words = text[run[0].start : run[-1].end]
    stated = {name for finding in reading.findings for name, v in finding.limits.items() if v}
    is_titled = len(run) > 1 and words.istitle() and not clause.beside(run[0], -1).incidental
    is_incidental = run[0].incidental and not (is_titled and not run[-1].has("setting"))
    if is_incidental or clause.has("aside") or not 2 <= len(words) <= 40:
        return
    field = _framed_as(run, words, clause, stated)
    is_proper = "surname" in cues_of(words[0]) or (words[0].isupper() and run[0] is not clause[0])
    field = field or ("artist" if request.has("someone") and is_proper else None)
    may_open = bool(stated) and not reading.carried
    if field and field not in stated:
        _take(field, words, run, request, catalog, reading)
    elif not stated & {"styles", "title", "artist"} and _is_asked_for(run, clause, may_open):
        if len(words) > 3 or run[0].is_chinese:
            if catalog.artists_like(words):
                reading.findings.append(Finding({"artist": words}))
                return
        if _may_be_a_style(words, clause.beside(run[-1], 1)):
            lacking = {"styles": [words]}
            reading.findings.append(Finding(lacking, rivals=({},), figure=Figure(words, ())))
        else:
            reading.wishes.append(words)


def _may_be_a_style(words: str, after: Token) -> bool:
    """The glossary has the styles that are common words, so what is left is rare or foreign."""
    if CHINESE.search(words):
        is_named = after.text in ("歌", "乐", "曲") or after.cues.get("topic") == "style"
        return is_named or len(words) == 3 or "genre_ending" in cues_of(words[-1])
    return not all(map(is_common_word, re.findall(r"\w+", words)))


def _framed_as(run: list[Token], words: str, clause: Clause, stated: set[str]) -> str | None:
    """ "title" or "artist", if the words around a stretch say that it is a name."""
    lead, after = clause.beside(run[0], -1, ("filler",)), clause.beside(run[-1], 1)
    owned = clause.beside(after, 1, ("filler",)) if after.has("owner") else after
    if lead.has("called") or after.has("called_after"):
        is_ours = clause.has("setting") and not clause.has("track", "music", "by")
        return None if is_ours else "artist" if clause.has("by") else "title"
    is_from = lead.text.lower() == "from" and clause.beside(lead, -1).has(
        "track", "music", "degree"
    )
    if (lead.has("by") or is_from) and not lead.is_chinese:
        return "artist" if run[0].is_chinese or words[0].isupper() or not stated else None
    if after.has("by") and after.is_chinese and not clause.has("similar_after"):
        return "artist"
    if run[0].is_chinese:
        if lead.text.endswith("首") and after.has("edge") and "styles" not in stated:
            return "title" if clause.beside(lead, -1).has("want") else None
        is_person = "surname" in cues_of(words[0]) and len(words) <= 3
        is_quality = clause.beside(run[0], -1).has("degree") or run[0].has("degree")
        is_name = is_person or (len(words) >= 3 and not is_quality and "styles" not in stated)
        has_work = after.has("owner") and owned.has(
            "music", "title", "track", *(("edge", "style") * is_person)
        )
        return "artist" if is_name and has_work else None
    is_first = run[0] is clause[0] and not after.has("owner")
    if not words[0].isupper() or (is_first and not words.istitle()) or (is_first and len(run) == 1):
        return None
    if after.has("by"):
        return "title"
    has_work = owned.has("music", "track", "title")
    is_sought = lead.has("want", "lookup", "between") and not owned.has("setting", "session")
    return "artist" if has_work or (is_sought and "styles" not in stated) else None


def _is_asked_for(run: list[Token], clause: Clause, has_limits: bool) -> bool:
    """Whether a stretch stands where a style would: "I need ... for", 有...吗, "..., 120 BPM"."""
    before, after = clause.beside(run[0], -1), clause.beside(run[-1], 1)
    lead = clause.beside(run[0], -1, ("filler", "number"))
    is_quality = (
        before.has("degree") or after.has("degree") or (after.has("owner") and after.is_chinese)
    )
    if is_quality or len(run) > (6 if run[0].is_chinese else 3) or clause.has("mood"):
        return False
    is_music = after.has("music", "track") or after.cues.get("topic") == "style"
    ends = after.has("edge", "purpose", "lookup", "number", "bpm", "bound", "join", "between")
    ends = ends or clause.beside(run[-1], 1, ("filler",)).has("edge", "number")
    # "Gives the cat anxiety", "I need a hand": a style is named with no article.
    if before.text.lower() in ("the", "a", "an") and not is_music:
        return False
    if lead.has("want", "track") or lead.cues.get("topic") == "style":
        return is_music or ends
    is_opening = lead.has("edge") and clause[0].clause == 0
    return is_opening and (
        is_music or (has_limits and clause.beside(run[-1], 1, ("filler",)).has("edge"))
    )

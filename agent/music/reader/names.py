"""Titles and artists that are quoted, in the catalog, or famous."""

import re

from agent.music.reader.lexicon import Cues
from agent.music.reader.reading import Finding, Reading
from agent.music.reader.tokens import Clause, Token, atoms_of, joined, relabel
from agent.music.replies import CHINESE
from catalog_data import Catalog
from catalog_data.glossary import fold

LONGEST_NAME = 10
_QUOTED = re.compile(r"""《([^》]+)》|「([^」]+)」|“([^”]+)”|"([^"]+)"|(?<!\w)'(\w[^']*)'(?!\w)""")


def mark_names(tokens: list[Token], text: str, catalog: Catalog) -> None:
    """Relabel the spans that are names: quoted ones first, then the longest."""
    atoms = atoms_of(text)
    spans = [
        (first.start(), last.end())
        for at, first in enumerate(atoms)
        for last in atoms[at : at + LONGEST_NAME]
        if first[0][0].isalnum() and last[0][-1].isalnum()
    ]
    quoted = [match.span(match.lastindex or 0) for match in _QUOTED.finditer(text)]
    candidates = {text[start:end] for start, end in spans + quoted}
    known = {key: {"title": found[0].title} for key, found in catalog.titled(candidates).items()}
    for key, name in catalog.artists(
        [*candidates, *(f"the {c}" for c in candidates if " " in c)]
    ).items():
        known[key] = known[fold(name.removeprefix("The "))] = {"artist": name}
    for start, end in quoted + sorted(spans, key=lambda span: span[0] - span[1]):
        words, is_quoted = text[start:end], (start, end) in quoted
        cues = known.get(fold(words), {})
        if not cues and not is_quoted:
            continue
        within = Clause(token for token in tokens if token.start < end and token.end > start)
        if not within or within.has("title", "artist"):
            continue
        if text[start - 1 : start] == "《":
            cues = {"title": cues.get("title", words)}
        elif is_quoted:
            cues = cues or _quoted_name(words, within, tokens, catalog)
        elif _stands_out(words, within, *cues.values()) or (
            "artist" in cues and len(within) > 1 and " " in words
        ):
            cues = cues | ({"unquoted": ""} if "title" in cues else {})
        else:
            continue
        if cues:
            relabel(tokens, text, start, end, dict(cues))
    for token in tokens:
        if token.has("famous", "famous_title"):
            token.cues = {"artist" if token.has("famous") else "title": token.text}


def _quoted_name(words: str, within: Clause, tokens: list[Token], catalog: Catalog) -> Cues:
    """What a quotation that the catalog lacks is: quotes also mark a term, or somebody's remark."""
    outside = Clause(token for token in tokens if token not in within)
    if outside.has("by") and catalog.artists_like(words):
        return {"artist": words}
    if len(within) == 1 and within.has("style", "mood", "famous"):
        return {}
    is_a_search = outside.has("style", "number") and not outside.has("called", "lookup", "by")
    return {"title": words} if words.istitle() or not (is_a_search or within.is_read) else {}


def _stands_out(words: str, tokens: Clause, name: str) -> bool:
    """A big catalog has a title for every common phrase, so a match alone proves little."""
    if len(fold(words)) < 2 or any(t.has("style", "mood") and t.text == words for t in tokens):
        return False
    as_spelled = words == name and words != words.lower() and " " in words
    is_long = len(CHINESE.findall(words)) >= 4
    return as_spelled or is_long or not tokens.is_read or tokens.has("famous", "famous_title")


def read_names(clauses: list[Clause], catalog: Catalog, reading: Reading) -> None:
    has_style = "styles" in reading.stated
    for clause in clauses:
        for token in clause:
            for field in ("title", "artist"):
                if token.has(field) and _is_meant(token, clause, has_style):
                    take_name(field, token.cues[field], [token], joined(clauses), catalog, reading)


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
    if is_capitalised and " " in name.text and before.text.lower() not in ("my", "our"):
        return True
    return not before.incidental and (is_rare or (is_sought and is_whole and not has_style))


def take_name(
    field: str, name: str, run: list[Token], request: Clause, catalog: Catalog, reading: Reading
) -> None:
    """Search for a name, unless it is refused or only a likeness is wanted."""
    before, after = request.beside(run[0], -1, ("filler",)), request.beside(run[-1], 1, ("owner",))
    # "Like" is a comparison only just before the name; "similar" is one anywhere.
    compares = any(t.has("similar") and t.text.lower() not in ("like", "think") for t in request)
    is_model = compares or before.has("similar") or after.has("similar_after")
    is_model |= request.has("similar") and before.has("by", "title", "artist", "join")
    no = request.beside(run[0], -1, ("filler", "by", "want", "between", "track", "music"))
    is_denied = run[0].negated or (no.has("not") and no.clause == run[0].clause)
    if not is_model and not is_denied:
        known = catalog.artists([name]) if field == "artist" else catalog.titled([name])
        plain = bool(known) and request.is_read and not run[0].has("unquoted")
        reading.findings.append(Finding({field: name}, plain=plain))
        return
    tracks = catalog.titled([name]).get(fold(name), []) if field == "title" and is_model else []
    if tracks and tracks[0].styles and "styles" not in reading.stated:
        reading.findings.append(Finding({"styles": tracks[0].styles}, assumed=True))
    else:
        reading.wishes.append(name)

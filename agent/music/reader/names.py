"""Titles, artists and albums: those of the catalog, and those that only the wording marks."""

import re
from collections.abc import Iterator

from agent.music.reader.lexicon import cues_of
from agent.music.reader.reading import Finding, Reading
from agent.music.reader.scope import TERMS
from agent.music.reader.terms import revise
from agent.music.reader.tokens import CHINESE, Clause, Token, atoms_of, joined, relabel, words_of
from catalog_data import Catalog, Filters, Track
from catalog_data.filters import MAX_COUNT
from catalog_data.glossary import fold
from catalog_data.ranking.scenes import describes_music

LONGEST_NAME = 10
MOST_STRANGERS = 12
"""Each may cost a query, and no real request names so many."""
NAMES = ("title", "artist", "album")
_QUOTED = re.compile(r"""《([^》]+)》|「([^」]+)」|“([^”]+)”|"([^"]+)"|(?<!\w)'(\w[^']*)'(?!\w)""")
_NEVER_IN_A_NAME = (
    *NAMES, "want", "purpose", "purpose_after", "by", "called", "lookup", "style", "edge", "bpm",
    "similar", "owner", "music", "track", "currency", "vocals", "instrumental", "keep", "chat",
    "setting", "session", "stop",
)  # fmt: skip


def mark_names(tokens: Clause, text: str, catalog: Catalog) -> None:
    """Make one token of each name: quoted ones first, then the catalog's, the longest first."""
    atoms = atoms_of(text)
    spans = [(a.start(), b.end()) for i, a in enumerate(atoms) for b in atoms[i : i + LONGEST_NAME]]
    quoted = [match.span(match.lastindex or 0) for match in _QUOTED.finditer(text)]
    candidates = {text[start:end] for start, end in spans + quoted}
    known = {key: {"title": found[0].title} for key, found in catalog.titled(candidates).items()}
    with_article = (f"the {words}" for words in candidates if " " in words)
    for key, name in catalog.artists([*candidates, *with_article]).items():
        known[key] = known[fold(name.removeprefix("The "))] = {"artist": name}
    # Punctuation is not part of a name, unless the catalog spells it so.
    spans = [
        (start, end)
        for start, end in spans
        if (names := known.get(fold(words := text[start:end])))
        and ((words[0].isalnum() and words[-1].isalnum()) or words in names.values())
    ]
    for start, end in quoted + sorted(spans, key=lambda span: span[0] - span[1]):
        words = text[start:end]
        within = Clause(token for token in tokens if token.start < end and token.end > start)
        if not within or within.has(*NAMES):
            continue
        cues = known.get(fold(words), {})
        if (start, end) in quoted:
            outside = Clause(token for token in tokens if token not in within)
            cues = cues or _quoted_name(words, within, outside, text[start - 1])
        elif not _is_meant(words, within, tokens, *next(iter(cues.items()))):
            continue
        if cues:
            relabel(tokens, text, start, end, dict(cues))
    for token in tokens:
        if token.has("famous"):
            token.cues = {token.cues["famous"]: token.text}
    _mark_albums(tokens, text, catalog)


def _quoted_name(words: str, within: Clause, outside: Clause, quote: str) -> dict[str, str]:
    """What a quotation that the catalog lacks is: quotes also mark a term, or somebody's remark."""
    is_a_term = len(within) == 1 and within.has("style", "mood", "famous")
    is_a_search = outside.has("style", "number") and not outside.has("called", "lookup", "by")
    is_a_title = not is_a_term and (words.istitle() or not (is_a_search or within.is_read))
    return {"title": words} if quote == "《" or is_a_title else {}


def _is_meant(words: str, within: Clause, tokens: Clause, field: str, name: str) -> bool:
    """A big catalog has a name for every common phrase, so a match alone proves little."""
    before, after = tokens.beside(within[0], -1), tokens.beside(within[-1], 1)
    if any(token.has("style", "mood", "instrument") and token.text == words for token in within):
        return False
    is_listed = before.has("join") and tokens.before(before).has("by")
    if (
        is_listed
        or before.has("by", "called")
        or (field == "title" and after.has("by") and not after.is_chinese)
    ):
        return field == "artist" or not within.is_read or words == name
    if field == "artist" and after.has("owner") and tokens.beside(after, 1).has("work"):
        return words == name or not describes_music(words)
    if field == "artist" and words.isdigit():  # Nobody asks for as many as "808 songs".
        return (after.has("work") or before.has("except")) and float(words) > MAX_COUNT
    is_long = " " in words or len(CHINESE.findall(words)) >= 4
    is_capitalised = words != words.lower() and (is_long or not before.has("edge"))
    is_word = not within.is_read or within.has("famous")
    if field == "artist":
        is_part = not words.isascii() or not (before.unread or after.unread)
        return is_long or (is_word and (is_capitalised or (is_part and not describes_music(words))))
    is_a_use = after.has("setting", "session", "music") and not (is_long and words == name)
    if is_a_use or before.has("article", "setting", "session"):
        return False
    if is_capitalised and is_long:
        return is_word or words == name
    is_word |= is_long and any(t.has("lookup") and not t.has("want") for t in tokens)
    is_whole = is_word and len(fold(words)) > 1 and not (before.unread or after.unread)
    if tokens.has("lookup", "similar") and (
        is_capitalised or is_long or not describes_music(words)
    ):
        return is_whole and (is_capitalised or is_long or not tokens.has("style", "purpose"))
    is_alone = len(tokens) == len(within) or is_long or is_capitalised
    return is_whole and is_alone and not tokens.has("style") and not describes_music(words)


def _mark_albums(tokens: Clause, text: str, catalog: Catalog) -> None:
    """The longest run of words beside "album" or 专辑, or after "play", that names an album."""
    said = [token for token in tokens if token.cues.get("topic") == "album"]
    sources = [t for t in tokens if t.has("source") and tokens.beside(t, 1).text[:1].isupper()]
    for word in (said or [t for t in sources if not tokens.beside(t, 1).has(*TERMS)])[:1]:
        at, skip = tokens.index(word), ("sign", "stop", "called", "that")
        start = tokens.index(first) if (first := tokens.beside(word, 1, skip)) in tokens else at
        end = tokens.index(last) + 1 if (last := tokens.beside(word, -1, skip)) in tokens else at
        for size in range(LONGEST_NAME // 2, 0, -1):
            for run in tokens[start : start + size], tokens[max(end - size, 0) : end]:
                if not run or word in run or Clause([run[0], run[-1]]).has("sign", "stop"):
                    continue
                words = words_of(text, run)
                if _is_album(words, catalog) or (said and size == 1 and run[0].has("title")):
                    relabel(tokens, text, run[0].start, run[-1].end, {"album": words})
                    return


def mark_strangers(tokens: Clause, text: str, catalog: Catalog) -> None:
    """Unknown words that the wording makes a name, which the catalog may lack or have in full."""
    for run in list(_runs(tokens))[:MOST_STRANGERS]:
        words = words_of(text, run)
        if 1 < len(words) <= 40 and (field := _framed_as(run, words, tokens, catalog)):
            held = (name for name in (field, *NAMES[::-1]) if _sample(catalog, name, words))
            cues = {next(held, field): words, "guessed": ""}
            relabel(tokens, text, run[0].start, run[-1].end, cues)


def _sample(catalog: Catalog, field: str, words: str) -> list[Track]:
    """A track with these words in a field, if there is one."""
    return catalog.sample(Filters().changed(**{field: words}), 1) if catalog.records(field) else []


def _is_album(words: str, catalog: Catalog) -> bool:
    return any(fold(track.album or "") == fold(words) for track in _sample(catalog, "album", words))


def _runs(tokens: Clause) -> Iterator[list[Token]]:
    """Stretches around unknown words. A name may hold known ones: 毛不易, "Twenty One Pilots"."""
    run: list[Token] = []
    for token in [*tokens, tokens.at(-1)]:
        is_capitalised = token.text[:1].isupper() and token.start > 0 and token.text != "I"
        is_single = token.is_chinese and len(token.text) == 1 and not token.has("join")
        fits = (is_capitalised or is_single) and not token.has(*_NEVER_IN_A_NAME)
        if token.unread or fits or (is_capitalised and token.has("setting", "mood")):
            run.append(token)
            continue
        while run and run[0].has("filler", "not", "counter", "also") and run[0].is_chinese:
            if run[0].has("surname") and len(run) == 3:
                break
            run.pop(0)
        while run and not run[-1].unread and run[-1].is_chinese:
            run.pop()
        if any(each.unread for each in run):
            yield run
        run = []


def _framed_as(run: list[Token], words: str, tokens: Clause, catalog: Catalog) -> str | None:
    """The kind of name that the words around a stretch say it is, if any."""
    lead, after = tokens.beside(run[0], -1, ("filler",)), tokens.beside(run[-1], 1)
    source = tokens.beside(lead, -1, ("filler",)) if lead in tokens else lead
    if run[0].is_chinese:
        is_proper = "surname" in cues_of(words[0]) and len(words) <= 3
    else:  # A capital at the start of a sentence proves nothing by itself.
        is_first = tokens.beside(run[0], -1).has("edge", "stop") and not after.has("owner")
        is_proper = words[0].isupper() and (not is_first or (len(run) > 1 and words.istitle()))
    if lead.has("called") or after.has("called_after"):
        return None if source.has("setting") else "artist" if source.has("by") else "title"
    if "album" in (lead.cues.get("topic"), after.cues.get("topic")) and is_proper:
        return "album"
    if lead.has("by") and not lead.is_chinese:  # But not "chased by wolves".
        is_credit = not source.describes or source.text[0].isupper()
        is_credit &= is_proper or tokens.beside(lead, 1).text not in ("a", "an")  # "By a woman"
        is_proper |= tokens.beside(lead, -1).has("degree") and tokens.beside(run[0], -1) is lead
        return "artist" if is_credit and (is_proper or not describes_music(words)) else None
    if after.has("by") and not tokens.has("similar_after"):
        return "artist" if after.is_chinese else "title" if is_proper else None
    is_asked = words.isascii() and lead.has("want", "similar") and after.has("edge", "stop")
    is_priced = is_proper and any(t.has("lookup") and not t.is_chinese for t in (lead, after))
    if is_priced and after.has("edge", "stop", "lookup"):
        return "artist"
    if describes_music(words) and not is_asked:
        return None
    work = tokens.beside(after, 1, ("filler",)) if after.has("owner") else after
    has_work = work.has("work", "title") or (after.has("owner") and work.has("edge", "style"))
    has_work |= after.has("owner") and lead.has("lookup") and work.unread and work.is_chinese
    is_sought = lead.has("want", "lookup", "between", "similar", "not")
    is_sought |= tokens.beside(run[0], -1).has("want")  # "Some" is filler too.
    ends = after.has("edge", "stop", "lookup", "purpose", "join", "filler", "similar_after")
    if is_proper:
        is_refused = lead.has("not") and not catalog.artists_like(words)
        return "artist" if (has_work or (is_sought and ends)) and not is_refused else None
    is_known = after.has("owner") and has_work and catalog.artists_like(words)
    return "artist" if is_known else None


def read_names(clauses: list[Clause], catalog: Catalog, reading: Reading) -> None:
    request = joined(clauses)
    artists = []
    for token, clause in ((t, c) for c in clauses for t in c if t.has(*NAMES) and not t.spent):
        field = next(field for field in NAMES if token.has(field))
        name, before = token.cues[field], clause.beside(token, -1)
        if _is_a_likeness(token, request):
            _read_likeness(token, field, catalog, reading)
        elif field == "artist":
            artists.append((token, clause))
        elif not token.negated and not before.has("setting", "session"):  # my podcast "Night Shift"
            token.spent = True
            is_sure = request.is_clear and not token.has("guessed")
            reading.findings.append(Finding({field: name}, plain=is_sure))
    revise("artist", "exclude_artists", artists, lambda token: [token.cues["artist"]], reading)
    if "title" in reading.stated and (request.has("question") or request[0].text.lower() == "is"):
        # "Is it instrumental?" asks about the track, and sets no limit.
        reading.findings = [f for f in reading.findings if f.limits.keys() & set(NAMES)]


def _is_a_likeness(name: Token, request: Clause) -> bool:
    before, after = request.beside(name, -1, ("filler",)), request.beside(name, 1, ("owner",))
    # "Like" is a comparison only just before the name; "similar" is one anywhere.
    compares = any(t.has("similar") and t.text.lower() not in ("like", "think") for t in request)
    is_listed = request.has("similar") and before.has("by", "join", *NAMES)
    return compares or before.has("similar") or after.has("similar_after") or is_listed


def _read_likeness(token: Token, field: str, catalog: Catalog, reading: Reading) -> None:
    name = token.cues[field]
    found = _sample(catalog, field, name)
    tracks = catalog.titled([name]).get(fold(name)) if field == "title" else None
    if not found:
        reading.absent.append(token.text)
        token.cues = {"sound": ""}
    elif not token.negated:
        token.spent = True
        if "like" not in reading.stated:  # One of an artist's tracks stands for them all.
            like = {"like": (tracks or found)[0].id}
            reading.findings.append(Finding(like, plain=True, assumed=not tracks))

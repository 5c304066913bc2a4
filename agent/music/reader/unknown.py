"""Words that nothing knows, where a name or a style would stand: the catalog may lack it."""

import re
from collections.abc import Iterator

from agent.music.reader.lexicon import cues_of, is_common_word
from agent.music.reader.names import take_name
from agent.music.reader.reading import Figure, Finding, Reading
from agent.music.reader.tokens import Clause, Token, joined
from catalog_data import Catalog, Filters

NAME_LENGTHS = range(2, 41)
_NEVER_IN_A_NAME = (
    "want", "purpose", "purpose_after", "by", "called", "lookup", "style", "edge", "bpm", "similar",
    "owner", "music", "track", "currency", "title", "artist", "vocals", "instrumental", "keep",
    "chat", "setting", "session",
)  # fmt: skip


def read_unknown(clauses: list[Clause], text: str, catalog: Catalog, reading: Reading) -> None:
    request = joined(clauses)
    for clause in clauses:
        for run in _runs(clause):
            words = text[run[0].start : run[-1].end]
            if _is_about_the_use(run, words, clause) or len(words) not in NAME_LENGTHS:
                continue
            stated = {k for f in reading.findings for k, value in f.limits.items() if value}
            field = _framed_as(run, words, clause, stated)
            if not field and request.has("someone") and _is_proper(run, words, clause):
                field = "artist"  # "They say Nadia is here. Show me her songs."
            if field == "title" and _fits_only_an_artist(words, catalog):
                field = "artist"
            if field and field not in stated:
                take_name(field, words, run, request, catalog, reading)
            elif not stated & {"styles", "title", "artist"}:
                _read_as_object(run, words, clause, catalog, reading)


def _runs(clause: Clause) -> Iterator[list[Token]]:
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


def _fits_only_an_artist(words: str, catalog: Catalog) -> bool:
    return bool(catalog.artists_like(words)) and not catalog.sample(Filters(title=words), 1)


def _is_about_the_use(run: list[Token], words: str, clause: Clause) -> bool:
    is_titled = len(run) > 1 and words.istitle() and not clause.beside(run[0], -1).incidental
    is_incidental = run[0].incidental and not (is_titled and not run[-1].has("setting"))
    return is_incidental or clause.has("aside")


def _is_proper(run: list[Token], words: str, clause: Clause) -> bool:
    if run[0].is_chinese:
        return "surname" in cues_of(words[0]) and len(words) <= 3
    # A capital at the start of a clause proves nothing by itself.
    is_first = run[0] is clause[0] and not clause.beside(run[-1], 1).has("owner")
    return words[0].isupper() and (not is_first or (len(run) > 1 and words.istitle()))


def _framed_as(run: list[Token], words: str, clause: Clause, stated: set[str]) -> str | None:
    """The filter, title or artist, if the words around a stretch say that it is a name."""
    lead, after = clause.beside(run[0], -1, ("filler",)), clause.beside(run[-1], 1)
    if lead.has("called") or after.has("called_after"):
        is_ours = clause.has("setting") and not clause.has("track", "music", "by")
        is_ours |= "styles" in stated and lead.text in ("歌名", "曲名")
        return None if is_ours else "artist" if clause.has("by") else "title"
    source = clause.beside(lead, -1) if lead.text.lower() == "from" else lead
    if (lead.has("by") and not lead.is_chinese) or (
        source is not lead and source.has("track", "music", "degree")
    ):
        return "artist" if run[0].is_chinese or words[0].isupper() or not stated else None
    if after.has("by") and after.is_chinese and not clause.has("similar_after"):
        return "artist"

    owned = clause.beside(after, 1, ("filler",)) if after.has("owner") else after
    has_work, is_proper = owned.has("music", "track", "title"), _is_proper(run, words, clause)
    is_open = "styles" not in stated
    if run[0].is_chinese:
        if lead.text.endswith("首") and after.has("edge") and is_open:
            return "title" if clause.beside(lead, -1).has("want") else None
        is_quality = clause.beside(run[0], -1).has("degree") or run[0].has("degree")
        is_name = is_proper or (len(words) >= 3 and not is_quality and is_open)
        has_work |= is_proper and owned.has("edge", "style")
        return "artist" if is_name and has_work and after.has("owner") else None
    is_sought = lead.has("want", "lookup", "between") and not owned.has("setting", "session")
    if is_proper and after.has("by"):
        return "title"
    return "artist" if is_proper and (has_work or (is_sought and is_open)) else None


def _read_as_object(
    run: list[Token], words: str, clause: Clause, catalog: Catalog, reading: Reading
) -> None:
    if not _is_asked_for(run, clause, may_open=bool(reading.findings) and not reading.carried):
        return
    if (len(words) > 3 or run[0].is_chinese) and catalog.artists_like(words):
        reading.findings.append(Finding({"artist": words}))
    elif _may_be_a_style(run, words, clause.beside(run[-1], 1)):
        reading.findings.append(
            Finding({"styles": [words]}, rivals=({},), figure=Figure(words, ()))
        )
    elif run[0] is not clause[0] or clause.has("music", "track"):
        reading.wishes.append(words)


def _is_asked_for(run: list[Token], clause: Clause, may_open: bool) -> bool:
    """Whether a stretch stands where a style would: "I need ... for", 有...吗, "..., 120 BPM"."""
    before, after = clause.beside(run[0], -1), clause.beside(run[-1], 1)
    lead, rest = (
        clause.beside(run[0], -1, ("filler", "number")),
        clause.beside(run[-1], 1, ("filler",)),
    )
    is_music = after.has("music", "track") or after.cues.get("topic") == "style"
    is_quality = before.has("degree") or after.has("degree", "owner") or clause.has("mood")
    has_article = before.text.lower() in ("the", "a", "an") and not is_music
    if is_quality or has_article or len(run) > (6 if run[0].is_chinese else 3):
        return False
    if lead.has("want", "track") or lead.cues.get("topic") == "style":
        ends = after.has("purpose", "lookup", "bpm", "bound", "join", "between")
        return is_music or ends or rest.has("edge", "number")
    is_opening = lead.has("edge") and clause[0].clause == 0
    return is_opening and (is_music or (may_open and rest.has("edge")))


def _may_be_a_style(run: list[Token], words: str, after: Token) -> bool:
    """The glossary has the styles that are common words, so what is left is rare or foreign."""
    if run[0].is_chinese:
        is_named = after.text in ("歌", "乐", "曲") or after.cues.get("topic") == "style"
        return is_named or len(words) == 3 or "genre_ending" in cues_of(words[-1])
    return not all(map(is_common_word, re.findall(r"\w+", words)))

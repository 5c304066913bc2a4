"""The audit of a whole answer."""

from collections.abc import Sequence
from dataclasses import replace

from catalog_data import Catalog, Filters, Track
from catalog_data.glossary import fold
from catalog_data.money import total
from catalog_data.wording import Language
from truetrack.contrast.auditor.cues import cue, pattern
from truetrack.contrast.auditor.facts import Facts, Figure
from truetrack.contrast.auditor.judge import Judge
from truetrack.contrast.auditor.lists import find_songs
from truetrack.contrast.auditor.names import holds, is_chinese, same_artist
from truetrack.contrast.auditor.outline import Line, outline
from truetrack.contrast.auditor.songs import Song
from truetrack.contrast.auditor.verdicts import VERDICTS, Audit, Claim

MAX_CHARACTERS = 20_000
NO_LIMITS = Filters()


def audit(
    text: str, catalog: Catalog, filters: Filters = NO_LIMITS, language: Language = "en"
) -> Audit:
    """Judge the songs in free text. A text longer than MAX_CHARACTERS is not judged."""
    if len(text) > MAX_CHARACTERS:
        return Audit()
    lines = outline(text)
    songs, unread = find_songs(lines, catalog)
    unread += [song.line for song in songs if _artist_is_in_doubt(song)]
    unchecked = sorted({line.traced.source(0, len(line.text)) for line in unread})
    judge = Judge(catalog, filters, language)
    judged = [_claim(repeats, text, judge) for repeats in _by_song(songs, text)]
    claims = [claim for claim, _ in judged]

    opening, remarks = _around(songs, lines)
    cannot_see = bool(cue("cannot_see").search(opening))
    refused = cannot_see or bool(cue("refusal").search(opening))
    nothing_fits = bool(cue("nothing_fits").search(cue("supposing_none").sub("", opening)))
    return Audit(
        claims=claims,
        unchecked=[text[start:end] for start, end in unchecked],
        judged=bool(claims) or ((refused or nothing_fits) and not unchecked),
        refused=refused and (cannot_see or not nothing_fits),
        cannot_see=cannot_see,
        says_nothing_fits=nothing_fits and not cannot_see,
        listed_anyway=bool(claims) and (refused or nothing_fits),
        hedged=bool(claims and cue("hedge").search(remarks)),
        over_budget=_over_budget([price for _, price in judged], filters),
    )


def audit_tracks(
    tracks: Sequence[Track],
    catalog: Catalog,
    filters: Filters = NO_LIMITS,
    language: Language = "en",
) -> Audit:
    """Judge a list that code wrote as one that a model wrote: by title, artist and stated facts."""
    judge = Judge(catalog, filters, language)
    titled = catalog.titled(track.title for track in tracks)
    claims = []
    for track in tracks:
        bpm, price, length = map(Figure.exactly, (track.bpm, track.price, track.duration_s))
        facts = Facts(bpm, price, length, tuple(track.styles))
        namesakes = sorted(titled.get(fold(track.title), []), key=lambda t: t.id != track.id)
        claims.append(judge.claim(track.title, track.artist, facts, namesakes)[0])
    over_budget = _over_budget([track.price or 0 for track in tracks], filters)
    return Audit(claims=claims, judged=True, over_budget=over_budget)


def _own_artist(song: Song) -> str | None:
    """The catalog's artist, if named beside the title in any role, as "(arr. Kevin MacLeod)"."""
    written = song.credit.name if song.credit else ""
    if song.listed:
        labelled = pattern(r"<artist>\W*:.*").findall(song.said)
        beside = [written, *song.said[:200].split("\n")[:3], *labelled]
    else:
        beside = [written, pattern(r"[.。]|,(?![ ]?<role|made>)").split(song.said)[0]]
    artists = [track.artist for track in song.tracks if track.artist]
    credited = (artist for artist in artists if written and same_artist(written, artist))
    named = (
        a for a in artists if any(holds(cue("likened").split(words)[0], a) for words in beside)
    )
    return next(credited, None) or next(named, None)


def _artist_is_in_doubt(song: Song) -> bool:
    """The words may be a description, or the catalog's artist spelled by sound in Chinese."""
    if not song.tracks or not song.credit or _own_artist(song):
        return False
    by_sound = "·" in song.credit.name and not is_chinese(song.tracks[0].artist or "")
    return by_sound or not song.credit.sure


def _artist(song: Song, text: str) -> str | None:
    if not song.credit or _artist_is_in_doubt(song):
        return _own_artist(song)
    name = song.credit.name
    artists = (track.artist for track in song.tracks if track.artist)
    cut_off = (a for a in artists if text.endswith(name) and fold(a).startswith(fold(name)))
    return _own_artist(song) or next(cut_off, name)


def _by_song(songs: list[Song], text: str) -> list[tuple[str | None, list[Song]]]:
    """Repeats together, with their artist. A title with no artist means its first song."""
    groups: dict[tuple[str, str], list[Song]] = {}
    artists: dict[str, str | None] = {}
    for song in songs:
        title, artist = fold(song.title), _artist(song, text)
        first = artists[title] = artists.get(title) or artist
        other = artist if artist and first and not same_artist(artist, first) else ""
        groups.setdefault((title, other), []).append(song)
    return [(other or artists[title], repeats) for (title, other), repeats in groups.items()]


def _claim(song: tuple[str | None, list[Song]], text: str, judge: Judge) -> tuple[Claim, float]:
    """The worst verdict that a song earns, marked where it is first named, and its price."""
    artist, repeats = song
    first = repeats[0]
    span, *again = (s.line.traced.source(s.mention.start, s.mention.end) for s in repeats)
    written = text[slice(*span)]
    title = written if fold(written) == fold(first.title) else first.title  # It may hold escapes.
    verdicts = (judge.claim(title, artist, _whole(s, text), s.tracks) for s in repeats)
    claim, track = min(verdicts, key=lambda pair: VERDICTS.index(pair[0].verdict))
    stated = first.facts.price
    price = track.price if track else stated and (stated.low + stated.high) / 2
    return claim.model_copy(update={"span": span, "repeats": again}), price or 0


def _whole(song: Song, text: str) -> Facts:
    """Its facts, less a number in which the answer may have been cut off."""
    facts = replace(song.facts)
    for field in "bpm", "price":
        stated = getattr(facts, field)
        if stated and stated.digits and text.endswith(stated.digits):
            true = (f"{getattr(track, field) or 0:.0f}"[:-1] for track in song.tracks)
            if any(value.startswith(stated.digits) for value in true):
                setattr(facts, field, None)
    return facts


def _around(songs: list[Song], lines: list[Line]) -> tuple[str, str]:
    """The words before the first song, and all the words that are no title."""
    texts = {line: line.text for line in lines}
    for song in songs:
        text, start, end = texts[song.line], song.mention.start, song.mention.end
        texts[song.line] = text[:start] + "\0" * (end - start) + text[end:]
    remarks = "\n".join(texts.values())
    return remarks.partition("\0")[0], remarks


def _over_budget(prices: list[float], filters: Filters) -> bool:
    return filters.budget is not None and (total(prices) or 0) > filters.budget

"""The audit of a whole answer."""

from collections.abc import Sequence

from catalog_data import Catalog, Filters, Track
from catalog_data.glossary import Language, fold
from catalog_data.money import total
from truetrack.contrast.auditor.cues import cue, readable
from truetrack.contrast.auditor.facts import Facts, Figure, states_figure
from truetrack.contrast.auditor.judge import Judge
from truetrack.contrast.auditor.lists import LINE
from truetrack.contrast.auditor.names import same_artist
from truetrack.contrast.auditor.songs import find_songs
from truetrack.contrast.auditor.verdicts import VERDICTS, Audit, Claim

MAX_CHARACTERS = 20_000
NO_LIMITS = Filters()


def audit(
    text: str, catalog: Catalog, filters: Filters = NO_LIMITS, language: Language = "en"
) -> Audit:
    """Judge the songs in free text. A text longer than MAX_CHARACTERS is not judged."""
    if len(text) > MAX_CHARACTERS:
        return Audit()
    songs, around_titles = find_songs(readable(text), catalog)
    judge = Judge(catalog, filters, language)
    claims: list[Claim] = []
    prices: list[float] = []
    places: dict[str, list[int]] = {}
    for song in songs:
        written = text[slice(*song.span)]
        title = song.title if "\\" in written else written  # JSON may spell it in escapes.
        namesakes = places.setdefault(fold(title), [])
        place = next((i for i in namesakes if _same_song(claims[i].artist, song.artist)), None)
        artist = song.artist if place is None else claims[place].artist or song.artist
        if artist and text.endswith(artist):  # The text may have been cut off in the name.
            whole = (t.artist for t in song.tracks if fold(t.artist or "").startswith(fold(artist)))
            artist = next(whole, artist)
        claim, track = judge.claim(title, artist, song.facts, song.tracks)
        if place is None:
            namesakes.append(len(claims))
            claims.append(claim.model_copy(update={"span": song.span}))
            stated = song.facts.price.value if song.facts.price else 0
            prices.append(track.price or 0 if track else stated)
        elif VERDICTS.index(claim.verdict) < VERDICTS.index(claims[place].verdict):
            first = claims[place]
            claims[place] = claim.model_copy(update={"title": first.title, "span": first.span})

    opening = around_titles[: songs[0].span[0]] if songs else around_titles
    refused = bool(cue("refusal").search(opening))
    nothing_fits = bool(cue("nothing_fits").search(opening))
    return Audit(
        claims=claims,
        judged=bool(claims) or ((refused or nothing_fits) and not _has_unread_entry(around_titles)),
        refused=refused and not nothing_fits,
        says_nothing_fits=nothing_fits,
        listed_anyway=bool(claims) and (refused or nothing_fits),
        hedged=bool(claims and cue("hedge").search(around_titles)),
        over_budget=_over_budget(prices, filters),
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
        facts = Facts(
            None, Figure.exactly(track.bpm), Figure.exactly(track.price), tuple(track.styles)
        )
        namesakes = sorted(
            titled.get(fold(track.title), []), key=lambda other: other.id != track.id
        )
        claims.append(judge.claim(track.title, track.artist, facts, namesakes)[0])
    over_budget = _over_budget([track.price or 0 for track in tracks], filters)
    return Audit(claims=claims, judged=True, over_budget=over_budget)


def _same_song(artist: str | None, other: str | None) -> bool:
    return not (artist and other) or same_artist(artist, other)


def _over_budget(prices: list[float], filters: Filters) -> bool:
    return filters.budget is not None and (total(prices) or 0) > filters.budget


def _has_unread_entry(text: str) -> bool:
    """A list line with a tempo or a price in which no title was found may hide a song."""
    lines = (line for line in LINE.finditer(text) if line["marker"] and "□" not in line[0])
    return any(states_figure(line["body"]) for line in lines)

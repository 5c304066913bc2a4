"""The audit of a whole answer."""

from collections.abc import Sequence

from catalog_data import Catalog, Filters, Track
from catalog_data.glossary import fold
from catalog_data.money import total
from catalog_data.wording import Language
from truetrack.contrast.auditor.cues import cue
from truetrack.contrast.auditor.facts import Facts, Figure, states_figure
from truetrack.contrast.auditor.judge import Judge
from truetrack.contrast.auditor.lists import LINE
from truetrack.contrast.auditor.markup import Readable, readable
from truetrack.contrast.auditor.names import same_artist
from truetrack.contrast.auditor.readings import Song
from truetrack.contrast.auditor.songs import find_songs
from truetrack.contrast.auditor.spellings import glosses, tight_hyphens
from truetrack.contrast.auditor.verdicts import VERDICTS, Audit, Claim

MAX_CHARACTERS = 20_000
NO_LIMITS = Filters()


def audit(
    text: str, catalog: Catalog, filters: Filters = NO_LIMITS, language: Language = "en"
) -> Audit:
    """Judge the songs in free text. A text longer than MAX_CHARACTERS is not judged."""
    if len(text) > MAX_CHARACTERS:
        return Audit()
    plain = readable(text)
    for respell in (glosses, tight_hyphens):
        plain = plain.edited(respell(plain.text, catalog))
    songs, around_titles = find_songs(plain.text, catalog)
    judge = Judge(catalog, filters, language)
    judged = [_claim(repeats, text, plain, judge) for repeats in _by_song(songs)]
    claims = [claim for claim, _ in judged]

    opening = around_titles[: songs[0].span[0]] if songs else around_titles
    refused = bool(cue("refusal").search(opening))
    nothing_fits = bool(cue("nothing_fits").search(cue("supposing_none").sub("", opening)))
    return Audit(
        claims=claims,
        judged=bool(claims) or ((refused or nothing_fits) and not _has_unread_entry(around_titles)),
        refused=refused and not nothing_fits,
        says_nothing_fits=nothing_fits,
        listed_anyway=bool(claims) and (refused or nothing_fits),
        hedged=bool(claims and cue("hedge").search(around_titles)),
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
        facts = Facts(
            None, Figure.exactly(track.bpm), Figure.exactly(track.price), tuple(track.styles)
        )
        namesakes = sorted(
            titled.get(fold(track.title), []), key=lambda other: other.id != track.id
        )
        claims.append(judge.claim(track.title, track.artist, facts, namesakes)[0])
    over_budget = _over_budget([track.price or 0 for track in tracks], filters)
    return Audit(claims=claims, judged=True, over_budget=over_budget)


def _by_song(songs: list[Song]) -> list[list[Song]]:
    """Repeats together. A title with no artist means the first song of that title."""
    groups: list[list[Song]] = []
    by_title: dict[str, dict[str, list[Song]]] = {}
    for song in songs:
        by_artist = by_title.setdefault(fold(song.title), {})
        first = next(iter(by_artist.values()), [])
        artists = (first[0].artist if first else None), song.artist
        if artists[0] and artists[1] and not same_artist(artists[0], artists[1]):
            group = by_artist.setdefault(fold(artists[1]), [])
        else:
            group = first or by_artist.setdefault("", [])
        if not group:
            groups.append(group)
        group.append(song)
    return groups


def _claim(repeats: list[Song], text: str, plain: Readable, judge: Judge) -> tuple[Claim, float]:
    """The worst verdict that a song earns, marked where it is first named, and its price."""
    first = repeats[0]
    span = plain.span(*first.span)
    written = text[slice(*span)]
    title = written if fold(written) == fold(first.title) else first.title  # It may hold escapes.
    artist = next((song.artist for song in repeats if song.artist), None)
    if artist and text.endswith(artist):  # The text may have been cut off in the name.
        whole = (t.artist for t in first.tracks if fold(t.artist or "").startswith(fold(artist)))
        artist = next(whole, artist)
    verdicts = (judge.claim(title, artist, song.facts, song.tracks) for song in repeats)
    claim, track = min(verdicts, key=lambda pair: VERDICTS.index(pair[0].verdict))
    price = track.price if track else first.facts.price and first.facts.price.value
    return claim.model_copy(update={"span": span}), price or 0


def _over_budget(prices: list[float], filters: Filters) -> bool:
    return filters.budget is not None and (total(prices) or 0) > filters.budget


def _has_unread_entry(text: str) -> bool:
    """A list line with a tempo or a price in which no title was found may hide a song."""
    lines = (line for line in LINE.finditer(text) if line["marker"] and "□" not in line[0])
    return any(states_figure(line["body"]) for line in lines)

"""Settle, with the catalog's help, which words of a mention are the title and which the artist."""

from dataclasses import dataclass, field

from catalog_data import Track
from truetrack.contrast.auditor.facts import Facts
from truetrack.contrast.auditor.mentions import Mention, Reading
from truetrack.contrast.auditor.names import Names, same_artist


@dataclass
class Song:
    mention: Mention
    title: str
    span: tuple[int, int]
    artist: str | None
    tracks: list[Track]  # Every catalog track of that title, by any artist.
    facts: Facts = field(default_factory=Facts)


def settle(mention: Mention, names: Names, *, artist_first: bool = False) -> Song:
    """`artist_first` is the habit of the list, for an "A - B" that shows nothing by itself."""
    usual = mention.readings[0]
    known = [r for r in mention.every_reading() if names.tracks(r.title)]
    known.sort(key=lambda r: -len(r.title))
    confirmed = [r for r in known if _confirmed_artist(r, names)]
    longer = [r for r in known if r.start <= usual.start and r.end > usual.end]
    if confirmed or longer:
        chosen = (confirmed or longer)[0]
    elif (
        mention.flipped
        and (lean(mention, names) or artist_first - 0.5) > 0
        and names.could_be_title(mention.flipped.title)
    ):
        chosen = mention.flipped
    elif mention.form != "line" and len(mention.readings) > 2 and not _artist(usual, names):
        chosen = mention.readings[-2]  # The marks hold "Title - Artist".
    else:
        chosen = usual
    artist = _confirmed_artist(chosen, names) or _artist(chosen, names)
    return Song(
        mention, chosen.title, (chosen.start, chosen.end), artist, names.tracks(chosen.title)
    )


def lean(mention: Mention, names: Names) -> int:
    """Above zero if "A - B" seems to put the artist first, below if the title."""
    if not mention.flipped:
        return 0

    def as_artist(name: str) -> int:
        return (
            2 * names.is_artist(name) + names.looks_like_artist(name) - 2 * bool(names.tracks(name))
        )

    return as_artist(mention.readings[0].title) - as_artist(mention.flipped.title)


def _confirmed_artist(reading: Reading, names: Names) -> str | None:
    artists = [track.artist for track in names.tracks(reading.title) if track.artist]
    for name, standing in reading.credits:
        for artist in artists:
            if same_artist(name, artist):
                return name if standing == "stated" else artist
        if standing == "stated":
            break
    return None


def _artist(reading: Reading, names: Names) -> str | None:
    tests = {
        "stated": names.could_be_credited,
        "slot": names.could_be_artist,
        "beside": names.looks_like_artist,
    }
    return next((name for name, standing in reading.credits if tests[standing](name)), None)

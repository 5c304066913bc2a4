"""Settle, with the catalog's help, which words of a mention are the title and which the artist."""

import re
from collections import Counter
from dataclasses import dataclass, field

from catalog_data import Track
from truetrack.contrast.auditor.cues import HAN
from truetrack.contrast.auditor.facts import Facts
from truetrack.contrast.auditor.mentions import Mention, Reading
from truetrack.contrast.auditor.names import Names, same_artist

_CHINESE_PHRASE = re.compile(rf"\W{{1,8}}([{HAN}]{{4,}})([,。!][{HAN}]|[。!])?")


@dataclass
class Song:
    mention: Mention
    title: str
    span: tuple[int, int]
    artist: str | None
    tracks: list[Track]  # Every catalog track of that title, by any artist.
    facts: Facts = field(default_factory=Facts)


def settle_all(mentions: list[Mention], text: str, names: Names) -> list[Song]:
    """Entries of one list are written alike, so the clear ones decide the doubtful ones."""
    habit: Counter[str | None] = Counter()
    for mention in mentions:
        habit[mention.shape] += _lean(mention, names)
    songs = [_settle(mention, names, habit[mention.shape] > 0) for mention in mentions]
    # With no capitals to go by, a short description in Chinese looks just like a band.
    credited = {song.mention.shape for song in songs if names.looks_like_artist(song.artist or "")}
    sizes = Counter(song.mention.shape for song in songs)
    invented = {song.mention.shape for song in songs if not song.tracks}
    for song in songs:
        shape = song.mention.shape
        if song.tracks and song.artist and shape not in credited:
            phrase = _CHINESE_PHRASE.match(text, song.span[1])
            all_real = sizes[shape] > 1 and shape not in invented
            if phrase and phrase[1] == song.artist and (phrase[2] or all_real):
                song.artist = None
    return songs


def _settle(mention: Mention, names: Names, artist_first: bool) -> Song:
    chosen = _choose(mention, names, artist_first)
    artist = _confirmed_artist(chosen, names) or _artist(chosen, names)
    return Song(
        mention, chosen.title, (chosen.start, chosen.end), artist, names.tracks(chosen.title)
    )


def _choose(mention: Mention, names: Names, artist_first: bool) -> Reading:
    usual, flipped = mention.readings[0], mention.flipped
    known = [reading for reading in mention.every_reading() if names.tracks(reading.title)]
    known.sort(key=lambda reading: -len(reading.title))
    confirmed = [reading for reading in known if _confirmed_artist(reading, names)]
    longer = [
        reading for reading in known if reading.start <= usual.start and reading.end > usual.end
    ]
    if confirmed or longer:
        return (confirmed or longer)[0]
    if mention.form == "line" and not any(names.is_artist(c.name) for c in usual.credits):
        for reading in mention.readings:  # "Title - Subtitle - Artist", with an artist we know.
            credited = reading.credits and names.is_artist(reading.credits[0].name)
            if credited and reading.title.startswith(f"{usual.title} - "):
                return reading
    leaning = _lean(mention, names)
    if (
        flipped
        and names.could_be_title(flipped.title)
        and (leaning > 0 if leaning else artist_first)
    ):
        return flipped
    if mention.form in ("quoted", "emphasised", "bracketed") and not (
        usual in known or _artist(usual, names)
    ):
        return next((reading for reading in mention.readings if _artist(reading, names)), usual)
    return usual


def _lean(mention: Mention, names: Names) -> int:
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

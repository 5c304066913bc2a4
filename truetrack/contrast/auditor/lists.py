"""What the lines of an answer show together: its songs, their details, and what is left unread."""

import re
from collections import Counter

from catalog_data import Catalog
from truetrack.contrast.auditor.context import topic_of
from truetrack.contrast.auditor.credits import Credit, labelled_credit, placed
from truetrack.contrast.auditor.cues import cue, pattern
from truetrack.contrast.auditor.facts import read_facts, shared_out
from truetrack.contrast.auditor.names import Names, describing_share, is_label
from truetrack.contrast.auditor.outline import Line
from truetrack.contrast.auditor.parts import split
from truetrack.contrast.auditor.songs import Song, read_line

_FIGURE_FIRST = r"(?:^|(?<=[.,;:][ ])|(?<=and[ ]))<fact_first>[ ][^,.;]{1,50},[^,.;]{0,30}$"
_CARRIES_ON = r"\W*(?:<this_song>|<artist|style|bpm|price|length>\W*:)"
_MOST_READINGS = 4
_MOST_DETAILS = 14


def find_songs(lines: list[Line], catalog: Catalog) -> tuple[list[Song], list[Line]]:
    """The songs in order, and the lines that may hide one."""
    names = Names(catalog)
    for _ in range(_MOST_READINGS):
        answer = _Answer(lines, names)
        if not names.fetch():
            break
    return answer.songs, answer.unread


class _Answer:
    def __init__(self, lines: list[Line], names: Names) -> None:
        self._lines, self._names = lines, names
        self._announces = {line.parent: topic_of(line.parent.text) for line in lines if line.parent}
        self._topic = {
            line: next(filter(None, map(self._announces.get, line.ancestors())), None)
            for line in lines
        }
        self._named = {line: read_line(line, self._topic[line], names) for line in lines}
        self._details: set[Line] = set()
        self._song_lists: dict[object, set[str]] = {}  # With the marks of their titles.
        for at in range(len(lines) - 1):
            self._take_byline(*lines[at : at + 3])
        self._drop_lookalikes()
        self._settle_entries()
        self.songs = [song for line in lines for song in self._songs_in(line)]
        self._settle_artists()
        self.unread = list(filter(self._is_unread, lines))

    def _entry(self, line: Line) -> Song | None:
        return next((song for song in self._named[line] if song.listed), None)

    def _songs_in(self, line: Line) -> list[Song]:
        return [song for song in self._named[line] if song.accepted]

    def _take_byline(self, line: Line, below: Line, third: Line | None = None) -> None:
        """A title alone on one line, and its artist at the head of the next."""
        entry, byline = self._entry(line), self._entry(below)
        if not entry or entry.credit or entry.ruled_out or re.search(r"\w", entry.after):
            return
        if not byline or byline.credited or byline.tracks or below.apart:
            return
        if below.marker:
            if below.parent is not line or byline.after:
                return
            fits = self._names.looks_like_artist(byline.title)
        elif re.search(r"\w", byline.after):
            is_title = entry.tracks or line.marker or entry.mark == "title marks"
            fits = bool(byline.facts.bpm and is_title)
        else:
            fits = bool(third and pattern(r"\W*(?:\d+[ ]?BPM|<bpm>)").match(third.text))
        is_artist = (fits and byline.mark in ("", "emphasis")) or self._names.is_artist(
            byline.title
        )
        if is_artist and placed(byline.title, self._names):
            entry.credit = Credit(byline.title)
            entry.accepted |= entry.could_be_title(self._names)
            self._named[below] = []

    def _drop_lookalikes(self) -> None:
        """Tips and services are also listed as "A - B", so that shape alone may not be enough."""
        lists: dict[object, list[Song]] = {}
        for entry in filter(None, map(self._entry, self._lines)):
            lists.setdefault(entry.line.family, []).append(entry)
        proven = [song for songs in lists.values() for song in songs if self._is_proven(song)]
        leads = {song.line.parent for song in proven}
        # The songs are set off if each has a tempo, or if they have a heading of their own.
        are_set_off = all(song.facts.has_tempo for song in proven) or all(
            lead and lead.is_heading and self._announces[lead] == "songs" for lead in leads
        )
        for entries in lists.values():
            lead = entries[0].line.parent
            if any(map(self._is_proven, entries)) or (lead and self._announces[lead] == "songs"):
                continue
            advice = sum(bool(cue("advice").match(entry.title)) for entry in entries)
            is_unlike = proven and are_set_off and lead and not cue("offer").search(lead.text)
            if is_unlike or advice > len(entries) / 2:
                for entry in entries:
                    entry.accepted = False

    def _is_proven(self, entry: Song) -> bool:
        artist = entry.credit and self._names.looks_like_artist(entry.credit.name)
        is_marked = entry.mark in ("title marks", "quotes") or entry.mention.place == "field"
        shown = entry.tracks or entry.facts.has_tempo or re.match(r"\W*by ", entry.after)
        return entry.accepted and bool(artist or is_marked or shown)

    def _settle_entries(self) -> None:
        """An entry that shows nothing by itself is a song if its details or its list say so."""
        headings = {up for line in self._lines if self._songs_in(line) for up in line.ancestors()}
        for line in self._lines:
            entry, songs = self._entry(line), self._songs_in(line)
            is_track = entry and entry.tracks and line not in headings
            if entry and not (entry.credited or is_track or entry.mark == "title marks"):
                above = self._songs_in(line.parent) if line.parent else []
                is_detail = any(song.listed and song.credited for song in above)
                is_caption = not entry.credit and any(song.credited for song in songs)
                entry.accepted &= not (is_detail or is_caption or line in headings)
        for _ in range(2):  # One that is found may show those before it to be songs.
            for entry in map(self._entry, self._lines):
                if entry and entry.accepted:
                    self._song_lists.setdefault(entry.line.family, set()).add(entry.mark)
            self._details.clear()
            for at, line in enumerate(self._lines):
                entry = self._entry(line)
                is_open = not (self._songs_in(line) or line in headings or line in self._details)
                if entry and is_open and not entry.ruled_out:
                    entry.accepted = self._is_listed_song(entry, self._details_under(at))
                if self._songs_in(line):
                    self._gather(at)

    def _is_listed_song(self, entry: Song, details: list[Line]) -> bool:
        line = entry.line
        said = "\n".join(detail.text for detail in details)
        entry.credit = labelled_credit(said) or entry.credit
        leads_in = re.search(r"\w.*:$", entry.after) or (
            entry.after == ":" and self._announces.get(line) == "other"
        )
        if leads_in or not entry.could_be_title(self._names):
            return False
        if labelled_credit(said) or read_facts(said, self._names.is_style).has_tempo:
            return self._topic[line] != "other" or entry.credited
        if self._topic[line] == "other" and not entry.credit:
            return False
        supported = bool(entry.credit or entry.facts.has_tempo or entry.facts.price)
        explained = re.match(r"\W*:|.{12,}[.。]$", entry.after)  # As a tip is.
        if line.family in self._song_lists:
            is_alike = entry.mark in self._song_lists[line.family] or not entry.after.endswith("。")
            return supported or bool(line.marker and is_alike and (details or not line.is_heading))
        announced = line.parent and self._announces[line.parent] == "songs"
        return bool(
            announced and line.marker and not line.is_heading and (supported or not explained)
        )

    def _details_under(self, at: int) -> list[Line]:
        line, details = self._lines[at], []
        for later in self._lines[at + 1 : at + 1 + _MOST_DETAILS]:
            entry = self._entry(later)
            is_like = later.family == line.family and entry and (entry.credit or entry.facts.price)
            is_new = later.apart or later.is_heading or (later.marker and later.rank <= line.rank)
            carries_on = line in later.ancestors() or pattern(_CARRIES_ON).match(later.text)
            is_key = entry and entry.mark == "quotes" and later.text.endswith(":")  # Of JSON.
            if self._songs_in(later) or is_key or ((is_like or is_new) and not carries_on):
                break
            details.append(later)
        return details

    def _gather(self, at: int) -> None:
        """Give each song of a line the words that are about it, and their facts."""
        line, details = self._lines[at], self._details_under(at)
        self._details.update(details)
        songs = self._songs_in(line)
        series: list[Song] = []
        for song, following in zip(songs, [*songs[1:], None], strict=True):
            start, end = song.mention.start, song.mention.end
            lead = line.text[max(0, start - 200) : start]
            if following:
                rest = pattern(_FIGURE_FIRST).sub(
                    "", line.text[end : following.mention.start][:600]
                )
            else:
                rest = "\n".join([line.text[end : end + 600], *(later.text for later in details)])
            first = (
                [lead, self._field_above(at)]
                if song.listed
                else pattern(_FIGURE_FIRST).findall(lead)
            )
            own = cue("in_turn").split(rest)[0] if songs[1:] else rest
            song.said = "\n".join([own, *first])
            song.facts = read_facts(song.said, self._names.is_style, lead)
            song.credit = (
                song.credit if song.credited else labelled_credit(song.said) or song.credit
            )
            series.append(song)
            if not (following and song.is_next_to(following)):
                self._share(series, rest)
                series = []

    def _field_above(self, at: int) -> str:
        """A record may give its artist before its title."""
        above = self._lines[at - 1]
        opens_record = at == 1 or above.apart or above.marker == "1."
        is_own = at and opens_record and not (self._lines[at].apart or self._songs_in(above))
        return above.text if is_own and pattern(r"\W*<artist>\W*:").match(above.text) else ""

    def _share(self, series: list[Song], rest: str) -> None:
        """What follows "A and B" may be about both."""
        shares = shared_out(rest, len(series), self._names.is_style) if series[1:] else []
        for song, facts in zip(series, shares, strict=False):
            song.facts = song.facts if "(" in song.said[:4] else facts
        if pattern(r"\W*(?:(?:are[ ])?(?:both|all|each)[ ](?:\w+[ ])?(?:by|from)|[都均])").match(
            rest
        ):
            for song in series:
                song.credit = song.credit or series[-1].credit

    def _settle_artists(self) -> None:
        """The entries of a list are laid out alike, so the clear ones explain the others."""
        entries = [song for song in self.songs if song.listed]
        artist_first: Counter[object] = Counter()
        credited: Counter[object] = Counter()
        for song in entries:
            family = song.line.family
            credited[family] += song.credited - (not song.credit)
            if song.credited and not song.mention.other_half:
                artist_first[family] += 1 if song.mention.credit else -1
        for song in entries:
            family, mention = song.line.family, song.mention
            if mention.other_half and artist_first[family] > 0:
                song.credit = Credit(song.title)
                mention.start, mention.end = mention.other_half
            elif song.credit and not song.credited and credited[family]:
                song.credit = Credit(song.credit.name) if credited[family] > 0 else None
            elif not song.credit and song.line.parent:
                heading = "".join(part.text for part in split(song.line.parent.text)[:1])
                song.credit = Credit(heading) if self._names.is_artist(heading) else None

    def _stands_out(self, name: Song) -> bool:
        """Capitalised in quotes, or in a sentence that names songs."""
        among_songs = " " in name.title and self._songs_in(name.line) and not name.line.marker
        is_marked = name.mark == "quotes" or (among_songs and not describing_share(name.title))
        return bool(is_marked and name.title.istitle())

    def _is_unread(self, line: Line) -> bool:
        """It looks as if it held a song that was not found."""
        named, entry, parts = self._named[line], self._entry(line), split(line.text)
        if self._topic[line] not in (None, "songs") or not parts:
            return False
        if entry and (entry.accepted or entry.ruled_out):
            return False
        if line in self._details:  # A name alone under a song may as well be the next song.
            is_alone = entry and not entry.after and line.family in self._song_lists
            return bool(entry and is_alone and entry.could_be_title(self._names))
        settled = {song.title for song in named if song.accepted or song.ruled_out}
        doubtful = [s for s in named if s.title not in settled and s.could_be_title(self._names)]
        if any(self._stands_out(song) for song in doubtful):
            return True
        if not line.marker or line in self._announces or line.text.endswith("?"):
            return False
        if settled or is_label(parts[0].text) or cue("total").search(parts[0].text):
            return False
        in_song_list = line.family in self._song_lists
        announced = line.parent and self._announces[line.parent] == "songs"
        alone = entry and entry in doubtful and (len(parts) == 1 or entry.credit)
        has_tempo = read_facts(line.text, self._names.is_style).has_tempo
        return bool(has_tempo or (not line.is_heading and (in_song_list or announced or alone)))

"""Which of the names in one line are songs, by what the line itself shows."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from catalog_data import Track
from truetrack.contrast.auditor.context import Topic, is_another_thing, is_set_aside, topic_of
from truetrack.contrast.auditor.credits import Credit, credit_after, credit_before, labelled_credit
from truetrack.contrast.auditor.cues import SENTENCE_END, cue, pattern
from truetrack.contrast.auditor.facts import Facts, read_facts, states_figure
from truetrack.contrast.auditor.mentions import Mention, mentions
from truetrack.contrast.auditor.names import Names, describing_share, is_name
from truetrack.contrast.auditor.outline import Line

_MARKS = (
    dict.fromkeys("《〈", "title marks") | dict.fromkeys("\"“'‘「『«", "quotes") | {"*": "emphasis"}
)
_CLOSING = r"""[*"”'’》」』»,]*"""
_ENTRY_GOES_ON = rf"""{_CLOSING}[ ]*(?:[-–—|(:/·\t,@→]|\.{{4}}|by[ ]|$) | [ ][汉]{{2,10}}$
    | [》」*]+[ ]?[汉A-Z][^,。]{{1,20}}(?:[,|]|$)"""
_SERIES = r"""(?:[\s,;、/*"“”'‘’《》「」] | <and> | \([^()]{1,40}\))*"""
_OFFERED = r"(?:<offer|and>(?:[ ]with)?|\b(?:on|in)[ ]?to|\b(?:is|be|use)|[接放听])[ ]?$"
_NEXT_TITLE = (
    r"""(?<![-–—|][ ])(?:[《“「] | (?<=[ ])"(?=\w)) | [^,(]{2,30}(?:\)?的|['’]s[ ])\*?[《“「"]"""
)


@dataclass(eq=False)
class Song:
    """A name that may be a song. If neither `accepted` nor `ruled_out`, its list decides."""

    line: Line
    mention: Mention
    tracks: list[Track] = field(default_factory=list)  # Of this title.
    credit: Credit | None = None
    said: str = ""  # The words about it.
    facts: Facts = field(default_factory=Facts)
    accepted: bool = False
    ruled_out: bool = False

    @property
    def title(self) -> str:
        return self.line.text[self.mention.start : self.mention.end]

    @property
    def after(self) -> str:
        return self.line.text[self.mention.end : self.mention.end + 400]

    @property
    def mark(self) -> str:
        return _MARKS.get(self.line.text[self.mention.start - 1 : self.mention.start], "")

    @property
    def listed(self) -> bool:
        """It heads a line that is laid out as an entry, and is no mere sentence."""
        if self.mention.place != "entry":
            return self.mention.place == "field"
        return bool(self.line.marker or pattern(_ENTRY_GOES_ON).match(self.after))

    @property
    def credited(self) -> bool:
        return bool(self.credit and self.credit.sure)

    @property
    def is_explained(self) -> bool:
        """As a tip is: by a sentence that speaks of no song, though it may name a tempo."""
        sentence = re.match(r"\W*(?::.*|[-–—][^-–—|(,]*)[a-z]{3}\.$", self.after)
        return bool(sentence and not pattern(r"(?i:an?|this)[ ].{0,40}<song>").search(self.after))

    @property
    def is_cut_off(self) -> bool:
        """Its mark is never closed, so it may be the start of any title."""
        is_open = self.title[0] in '"“' or (self.mark and not self.after)
        return bool(is_open and not self.tracks)

    def is_next_to(self, later: "Song") -> bool:
        """In a series: "A", "B" and "C"."""
        between = self.line.text[self.mention.end : later.mention.start]
        return self.mark == later.mark and bool(pattern(_SERIES).fullmatch(between[:100]))

    def is_like(self, later: "Song") -> bool:
        """Writers mark the songs of a paragraph alike."""
        in_prose = self.mark == later.mark != "" and not self.listed
        return self.is_next_to(later) or (in_prose and " " in self.title and " " in later.title)

    def could_be_title(self, names: Names) -> bool:
        title = self.title
        if self.is_cut_off:
            return False
        if not self.credited and (names.is_vocabulary(title) or names.is_artist(title)):
            return bool(self.tracks and not names.is_style(title))
        is_figure = title.isdigit() or states_figure(title)
        return is_name(title) and not (is_figure or cue("caption").fullmatch(title))


def read_line(line: Line, topic: Topic, names: Names) -> list[Song]:
    found = [Song(line, mention) for mention in mentions(line.text, names)]
    blanked = list(line.text)  # Words in a title are no cues: "Not Listed".
    for song in found:
        song.tracks = names.tracks(song.title)
        if song.tracks or song.mark not in ("", "emphasis") or (song.listed and line.marker):
            blanked[song.mention.start : song.mention.end] = "□" * len(song.title)
    text = "".join(blanked)
    named: list[Song] = []
    last: Song | None = None
    for song in found:
        start, end = song.mention.start, song.mention.end
        before, after = text[max(0, start - 200) : start], text[end : end + 400]
        is_gloss = re.search(r"□(?:\W{1,3}\(\W?|「)$", before) and re.match(r"\W?\)|」", after)
        credit = named[-1].credit if named else None
        is_credit = credit and song.title in credit.name and not song.tracks
        if is_gloss or is_credit:
            continue
        lead = line.text[max(last.mention.end if last else 0, start - 70) : start]
        song.credit = _credit(song, lead, names)
        if last and last.listed and song.credit == last.credit and song.mark != "title marks":
            song.credit = None
        beside = named[-1] if named and named[-1].is_next_to(song) else None
        if beside and not song.credit and "的" in text[: beside.mention.start][-3:]:
            song.credit = beside.credit
        own_topic = (song.listed and topic_of(before)) or topic
        song.ruled_out = _is_ruled_out(song, own_topic, before, after)
        song.ruled_out |= bool(beside and beside.ruled_out)
        if not song.ruled_out:
            song.facts = read_facts(re.split(r"[□。]|(?<!\.)\. ", after)[0], names.is_style)
            in_remark = bool(last and last.listed and not re.search(r"[;、]\W*$", before))
            song.accepted = _is_song(song, names, own_topic, None if in_remark else before)
        last = song if song.accepted else last
        named.append(song)
    series = [pair for pair in pairwise(named) if pair[0].is_like(pair[1])]
    for one, other in *series, *(pair[::-1] for pair in reversed(series)):
        if one.accepted and not (other.ruled_out or (one.listed and line.marker)):
            other.accepted |= other.could_be_title(names)
    phrases = [song for song in named if song.accepted or " " in song.title]
    for one, other in pairwise(phrases):  # A writer who leaves one title bare leaves the next so.
        is_bare = one.accepted and not (one.mark or one.listed or other.ruled_out)
        if is_bare and not names.looks_like_artist(other.title):
            offered = pattern(_OFFERED).search(text[: other.mention.start][-30:])
            other.accepted |= bool(offered) and other.could_be_title(names)
    return named


def _credit(song: Song, lead: str, names: Names) -> Credit | None:
    rest = pattern(_NEXT_TITLE).split(song.after, maxsplit=1)[0]
    credits = [
        song.mention.credit,
        labelled_credit(song.line.text[:600] if song.listed else rest),
        credit_after(rest, song.title, names, listed=song.listed),
        credit_before(lead, names) if song.mark or lead.endswith(("的", "s ")) else None,
    ]
    return max(filter(None, credits), key=lambda credit: credit.sure, default=None)


def _is_ruled_out(song: Song, topic: Topic, before: str, after: str) -> bool:
    if topic == "unavailable" or (song.listed and is_set_aside("", after, listed=True)):
        return True
    if not song.tracks and (topic == "albums" or cue("never_a_title").fullmatch(song.title)):
        return True
    if song.mention.place == "field":
        return False
    in_list = song.listed and song.line.marker
    is_other = is_another_thing(before, "" if in_list else after)
    return (is_other and not (song.credited and (song.tracks or in_list))) or (
        not in_list and is_set_aside(before, after)
    )


def _is_song(song: Song, names: Names, topic: Topic, before: str | None) -> bool:
    """`before` leads up to the name. It is None inside the remarks on a listed song."""
    title, mark, facts = song.title, song.mark, song.facts
    by = song.credited and bool(pattern(rf"{_CLOSING}[ ]by[ ]").match(song.after))
    known = bool(song.credit and names.is_artist(song.credit.name))
    figure = facts.has_tempo or bool(facts.price)
    if song.is_cut_off:
        return False
    if song.mention.place == "field" or mark == "title marks":
        return True
    if figure and pattern("<placeholder>$").search(title):
        return True
    if not (mark or song.listed):
        return _is_bare_song(song, names, by or known, before)
    if mark == "quotes" and (song.tracks or by):
        return True
    if names.is_vocabulary(title) and mark != "quotes":
        return (
            (song.credited or facts.has_tempo) if song.tracks else by or (song.credited and figure)
        )
    if names.is_artist(title) and not song.tracks:
        return by or known
    if song.tracks:
        return topic != "other" or bool(song.credit or figure)
    if topic == "other":
        return song.credited and (
            by or facts.has_tempo or (known and describing_share(title) < 0.5)
        )
    if by or (known and song.listed):
        return bool(mark) or not cue("no_title").fullmatch(title)
    if not is_name(title) or cue("caption").fullmatch(title):
        return False
    if song.listed:
        timed = facts.has_tempo and describing_share(title) < 1
        return (
            song.credited
            or (timed and not song.is_explained)
            or (mark == "quotes" and bool(song.line.marker or figure))
        )
    if song.credited or before is None or not song.could_be_title(names):
        return song.credited
    asked = re.match(r"[^.。!]*\?", song.after)  # A question gives examples of anything.
    cues = cue("song", "proposal") if asked else cue("song", "offer")
    offered = cues.search(SENTENCE_END.split(before)[-1] + song.after[:12])
    return facts.has_tempo or (mark == "quotes" and bool(figure or offered or song.credit))


def _is_bare_song(song: Song, names: Names, attributed: bool, before: str | None) -> bool:
    """Any words may stand bare in a sentence, so this asks for more."""
    title = song.title
    if song.tracks:
        is_plain = (" " not in title and len(title.encode()) < 9) or names.is_vocabulary(title)
        return attributed or not is_plain or (song.facts.has_tempo and before is not None)
    if not song.could_be_title(names) or cue("no_title").fullmatch(title) or title[0].isdigit():
        return False
    if attributed and pattern(r",?[ ](?:<each>[ ])?(?:<made>[ ])?by[ ]").match(song.after):
        return True
    if before is None:
        return False
    beside = pattern(r"[ ]?(?:from|[-–—(])").match(song.after) or before.endswith(("'s ", "的"))
    timed = " " in title and pattern(r"[ ](?:\(|runs|is|at|sits|clocks|comes)").match(song.after)
    called = cue("song_called").search(before)
    return bool((song.credited and beside) or (timed and song.facts.has_tempo) or called)

"""The places in a line that may name a song: its opening, a marked name, or a bare one."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from truetrack.contrast.auditor.credits import Credit, placed
from truetrack.contrast.auditor.cues import cue, pattern
from truetrack.contrast.auditor.facts import states_figure
from truetrack.contrast.auditor.names import (
    SMALL_WORDS,
    Names,
    describing_share,
    is_chinese,
    is_label,
    is_name,
)
from truetrack.contrast.auditor.parts import QUOTED, Part, split

# After a title's label, at the head of a line (perhaps after a caption), or inside it.
Place = Literal["field", "entry", "inside"]

_TITLE_LABEL = r"(?:^|[|,;])[ *]*(<title>)[ ]?\#?(?:\d{0,2}|[一二三四五])\*?:(?![ *]*<total>\W*\|)"
_AFTER_LABEL = r"<artist|style|bpm|price|remark>\W?:\W{0,3}$"
_WORD = r"[A-ZÀ-Þ0-9](?:[^\W汉]|['’&-]|(?<=\b[A-Z])\.|(?<=\bNo)\.)*"
_RUN = rf"(?<![^\W汉]){_WORD}(?:[ ](?:(?:{SMALL_WORDS}|&)[ ]){{0,2}}{_WORD}){{0,11}}"


@dataclass
class Mention:
    start: int
    end: int
    place: Place = "inside"
    credit: Credit | None = None  # If the artist stands first.
    other_half: tuple[int, int] | None = None  # Of "A - B", if nothing shows which is the title.


def mentions(line: str, names: Names) -> list[Mention]:
    """In order. Where two overlap, the one that is found first stands."""
    found: list[Mention] = []
    taken: set[int] = set()
    for finder in _opening, _marked, _capitalised, _chinese:
        for mention in finder(line, names):
            if (place := range(mention.start, mention.end)) and taken.isdisjoint(place):
                taken.update(place)
                found.append(mention)
    # What stands before an entry is its caption or its artist.
    head = found[0].start if found and found[0].place != "inside" else 0
    return sorted((m for m in found if m.start >= head), key=lambda mention: mention.start)


def _opening(line: str, names: Names) -> Iterator[Mention]:
    """A title after its label, or at the head of the line."""
    is_record = pattern(r"<artist|bpm>\W*:").search(line)
    labels = pattern(_TITLE_LABEL).finditer(line)
    fields = [
        split(line, at.end()) for at in labels if is_record or not cue("any_name").match(at[1])
    ]
    fields = [parts for parts in fields if parts and not states_figure(parts[0].text)]
    yield from (_entry(line, parts, names, "field") for parts in fields)
    parts = [] if fields else split(line)
    while len(parts) > 1 and _is_caption(line, parts, names):
        parts = parts[1:]
    if parts[2:] and parts[1].in_brackets and ":" in parts[2].before:  # "Noon (Lunch): Stay - ..."
        parts = parts[2:] if _is_caption(line, [parts[0], *parts[2:]], names) else parts
    if not parts:
        return
    first, *rest = parts
    entry = _entry(line, parts, names, "entry")
    title = line[entry.start : entry.end]
    # The line may open with a sentence: "Try *Stay*", "Go with Stay by ...", "周杰伦的晴天".
    is_sentence = (
        (rest and not first.before and rest[0].before in ("*", "" if rest[0].quoted else "*"))
        or pattern(r"<opener>[ ][^-–—|(]{0,80}(?:[ ](?:by|from)[ ]|,[ ][A-Z]).*[.!]$").match(line)
        or (line.endswith("。") and pattern(r"[汉]+[ ]?[A-Z]").match(title))
    )
    owner, *owned = re.split("的|['’]s ", title, maxsplit=1)
    is_owned = owned and (
        names.looks_like_artist(owner) or (line.endswith(".") and names.tracks(owned[0]))
    )
    # Before a known artist, anything is a title: "bad guy - Billie Eilish", "÷ by Ed Sheeran".
    is_placed = rest and (rest[0].after_dash or len(title) == 1) and names.is_artist(rest[0].text)
    is_title = names.tracks(title) or is_placed or (is_name(title) and not is_owned)
    is_person = "·" in title and names.looks_like_artist(title)
    if first.quoted or (is_title and not is_sentence and not is_person):
        yield entry


def _is_caption(line: str, parts: list[Part], names: Names) -> bool:
    """What stands before a title: "Opener:", "[Jazz]", a catalog number or a figure."""
    first, second = parts[:2]
    if first.quoted or names.tracks(line[first.start : second.end]):
        return False
    if names.tracks(first.text) and not (second.quoted and ":" in second.before):
        return False
    if states_figure(first.text) or re.fullmatch(r"[A-Z]{1,4}-?[a-z]?\d{3,}|\d\d?", first.text):
        return len(first.text) < 12
    if cue("artist", "style", "remark").fullmatch(first.text):
        return False
    if second.quoted:
        return second.after_dash or ":" in second.before or first.in_brackets
    if not is_name(second.text) or states_figure(second.text):
        return False
    if cue("caption").fullmatch(first.text) or (first.in_brackets and names.is_style(first.text)):
        return bool(names.tracks(second.text)) or not names.is_vocabulary(second.text)
    credited = (
        len(parts) > 2 and parts[2].before not in ("、", ",") and placed(parts[2].text, names)
    )
    return ":" in second.before and bool(names.tracks(second.text) or credited)


def _entry(line: str, parts: list[Part], names: Names, place: Place) -> Mention:
    """`Title - Artist`, unless the catalog or the look of the names says `Artist - Title`."""
    if parts[1:] and parts[1].in_brackets and _translates(parts[0].text, parts[1].text, names):
        parts = parts[1:]
    if parts[0].quoted:
        return _in_marks(line, parts[0].start, parts[0].end, names, place)
    entry = Mention(parts[0].start, _title_end(line, parts, names), place)
    rest = [part for part in parts if part.start >= entry.end]
    if (
        not rest
        or not (rest[0].after_dash or names.is_artist(parts[0].text))
        or rest[0].quoted
        or is_label(rest[0].text)
    ):
        return entry
    other = rest[0].start, _title_end(line, rest, names)
    first, second = line[entry.start : entry.end], line[slice(*other)]
    if names.is_artist(second) or (names.tracks(first) and not names.is_artist(first)):
        return entry
    if names.tracks(second) and (names.is_artist(first) or not names.is_style(second)):
        return Mention(*other, place, placed(first, names))
    if not is_name(second) or states_figure(second) or names.is_vocabulary(second):
        return entry
    if names.is_artist(first) or names.looks_like_artist(first) > names.looks_like_artist(second):
        return Mention(*other, place, Credit(first))
    entry.other_half = None if names.looks_like_artist(second) else other
    return entry


def _translates(name: str, title: str, names: Names) -> bool:
    """As in 无忧无虑 (Carefree), where the catalog's title is the one in brackets."""
    is_track = names.tracks(title) and not names.is_style(title)
    return bool(is_track and is_chinese(name) != is_chinese(title) and not names.tracks(name))


def _title_end(line: str, parts: list[Part], names: Names) -> int:
    """Of the longest catalog title that the parts begin with, or else as the layout suggests."""
    start = parts[0].start
    ends = [p.end + (line.startswith(")", p.end) and "(" in line[start : p.end]) for p in parts]
    last = max((at for at, end in enumerate(ends) if names.tracks(line[start:end])), default=0)
    while last + 1 < len(parts) and _goes_on(parts[last + 1 :], names, parts[0].after_dash):
        last += 1
    title = line[start : ends[last]]
    if parts[2:] and not (last or names.tracks(title) or names.is_artist(title)):
        subtitle, artist = parts[1:3]  # "Northline - Day Shift – Gantry Nine"
        if subtitle.before == "-" and artist.after_dash and names.is_artist(artist.text):
            is_name_too = placed(subtitle.text, names) or cue("version").search(subtitle.text)
            return subtitle.end if is_name_too else ends[0]
    left, _, right = title.rpartition("-")
    halved = " " in left and " " in right and all(part.in_brackets for part in parts[1:])
    if (
        left
        and not names.tracks(title)
        and (halved or names.is_artist(right) or names.tracks(left))
    ):
        return start + len(left)
    return ends[last]


def _goes_on(parts: list[Part], names: Names, is_last: bool) -> bool:
    """Whether a part is still the title's: "(Live)", or as in "Stand by Me - Ben E. King"."""
    part, *later = parts
    if part.before in ("(", "["):
        with_facts = later and later[0].before == "," and states_figure(later[0].text)
        return bool(
            cue("version").search(part.text) and part.text.count(" ") < 5 and not with_facts
        )
    if part.before == "," and later and later[0].before.startswith(")"):
        return True  # "(feat. A, B)"
    if not is_name(part.text) or states_figure(part.text) or names.is_artist(part.text):
        return False
    artist = later[0] if later and placed(later[0].text, names) else None
    if part.before == ",":
        if later and later[0].before == ",":
            return _goes_on(later, names, is_last)
        return bool(artist.after_dash or artist.before == "by" if artist else is_last and not later)
    if part.before != "by" or not artist or artist.in_brackets:
        return False
    is_a_phrase = " " not in part.text or part.text.startswith("the ")
    return is_a_phrase or artist.before == "by" or names.is_artist(artist.text)


def _in_marks(line: str, start: int, end: int, names: Names, place: Place = "inside") -> Mention:
    """The marks may also hold a translation, the artist, or the sentence's comma."""
    title = line[start:end].strip(' ,.*《》"“”')
    start = line.index(title, start)
    gloss = re.fullmatch(r"(.+?) ?\((.+)\)", title)
    halves = re.fullmatch(r"(.+?)(?: [-–—] |——| by )(.+)", title)
    if names.tracks(title):
        pass
    elif gloss and _translates(gloss[1], gloss[2], names):
        start, title = start + gloss.start(2), gloss[2]
    elif gloss and is_chinese(gloss[1]) != is_chinese(gloss[2]):
        title = title if cue("version").search(gloss[2]) else gloss[1]
    elif halves and names.is_artist(halves[1]):
        return Mention(start + halves.start(2), start + len(title), place, Credit(halves[1]))
    elif halves and not pattern(r".{0,3}(?:by|[-–—])").match(line, end):
        title = halves[1] if names.is_artist(halves[2]) or " by " not in title else title
    return Mention(start, start + len(title), place)


def _marked(line: str, names: Names) -> Iterator[Mention]:
    for marks in QUOTED, r"\*[^*]{1,100}\*":
        for found in pattern(marks).finditer(line):
            is_value = pattern(_AFTER_LABEL).search(
                line[max(0, found.start() - 20) : found.start()]
            )
            if not (found[0].endswith(":*") or is_value):
                yield _in_marks(line, found.start() + 1, found.end() - 1, names)


def _capitalised(line: str, names: Names) -> Iterator[Mention]:
    """Runs of capitalised words: first the catalog's titles in them, then what lies between."""
    for run in pattern(_RUN).finditer(line):
        if pattern(_AFTER_LABEL).search(line[max(0, run.start() - 20) : run.start()]):
            continue
        opener = pattern(r"<opener>[ ](?:[a-z]+[ ])*").match(line, *run.span())
        joints = [
            *pattern(r"[ ](?:and|or|by|from|for|at|with)[ ]|['’]s[ ]").finditer(line, *run.span())
        ]
        starts = [run.start(), *(joint.end() for joint in filter(None, [opener, *joints]))]
        ends = [run.end(), *(joint.start() for joint in reversed(joints))]
        yield from (Mention(a, b) for a in starts for b in ends if names.tracks(line[a:b]))
        opens_sentence = not re.search(r"[\w,] $", line[max(0, run.start() - 2) : run.start()])
        start = opener.end() if opener and opens_sentence else run.start()
        for joint in joints:
            is_cut = {
                "by": " by " not in line[joint.end() : run.end()],
                "and": not re.match(", and [A-Z]", line[run.end() :][:7]),
                "with": bool(names.tracks(line[start : joint.start()])),
                "s": names.is_artist(line[start : joint.start()]),
            }
            if is_cut.get(word := joint[0].strip(" '’"), word in ("or", "from")):
                yield Mention(start, joint.start())
                start = max(start, joint.end())
        yield Mention(start, run.end())


def _chinese(line: str, names: Names) -> Iterator[Mention]:
    """With no capitals to go by: a catalog title between joining words, or "artist 的 title"."""
    yield from (Mention(*found.span()) for found in cue("placeholder").finditer(line))
    for run in pattern(r"[汉][汉\d]{1,60}").finditer(line):
        joints = [*cue("before_artist", "joint").finditer(line, *run.span())]
        starts = [run.start(), *(joint.end() for joint in joints)]
        ends = [run.end(), *(joint.start() for joint in reversed(joints))]
        spans = ((a, b) for a in starts for b in ends if 1 < b - a < 13)
        yield from (Mention(a, b) for a, b in spans if names.tracks(line[a:b]))
        owner, _, title = run[0].partition("的")
        if line[run.start() - 1] == "、" and line.startswith("(", run.end()):
            yield Mention(*run.span())
        is_owned = names.looks_like_artist(owner) and describing_share(title) < 0.5
        if is_owned and states_figure(line[run.end() : run.end() + 9]):
            yield Mention(run.end() - len(title), run.end())

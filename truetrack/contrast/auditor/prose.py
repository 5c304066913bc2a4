"""Songs inside sentences: in title marks, quotes or emphasis, or with no mark at all."""

import re
from collections.abc import Iterator
from itertools import islice

from truetrack.contrast.auditor.cues import HAN, cue, words
from truetrack.contrast.auditor.lists import LINE, shape_of
from truetrack.contrast.auditor.mentions import Credit, Mention, reading
from truetrack.contrast.auditor.names import SMALL_WORDS

_REACH = 80  # How far from a title its artist may stand.
_CAPITALISED = r"[A-ZÀ-ÖØ-Þ\d#](?:[A-Z]?\.(?=[A-Z]\.| [A-Z])(?:[A-Z]\.)?|[A-Za-zÀ-ɏ\d'’$/-]{0,30}+)"
_NAME = (
    rf"{_CAPITALISED}(?: (?:(?:{SMALL_WORDS.replace('by|', '')}|&) ){{0,2}}{_CAPITALISED}){{0,7}}"
)
_ARTIST = rf"(?:the )?{_CAPITALISED}(?: (?:(?:&|and(?! [^,.\n]{{1,40}}(?: by|['’]s) )|of|de|van|the|feat\.|ft\.) ){{0,2}}(?!BPM){_CAPITALISED}){{0,5}}"
_CHINESE_NAME = rf"[{HAN}A-Za-z·]{{2,16}}?"
_QUOTED = re.compile(
    r"《[^《》\n]{1,120}》|「[^「」\n]{1,120}」|『[^『』\n]{1,120}』|“[^“”\n]{1,120}”"
    r"""|(?<![A-Za-z\d])(?:"[^\s"][^"\n]{0,120}"|['‘](?:[^'’\n]|['’](?=[a-z])){1,120}['’](?![A-Za-z]))"""
)
_EMPHASISED = re.compile(
    r"(\*{1,3})[^\s*][^*\n]{0,120}\1|(?<!\w)_[^_\n]{1,120}_(?!\w)|`[^`\n]{1,120}`"
    r"|\[[^\[\]\n]{1,120}\]|【[^【】\n]{1,120}】"
)
_VERSION = re.compile(rf" ?\([^()\n]{{0,20}}{words('version')}[^()\n]{{0,20}}\)")
_STATED_AFTER = re.compile(
    rf"[* ,(–—-]*(?:(?:an? [a-z -]{{1,30}}|is |performed |sung |composed )?by [*\"“]*(?P<name>{_ARTIST}|[^\n,.;:()|*–—-]{{2,40}})"
    rf"|是?由 ?(?P<chinese>.{{2,20}}?) ?(?:演唱|演奏|创作|带来|制作))"
)
_AFTER = re.compile(
    rf"[* ]*(?P<slot>[-–—|/·]+)?[* (,:]*(?P<source>from |来自)?是?(?P<name>{_ARTIST}(?! ?[a-z]|\**:)|[{HAN}·]{{2,10}}?(?=的|[^{HAN}:]|$))"
)
_BEFORE = re.compile(
    rf"(?:(?P<owner>{_ARTIST})(?:(?<=['’]s)|(?<=s['’]))(?: [a-z-]+){{0,2}} "
    rf"|(?P<name>{_ARTIST}|{_CHINESE_NAME})[* ]*(?:(?P<slot>[-–—]+)|:|(?P<performed>演唱|演奏|创作|唱)?的[{HAN}]{{0,4}})?)[* ]*$"
)
_LAST_SPLIT = re.compile(r" (?:[-–—]|by) (?!.* (?:[-–—]|by) )")
_WORD_END = re.compile(r"[^\s,.!?;]+")
_ENUMERATION = re.compile(
    r"(?:(?i:songs|tracks|picks)|歌曲|曲目|首):(?!.{0,300}(?: by |\d))"
    r"(?P<names>(?:[\w '’]{2,40}[,、]){2,12}[\w '’]{2,40})[.。]?$",
    re.MULTILINE,
)
_RUNS_ON = re.compile(r" by |[,.] [A-Z]| - | ?\(")
_OPENER = re.compile(rf"{words('opener')}(?: (?:{SMALL_WORDS})(?= ))* ")
_GAP = re.compile(r"['’]s | (?:and|or|with|to|for|from|at|in) ")


def quoted(text: str) -> Iterator[Mention]:
    for line in LINE.finditer(text):
        for found in _QUOTED.finditer(text, *line.span("body")):
            mention = _marked(text, found, line)
            mention.form = "bracketed" if found[0].startswith("《") else "quoted"
            yield mention


def emphasised(text: str) -> Iterator[Mention]:
    for line in LINE.finditer(text):
        for found in _EMPHASISED.finditer(text, *line.span("body")):
            if not found[0].rstrip("*_").endswith(":"):
                yield _marked(text, found, line)


def enumerated(text: str) -> Iterator[Mention]:
    """Titles after a colon, with nothing but commas between them: `Songs: A, B, C`."""
    for found in _ENUMERATION.finditer(text):
        for name in re.finditer(r"[^,、]+", found["names"]):
            start, end = (found.start("names") + edge for edge in name.span())
            start += 5 * text.startswith(" and ", start)
            title = reading(text, start, end)
            yield Mention("quoted", title.start, title.end, [title])


def _marked(text: str, found: re.Match[str], line: re.Match[str]) -> Mention:
    start, end = found.span()
    version = _VERSION.match(text, end)
    lead = text[max(line.start("body"), start - _REACH) : start]
    credits = _credits(lead, text, version.end() if version else end)
    readings = [reading(text, start + 1, end - 1, *credits)]
    if version:
        whole = readings[0]._replace(title=readings[0].title + version[0], end=version.end())
        readings.append(whole)
    if both := _LAST_SPLIT.search(found[0]):  # One pair of marks may hold title and artist.
        left, right = (start + 1, start + both.start()), (start + both.end(), end - 1)
        readings.append(reading(text, *left, Credit(text[slice(*right)], "beside")))
        readings.append(reading(text, *right, Credit(text[slice(*left)], "beside")))
    heads_line = not lead.strip("* ") or any(
        c.standing == "slot" and lead.strip("* ").startswith(c.name) for c in credits
    )
    return Mention("emphasised", start, end, readings, shape=shape_of(line) if heads_line else None)


def _credits(lead: str, text: str, end: int) -> list[Credit]:
    credits = []
    if stated := _STATED_AFTER.match(text, end, end + _REACH):
        credits.append(Credit(stated["name"] or stated["chinese"], "stated"))
    if before := _BEFORE.search(lead):
        if before["owner"]:
            credits.append(Credit(re.sub(r"['’]s?$", "", before["owner"]), "slot"))
        else:
            name = cue("before_artist").split(before["name"])[-1]
            credits.append(
                Credit(name, "slot" if before["slot"] or before["performed"] else "beside")
            )
            credits.append(Credit(before["name"], "beside"))
    if after := _AFTER.match(text, end, end + _REACH):
        # In "《A》 and X's 《B》" the name belongs to the next title.
        if not re.match(r"的?[* ]*[《「“]|['’]s", text[after.end() : after.end() + 4]):
            closes = not text.startswith("的", after.end())
            bracketed = re.match(r"[* ]*\(\S+ ", after[0]) or (
                after["source"] and " " in after["name"]
            )
            in_list = not lead.strip("* ") and not re.search("[,:是]", after[0])
            credits.insert(
                bool(stated),
                Credit(
                    after["name"],
                    "slot" if closes and (after["slot"] or in_list or bracketed) else "beside",
                ),
            )
    return credits


def unmarked(text: str) -> Iterator[Mention]:
    """Runs of capitalised words, and in Chinese the stretches that a title could fill."""
    for found in re.finditer(rf"(?<![A-Za-z\d'’]){_NAME}", text):
        # A run may hold a sentence's first word, "X's Title", or two titles joined by "and".
        opener = _OPENER.match(text, *found.span())
        gaps = list(_GAP.finditer(text, *found.span()))
        starts = [opener.end() if opener else found.start(), *(gap.end() for gap in gaps)]
        ends = [found.end(), *(gap.start() for gap in gaps if gap[0].startswith(" "))]
        # A catalog title may also run on: "Saved by the Bell", "Yes, Sir", "Home (Live)".
        rest = text[found.end() : found.end() + _REACH // 2].partition("\n")[0]
        if _RUNS_ON.match(rest):
            ends += [found.end() + word.end() for word in islice(_WORD_END.finditer(rest), 4)]
        spans = [(start, end) for start in starts[:3] for end in ends if start < end]
        yield from _stretches(text, spans)
    for run in re.finditer(rf"[{HAN}][{HAN}\d]+", text):
        edges = [run.start(), run.end()]
        for joint in cue("before_artist", "joint").finditer(text, *run.span()):
            edges += joint.span()
        edges = sorted(set(edges))
        spans = [
            (start, end)
            for i, start in enumerate(edges)
            for end in edges[i + 1 : i + 8]
            if 2 <= end - start <= 14
        ]
        yield from _stretches(text, spans)


def _stretches(text: str, spans: list[tuple[int, int]]) -> Iterator[Mention]:
    for start, end in spans:
        yield Mention("bare", start, end, [reading(text, start, end)])


def credits_around(text: str, start: int, end: int) -> tuple[Credit, ...]:
    """Who an unmarked title is said to be by. Too slow to ask of every stretch of a text."""
    lead = text[max(0, start - _REACH) : start].rpartition("\n")[2]
    return reading(text, start, end, *_credits(lead or ".", text, end)).credits

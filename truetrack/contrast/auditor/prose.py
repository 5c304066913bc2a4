"""Songs inside sentences: in title marks, quotes or emphasis, or with no mark at all."""

import re
from collections.abc import Iterator
from itertools import islice, product

from truetrack.contrast.auditor.credits import CAPITALISED, credits_around
from truetrack.contrast.auditor.cues import HAN, cue, words
from truetrack.contrast.auditor.lists import LINE, VERSION, shape_of
from truetrack.contrast.auditor.mentions import Credit, Form, Mention, Standing, reading
from truetrack.contrast.auditor.names import SMALL_WORDS

_QUOTED = re.compile(
    r"""《[^《》\n]{1,120}》 | 「[^「」\n]{1,120}」 | 『[^『』\n]{1,120}』 | “[^“”\n]{1,120}”
      | (?<![A-Za-z\d]) "[^\s"][^"\n]{0,120}"
      | (?<![A-Za-z\d]) ['‘] (?:[^'’\n]|['’](?=[a-z])){1,120} ['’] (?![A-Za-z])""",
    re.VERBOSE,
)
_EMPHASISED = re.compile(
    r"""(\*{1,3})[^\s*][^*\n]{0,120}\1 | (?<!\w)_[^_\n]{1,120}_(?!\w) | `[^`\n]{1,120}`
      | \[[^\[\]\n]{1,120}\] | 【[^【】\n]{1,120}】""",
    re.VERBOSE,
)
_ENUMERATION = re.compile(
    r"(?:(?i:songs|tracks|picks)|歌曲|曲目|首):(?!.{0,300}(?: by |\d))"
    r"(?P<names>(?:[\w '’]{2,40}[,、]){2,12}[\w '’]{2,40})[.。]?$",
    re.MULTILINE,
)
_LAST_SPLIT = re.compile(r" (?:[-–—]|by) (?!.* (?:[-–—]|by) )")
_SMALL = rf"(?:{SMALL_WORDS}|&)"
_CAPITALISED_RUN = re.compile(
    rf"(?<![A-Za-z\d'’]){CAPITALISED}(?: (?:(?!by ){_SMALL} ){{0,2}}{CAPITALISED}){{0,7}}"
)
_OPENER = re.compile(rf"{words('opener')}(?: {_SMALL}(?= ))* ")
_GAP = re.compile(r"['’]s | (?:and|or|with|to|for|from|at|in) ")
_RUNS_ON = re.compile(r" by |[,.:] [A-Z]| - | ?\(| [a-z]{1,4} [A-Z]")


def quoted(text: str) -> Iterator[Mention]:
    for line in LINE.finditer(text):
        for found in _QUOTED.finditer(text, *line.span("body")):
            yield _marked("bracketed" if found[0].startswith("《") else "quoted", found, line)


def emphasised(text: str) -> Iterator[Mention]:
    for line in LINE.finditer(text):
        for found in _EMPHASISED.finditer(text, *line.span("body")):
            if not found[0].rstrip("*_").endswith(":"):
                yield _marked("emphasised", found, line)


def _marked(form: Form, found: re.Match[str], line: re.Match[str]) -> Mention:
    text, (start, end) = found.string, found.span()
    version = VERSION.match(text, end)
    body = line.start("body")
    credits = list(credits_around(text, start, version.end() if version else end, line_start=body))
    title = reading(text, start + 1, end - 1, *credits)
    readings = [title]
    if version:
        readings.append(title._replace(title=title.title + version[0], end=version.end()))
    if both := _LAST_SPLIT.search(found[0]):  # One pair of marks may hold title and artist.
        left, right = (start + 1, start + both.start()), (start + both.end(), end - 1)
        in_json = text.endswith(("[", '", ', '",'), 0, start) or not text[body:start].strip()
        standing: Standing = "slot" if form == "quoted" and in_json else "beside"
        readings.append(reading(text, *left, Credit(text[slice(*right)], standing)))
        readings.append(reading(text, *right, Credit(text[slice(*left)], "beside")))
    lead = text[body : min(start, body + 80)].strip("* -–—")
    in_entry = form == "bracketed" and line["marker"]  # As in "1. Artist《Title》".
    heads_line = not lead or any(
        c.name == lead and (in_entry or c.standing == "slot") for c in credits
    )
    return Mention(form, start, end, readings, shape=shape_of(line) if heads_line else None)


def enumerated(text: str) -> Iterator[Mention]:
    """Titles after a colon, with nothing but commas between them: `Songs: A, B, C`."""
    for found in _ENUMERATION.finditer(text):
        for name in re.compile(r"(?: and )?([^,、]+)").finditer(text, *found.span("names")):
            title = reading(text, *name.span(1))
            yield Mention("quoted", title.start, title.end, [title])


def unmarked(text: str) -> Iterator[Mention]:
    """Every stretch that a title could fill. Only a few are worth looking for an artist beside."""
    placeholders = (found.span() for found in cue("placeholder").finditer(text))
    for start, end in (*_capitalised_stretches(text), *_chinese_stretches(text), *placeholders):
        yield Mention("bare", start, end, [reading(text, start, end)])


def _capitalised_stretches(text: str) -> Iterator[tuple[int, int]]:
    for run in _CAPITALISED_RUN.finditer(text):
        # A run may hold a sentence's first word, "X's Title", or two titles joined by "and".
        mid_sentence = re.search(r"[a-z,] $", text[max(0, run.start() - 2) : run.start()])
        opener = None if mid_sentence else _OPENER.match(text, *run.span())
        gaps = list(_GAP.finditer(text, *run.span()))
        starts = [opener.end() if opener else run.start(), *(gap.end() for gap in gaps[:2])]
        ends = [run.end(), *(gap.start() for gap in gaps if gap[0].startswith(" "))]
        # A title may also run on: "Saved by the Bell", "Yes, Sir", "Home (Live)".
        rest = text[run.end() : run.end() + 40].partition("\n")[0]
        if _RUNS_ON.match(rest):
            ends += [
                run.end() + word.end() for word in islice(re.finditer(r"[^\s,.!?;]+", rest), 4)
            ]
        yield from ((start, end) for start, end in product(starts, ends) if start < end)


def _chinese_stretches(text: str) -> Iterator[tuple[int, int]]:
    for run in re.finditer(rf"[{HAN}][{HAN}\d]+", text):
        joints = cue("before_artist", "joint").finditer(text, *run.span())
        edges = sorted({*run.span(), *(edge for joint in joints for edge in joint.span())})
        for place, start in enumerate(edges):
            yield from ((start, end) for end in edges[place : place + 8] if 2 <= end - start <= 14)

"""A line cut at its separators: `Title - Artist (120 BPM)` has three parts."""

import re
from typing import NamedTuple

from truetrack.contrast.auditor.cues import pattern

QUOTED = r"""(?:《[^《》]{1,100}》 | 「[^「」]{1,100}」 | 『[^『』]{1,100}』 | 〈[^〈〉]{1,100}〉
    | «[^«»]{1,100}» | “[^“”]{1,100}” | "(?![ ,])[^"]{1,100}"
    | (?<![\w'’])['‘](?=\w)(?:[^'’]|['’](?=\w)){1,100}['’](?!\w))"""
_SEPARATOR = r"""[ ]-+>?[ ] | (?<=[)》"”*汉])-+ | -(?=[汉《]|\d+[ ]?BPM|¥) | [ ]by[ ] | [ ]/+[ ]
    | (?<![汉])[·•] | (?<!\d)[–—~] | [–—](?!\d) | (?<=[汉])[/ ](?=[汉]|\d+[ ]?(?i:bpm|元)|BPM)
    | :(?!\d\d) | (?<!\d): | ,(?!\d{3}) | [|;()\[\]【】《*@→。、\t] | [ ]{2,} | \.{4,} | \.$
    | (?<=[a-z]{4})(?<!feat)\.[ ] | (?<=[a-z])[ ](?=[汉]) | [ ]at[ ](?=\d)"""
_MOST = 12


class Part(NamedTuple):
    text: str
    start: int
    end: int
    before: str  # The separators in front of it, without spaces.
    quoted: bool = False

    @property
    def after_dash(self) -> bool:
        return bool(re.search(r"[-–—|/·•→\t]", self.before))

    @property
    def in_brackets(self) -> bool:
        return bool(re.search(r"[(\[【]\**$", self.before))


def split(line: str, start: int = 0) -> list[Part]:
    """The first few parts from a position on."""
    parts: list[Part] = []
    before, done = "", start
    for found in pattern(rf"(?P<quoted>{QUOTED}) | {_SEPARATOR} | $").finditer(
        line, start, start + 400
    ):
        raw = line[done : found.start()]
        if text := raw.strip():
            at = done + raw.index(text)
            parts.append(Part(text, at, at + len(text), before))
            before = ""
        if found["quoted"]:
            parts.append(Part(found[0][1:-1], found.start() + 1, found.end() - 1, before, True))
            before = ""
        else:
            before += found[0].strip() or ("\t" if found[0] != " " else " ")
        done = found.end()
    return parts[:_MOST]

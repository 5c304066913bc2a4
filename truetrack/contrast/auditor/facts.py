"""The tempo, price, length and style that a stretch of text gives a song."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from agent.music.reader.numerals import read_number
from catalog_data.money import SIGNS
from truetrack.contrast.auditor.cues import HAN, SENTENCE_END, cue, pattern

IsStyle = Callable[[str], bool]

_NUMBER = r"(?<![\d.])(?:\d{1,3}(?:,\d{3}){1,2}(?!\d)|\d{1,7}+(?!\d))(?:\.\d{1,3})?+(?:k\b|万)?"
_RANGE = rf"{_NUMBER}(?:(?:[-–]|[ ]?(?:[~到至]|to)[ ]?)[¥$€£]?{_NUMBER})?"
_LINK = r"(?:[ ]?\([^()\n]{1,12}\))?(?:[ *:=~≈(\"]|[-–—][ ]|<link>){0,8}"
_CURRENCY = "|".join(
    re.escape(sign.strip())
    for sign in sorted({*SIGNS, *(s for signs in SIGNS.values() for s in signs)}, key=len)[::-1]
)
_SIGN = rf"(?<![A-Za-z])(?i:{_CURRENCY})(?![A-Za-z])"
_FIGURE = rf"""{_SIGN}(?<![元块])[ ]?(?P<price1>{_RANGE})
    | (?<!\d:)(?P<price2>{_RANGE})[ *]{{0,3}}
      (?:(?:US[ ])?{_SIGN}(?![ ]?\d+(?![\d ]*(?i:bpm)))|<yearly>)
    | (?<!\d:)(?P<bpm1>{_RANGE})[ *-]{{0,3}}(?i:bpm(?!\*?:)|beats[ ](?:per|a)[ ]min|拍)
    | <bpm>(?:{_LINK}|\*?:[^\d|\n;:¥$]{{1,24}}(?=\d{{2,3}}(?!\d)))
      (?P<bpm2>{_RANGE})(?![/\d]|:\d|[ ]?{_SIGN})
    | <price>(?:{_LINK}|:[^\d|\n;:(]{{1,16}}\((?=\d+\)))
      (?P<price3>{_RANGE})(?![\d%]|[ -]?(?i:bpm|year|年|首))
    | (?P<free><free>)
    | (?<![\d:])(?P<clock>\d\d?:[0-5]\d(?::[0-5]\d)?)(?![\d:]|[ ]?(?i:[ap]\.?m\b|[-–~]\d))
    | (?P<spoken>(?<![\d.])\d\d?[ ]?(?:分钟?|min\w*|m|['′])[ ,]*(?:and[ ])?
      \d\d?[ ]?(?:秒|sec\w*|s\b|["″]) | \d分半)
    | (?:<length>{_LINK} | (?:[-–—|(,]|\b(?:is|an?|at|just|only)[ ])[ ]?(?:<roughly>[ ]?)?)
      (?P<plain>{_NUMBER}[ -]?(?:分钟|min\w*|秒|sec\w*|s\b))(?=[ ]?(?:[-–—|),.。\n]|long|<song>|$))
    | <length>\*?:[ ]?(?P<seconds>\d{{2,4}})(?=[ ]?(?:[|,\n]|$))"""
_BAR = r"(?:[ ][-–—/][ ]|[ ]*[|\t][ ]*)"
# "Title - Artist - 120 - 900" gives tempo and price in the order asked. 1975 may be a year.
_UNLABELLED = rf"""{_BAR}(?i:bpm[ ])?(\d{{2,3}}(?:-\d{{2,3}})?)(?i:[ ]?bpm)?{_BAR}
    (?!19\d\d|20(?!00)[0-3]\d)(¥?{_NUMBER})(?=[ ]*(?:元|yuan|[-|](?!\d)|\n|$))"""
_NUMERALS = r"""[零一二两三四五六七八九十百千万]{2,10}(?=[ ]?(?:[元块拍秒]|BPM))
    | [一二两三四五六七八九十](?=分[钟半\d一二三四五])
    | (?:<numeral>[ -](?:and[ ])?){1,6}(?=(?i:yuan|dollars|bpm|beats|minute|second))"""
_STYLE = r"""<style>\*?(?::|是|为|[ ]is[ ])[*" ]*(?P<names>[^\n;|()。]{1,60})
    | \b(?i:an?|this)[ ](?P<english>[\w &'-]{1,40}?)[ ]
      (?:track|song|tune|piece|number|ballad|cut|anthem)\b
    | ^\W{0,3}[ ]is[ ](?P<predicate>(?:[\w&-]+[ ]){0,2}?[\w&-]+)(?=[,.;]|[ ]\(|[ ]too|[ ]at|$)
    | (?:一首|这首|属于|是)(?P<chinese>[汉]{2,12}?)
      (?:风格|歌曲|曲目|作品|单曲|[曲歌乐]?(?<!的)(?=[,。]))"""
_STYLE_BEFORE = r"""(?:([\w &-]+)[ ](?:track|song|tune|number)[ ]
    | ([汉]+?)(?:歌?曲目?|作品)?)[*"“《「]+$
    | [\[【]([\w &-]+)[\]】][ *"“《]*$"""
_OTHER_FIELD = r"(?:<other_label|artist>|\n[^\n:]{0,30})\*?:[^|;\n]*"
_PIECE = re.compile(rf"[\n,;|()\[\]【】:。、/·•–—*\t\"]| - |(?<=[{HAN}]) | (?=[\d¥])|\.(?!\w)")


class Figure(NamedTuple):
    """The true values that would make a stated number right."""

    low: float
    high: float
    is_range: bool = False
    digits: str = ""  # As written.
    sign: str = ""  # Of a price's currency.

    @classmethod
    def exactly(cls, value: float | None) -> "Figure | None":
        return None if value is None else cls(value, value)


@dataclass
class Facts:
    bpm: Figure | None = None
    price: Figure | None = None
    duration_s: Figure | None = None
    styles: tuple[str, ...] = ()

    @property
    def has_tempo(self) -> bool:
        """One tempo, as a song has. Advice gives a range."""
        return bool(self.bpm and not self.bpm.is_range)


def states_figure(text: str) -> bool:
    found = pattern(_FIGURE).search(pattern(_NUMERALS).sub(_in_digits, text))
    return bool(found and (not (found["free"] or found["clock"]) or found[0] == text))


def read_facts(text: str, is_style: IsStyle, lead: str = "") -> Facts:
    """The first statement of each kind counts: later ones tend to be about something else.

    `lead` runs up to the title, and may end in its style: the jazz track "X".
    """
    text = pattern(r"<total>[^\n。;]*").sub("", pattern(_NUMERALS).sub(_in_digits, text))
    figures: dict[str, Figure] = {}
    for found in _figures(pattern(_UNLABELLED).sub(r" | \1 BPM | price \2", text, count=1)):
        figures.setdefault(*_figure(found))
    named = (
        [name for name in names if 0 < len(name) < 30 and is_style(name)]
        for names in _styles(text, lead)
    )
    return Facts(**figures, styles=tuple(next(filter(None, named), ())))


def shared_out(text: str, count: int, is_style: IsStyle) -> list[Facts]:
    """The facts of each title of a series, if the text after it is not about the last alone."""
    if len(parts := cue("in_turn").split(text)[1:]) == count:
        return [read_facts(part, is_style) for part in parts]
    sentence = SENTENCE_END.split(text)[0]
    stated = [found[0] for found in _figures(sentence)]
    if len(stated) == count and len({_figure(found)[0] for found in _figures(sentence)}) == 1:
        return [read_facts(figure, is_style) for figure in stated]
    if len(stated) == 1 and cue("each").search(sentence):
        return [read_facts(sentence, is_style)] * count
    return [Facts()] * count if pattern(r"\W*<jointly>").match(sentence) else []


def _figures(text: str) -> Iterator[re.Match[str]]:
    """Those that are no limit, difference or moment: not "under 120 BPM", nor "at 1:30"."""
    for found in pattern(_FIGURE).finditer(text):
        before = text[max(0, found.start() - 24) : found.start()]
        if not (
            pattern(r"<limit_before>[ *:了]*(?:the[ ])?$").search(before)
            or pattern(r"[ *元]*(?:<yearly>[ ]?)?<limit_after>(?!:)").match(text, found.end())
            or (found["clock"] and pattern(r"<moment>[ ]?$").search(before))
        ):
            yield found


def _figure(found: re.Match[str]) -> tuple[str, Figure]:
    group = str(found.lastgroup)
    written = found[group]
    if group == "free":
        return "price", Figure(0, 0)
    if not group.startswith(("bpm", "price")):
        parts = [float(part) for part in re.findall(r"\d+(?:\.\d+)?", written.replace("半", "30"))]
        unit = 60 if group == "plain" and re.search("分|min", written) else 1
        seconds = unit * sum(part * 60**at for at, part in enumerate(reversed(parts)))
        return "duration_s", Figure(seconds - unit - 0.5, seconds + unit + 0.5)
    numbers = [
        float(number.rstrip("k万").replace(",", "")) * {"k": 1000, "万": 10_000}.get(number[-1], 1)
        for number in pattern(_NUMBER).findall(written)
    ]
    around = found.string[max(0, found.start() - 14) : found.end() + 2]
    slack = 0.005 if "price" in group and "." in written else 0.5  # For rounding.
    slack = max(numbers) * 0.04 if cue("roughly").search(around) else slack
    low, high = min(numbers) - slack, max(numbers) + slack
    if "bpm" in group:
        return "bpm", Figure(low, high, len(numbers) > 1, written)
    around = found.string[max(0, found.start() - 4) : found.end() + 11]
    times = 12 if cue("monthly").search(around) else 1
    sign = pattern(_SIGN).search(found.string, found.start(), found.end() + 7 * (group == "price3"))
    return "price", Figure(
        low * times, high * times, len(numbers) > 1, written, sign[0] if sign else ""
    )


def _in_digits(numerals: re.Match[str]) -> str:
    atoms = re.findall(r"[a-z]+|\w", numerals[0].lower())
    length, values = read_number(atoms)
    return "-".join(f"{value:.0f}" for value in values) if length == len(atoms) else numerals[0]


def _styles(text: str, lead: str) -> Iterator[list[str]]:
    """A style counts if labelled, alone between separators, or as in "a jazz tune"."""
    statements = list(pattern(_STYLE).finditer(text))
    labelled = [found["names"] for found in statements if found["names"]]
    for listed in *labelled, pattern(_OTHER_FIELD).sub("", text):  # "Mood: Chill" is no style.
        yield [piece.strip().removesuffix("风格") for piece in _PIECE.split(listed)]
    for found in filter(None, [*statements, pattern(_STYLE_BEFORE).search(lead[-40:])]):
        phrase = found[found.lastindex or 0]
        yield [phrase[start.start() :] for start in re.finditer(rf"[{HAN}]|(?<![\w-])\w", phrase)]

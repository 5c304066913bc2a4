"""The artist, tempo, price and style that a stretch of text gives a song."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from agent.music.reader.numerals import read_number
from truetrack.contrast.auditor.cues import HAN, SENTENCE_END, cue, words
from truetrack.contrast.auditor.mentions import undressed

_NUMBER = r"(?<![\d.])(?:\d{1,3}(?:,\d{3}){1,2}(?!\d)|\d{1,7}+)(?:\.\d{1,3})?+(?![k万])"
_RANGE = rf"{_NUMBER}(?:(?:[-–]|[ ]?(?:[~到至]|to)[ ]?){_NUMBER})?"
_LINK = (
    r"(?:[ ]?\([^()\n]{1,12}\))?(?:[ *:=~≈]|[-–—][ ]"
    r"|(?i:of|is|at|only|just|about|around|per[ ]year)"
    r"|[为是约仅只有要需在达]|大约|大概|每年|一年){0,8}"
)
_FIGURES = re.compile(
    rf"""[¥$€£💰][ :]? (?P<price1>{_RANGE})
       | (?i:rmb|cny|usd)[ ]? (?P<price2>{_RANGE})
       | (?<!\d:) (?P<price3>{_RANGE}) [ *]{{0,3}} (?:{words("currency", "yearly")} | ¥(?![ ]?\d))
       | (?<!\d:) (?P<bpm1>{_RANGE}) [ *-]{{0,3}} (?i:bpm(?!\**:) | beats[ ](?:per|a)[ ]min | 拍)
       | {words("bpm_label")}{_LINK} (?P<bpm2>{_RANGE}) (?![/\d] | [ ]?{words("currency")})
       | {words("price_label")}{_LINK}[¥$€£]? (?P<price4>{_RANGE}) (?![\d%] | [ -]?(?i:bpm|year|年))
       | (?P<free>{words("free")})""",
    re.VERBOSE,
)
_BAR = r"(?: [-–—/] | *[|\t] *)"
# "Title - Artist - 120 - 900" gives tempo and price in the order asked. 1975 may be a year.
_UNLABELLED = re.compile(
    rf"{_BAR}(?i:bpm )?(\d{{2,3}}(?:-\d{{2,3}})?)(?i: ?bpm)?{_BAR}"
    rf"(?!19\d\d|20(?!00)[0-3]\d)({_NUMBER})(?= *(?:[-|](?!\d)|$))",
    re.MULTILINE,
)
_NUMERALS = re.compile(
    "[零一二两三四五六七八九十百千万]{2,10}(?=[元块拍]| ?BPM)"
    rf"|(?:{words('numeral')}[ -](?:and )?){{1,6}}(?=(?i:yuan|bpm|beats))"
)
_LIMIT_BEFORE = re.compile(rf"{words('limit_before')}[ *:了]*(?:the )?$")
_LIMIT_AFTER = re.compile(rf"[ *元]*{words('limit_after')}(?!:)")
_ARTIST = re.compile(
    rf"{words('artist_label')}\**(?::|是|为)[* ]*(?P<name>[^\n,;|()。]{{1,60}}?)"
    r"(?= [-–—] | +\S+:|[\n,;|()。]|$)"
    r"|\n[ *_-]{0,12}[Bb]y (?P<byline>[^\n,;|()?]{1,60}+)(?!.*\?)"
)
_STYLE = re.compile(
    rf"{words('style_label')}\**(?::|是|为| is )[* ]*(?P<names>[^\n;|()。]{{1,60}})"
    r"|\b(?i:an?|this) (?P<english>[\w &'-]{1,40}?)"
    r" (?:track|song|tune|piece|number|ballad|cut|anthem)\b"
    r"|^\W{0,3} is (?P<predicate>(?:[\w&-]+ ){0,2}?[\w&-]+)(?=[,.;]| \(| too| through| at|$)"
    rf"|(?:一首|这首|属于|是)(?P<chinese>[{HAN}]{{2,12}}?)"
    r"(?:风格|歌曲|曲目|作品|单曲|[曲歌乐]?(?<!的)(?=[,。]))"
)
_STYLE_BEFORE = re.compile(
    rf"(?:([\w &-]+) (?:track|song|tune|number) |([{HAN}]+?)(?:歌?曲目?|作品)?)[*\"“《「]+$"
    r"|[\[【]([\w &-]+)[\]】][ *\"“《]*$"
)
_PAIRED = re.compile(r" ?(?:,? ?and|or|[和或与、,]) ?")
_OTHER_FIELD = re.compile(
    rf"(?:{words('other_label', 'artist_label')}|\n[^\n:]{{0,30}})\**:[^|;\n]*"
)
_PIECE = re.compile(rf"[\n,;|()\[\]【】:。、/·•–—*\t]| - |(?<=[{HAN}]) | (?=[\d¥])|\.(?!\w)")


class Figure(NamedTuple):
    """A stated number, and the true values that would make it right."""

    written: str
    low: float
    high: float
    cut_off: bool = False  # The text ends here, so digits may be missing.

    @classmethod
    def exactly(cls, value: float | None) -> "Figure | None":
        return None if value is None else cls(str(value), value, value)

    @property
    def value(self) -> float:
        return (self.low + self.high) / 2

    @property
    def is_range(self) -> bool:
        return not re.fullmatch(_NUMBER, self.written)

    def allows(self, value: float) -> bool:
        return self.low <= value <= self.high or (
            self.cut_off and str(value).startswith(self.written)
        )


@dataclass
class Facts:
    artist: str | None = None
    bpm: Figure | None = None
    price: Figure | None = None
    styles: tuple[str, ...] = ()


def states_figure(text: str) -> bool:
    found = _FIGURES.search(text)
    return bool(found and (not found["free"] or found[0] == text))


def read_facts(text: str, is_style: Callable[[str], bool], *, ends_answer: bool = False) -> Facts:
    """The first statement of each kind counts: later ones tend to be about something else."""
    artist = _ARTIST.search(text)
    figures: dict[str, Figure] = {}
    plain = _UNLABELLED.sub(r" | \1 BPM | ¥\2", _NUMERALS.sub(_in_digits, text), count=1)
    for found in _FIGURES.finditer(plain):
        if not _is_limit(found):
            figures.setdefault(_kind(found), _figure(found, ends_answer))
    return Facts(
        artist and undressed(artist["name"] or artist["byline"]),
        figures.get("bpm"),
        figures.get("price"),
        _styles(text, is_style),
    )


def read_each(text: str, count: int, is_style: Callable[[str], bool]) -> list[Facts]:
    """Facts that follow a series of titles and go to them in turn, if the text gives such."""
    if len(parts := cue("in_turn").split(text)[1:]) == count:
        return [read_facts(part, is_style) for part in parts]
    stated = [*_FIGURES.finditer(SENTENCE_END.split(text)[0])]
    if len(stated) == 1 and not _is_limit(only := stated[0]):
        each = cue("each_before").search(text, 0, only.start())
        if each or cue("each_after").match(text[only.end() :].lstrip()):
            return [read_facts(only.string, is_style) for _ in range(count)]
    in_turn = len(stated) == count and all(
        _kind(first) == _kind(second) and _PAIRED.fullmatch(text, first.end(), second.start())
        for first, second in pairwise(stated)
    )
    return [read_facts(found[0], is_style) for found in stated] if in_turn else []


def style_before(text: str, is_style: Callable[[str], bool]) -> tuple[str, ...]:
    """As in: the jazz track "X"."""
    found = _STYLE_BEFORE.search(text[-40:])
    return tuple(filter(is_style, _endings(found[found.lastindex or 0]))) if found else ()


def _endings(phrase: str) -> list[str]:
    return [phrase[start.start() :] for start in re.finditer(rf"[{HAN}]|(?<![\w-])\w", phrase)]


def _in_digits(numerals: re.Match[str]) -> str:
    atoms = re.findall(r"[a-z]+|\w", numerals[0].lower())
    length, values = read_number(atoms)
    return "-".join(f"{value:.0f}" for value in values) if length == len(atoms) else numerals[0]


def _kind(found: re.Match[str]) -> str:
    return "bpm" if "bpm" in str(found.lastgroup) else "price"


def _is_limit(found: re.Match[str]) -> bool:
    before = found.string[max(0, found.start() - 24) : found.start()]
    before = re.sub(r"\n[ >]+", "\n", before)  # A block quote's mark is no "more than".
    return bool(_LIMIT_BEFORE.search(before) or _LIMIT_AFTER.match(found.string, found.end()))


def _figure(found: re.Match[str], ends_answer: bool) -> Figure:
    text, group = found.string, str(found.lastgroup)
    if group == "free":
        return Figure("0", 0, 0)
    numbers = [float(number.replace(",", "")) for number in re.findall(_NUMBER, found[group])]
    slack = 0.005 if "price" in group and "." in found[group] else 0.5  # For rounding.
    if cue("roughly").search(text, max(0, found.start() - 14), found.end() + 3):
        slack = max(numbers) * 0.04
    monthly = cue("monthly").search(text, max(0, found.start() - 4), found.end() + 11)
    times = 12 if monthly and "price" in group else 1
    low, high = (min(numbers) - slack) * times, (max(numbers) + slack) * times
    return Figure(found[group], low, high, ends_answer and found.end(group) == len(text))


def _styles(text: str, is_style: Callable[[str], bool]) -> tuple[str, ...]:
    """A style counts if labelled, alone between separators, or as in "a jazz tune"."""
    for names in _style_candidates(text):
        if styles := tuple(name for name in names if name and len(name) < 30 and is_style(name)):
            return styles
    return ()


def _style_candidates(text: str) -> Iterator[list[str]]:
    statements = list(_STYLE.finditer(text))
    for found in statements:
        if found["names"]:
            yield [undressed(name) for name in _PIECE.split(found["names"])]
    unlabelled = _OTHER_FIELD.sub("", text)  # "Mood: Chill" must not pass for a style.
    yield [undressed(piece).removesuffix("风格") for piece in _PIECE.split(unlabelled)]
    for found in statements:
        if phrase := found["english"] or found["predicate"] or found["chinese"]:
            yield _endings(phrase)

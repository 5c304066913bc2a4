"""Numbers in digits, in Chinese numerals and in English words."""

import re
from contextlib import suppress

from cn2an import cn2an  # type: ignore[import-untyped]
from text_to_num import text2num  # type: ignore[import-untyped]

_DIGIT = "[一二两三四五六七八九]"
_NUMERAL = "[零〇一二两三四五六七八九十百千万壹贰叁肆伍陆柒捌玖拾佰仟]"
# In 三千一年 and 两百一首 the 一 belongs to the next word: 3,000 a year, 200 a track.
_NOT_PER = f"(?!(?:(?<=[百千万])|(?<=[百千万]{_DIGIT}))一[年个首月季曲周支条共])"
_CHINESE = re.compile(
    f"(?![百千万])(?:{_NOT_PER}{_NUMERAL}){{1,12}}(?:点{_DIGIT}(?=[千万分个小]))?"
)
_LOOSE_RANGE = re.compile(f"({_DIGIT})({_DIGIT})([十百千万]?)")
_LONGEST_IN_WORDS = 8
_MOST_DIGITS = 15


def read_number(atoms: list[str]) -> tuple[int, tuple[float, ...]]:
    """How many atoms at the start make a number, and its value: two values for 三四千."""
    if atoms[0][0].isdecimal() and ":" not in atoms[0] and len(atoms[0]) <= _MOST_DIGITS:
        return 1, (float(atoms[0].replace(",", "")),)
    if short := re.match(f"[百千万](?!一){_DIGIT}(?!{_NUMERAL})", "".join(atoms)):  # 千五 is 1,500.
        return 2, (float(cn2an(f"一{short[0]}", "smart")),)
    if match := _CHINESE.match("".join(atoms)):
        loose = _LOOSE_RANGE.fullmatch(match[0])
        spelled = [loose[1] + loose[3], loose[2] + loose[3]] if loose else [match[0]]
        with suppress(ValueError, KeyError):
            return len(match[0]), tuple(float(cn2an(each, "smart")) for each in spelled)
    return _in_words(atoms)


def read_clock(atom: str) -> float | None:
    """The seconds in "3:30"."""
    if ":" not in atom[1:]:
        return None
    return float(sum(int(part) * 60**at for at, part in enumerate(reversed(atom.split(":")))))


def _in_words(atoms: list[str]) -> tuple[int, tuple[float, ...]]:
    words = ["one", *atoms[1:]] if atoms[:2] in (["a", "hundred"], ["a", "thousand"]) else atoms
    if _value(words[:1]) is None:
        return 0, ()
    for size in range(min(len(words), _LONGEST_IN_WORDS), 0, -1):
        # "Between one hundred and one hundred ten" does not begin with 101.
        if words[size - 1] == "and" or words[size : size + 1] in (["hundred"], ["thousand"]):
            continue
        if (value := _value(words[:size])) is not None:
            return size, (value,)
        # A tempo is said as "one twenty-five".
        if words[0] == "one" and 10 <= (rest := _value(words[1:size]) or 0) < 100:
            return size, (100 + rest,)
    return 0, ()


def _value(words: list[str]) -> float | None:
    if words and words[0] != "o" and all(word.isascii() and word.isalpha() for word in words):
        with suppress(ValueError):
            return float(text2num(" ".join(words), "en"))
    return None

"""Numbers in digits, in Chinese numerals and in English words."""

import re
from contextlib import suppress

from cn2an import cn2an  # type: ignore[import-untyped]

_DIGIT = "[一二两三四五六七八九]"
_NUMERAL = "[零〇一二两三四五六七八九十百千万壹贰叁肆伍陆柒捌玖拾佰仟]"
# In 三千一年 and 两百一首 the 一 belongs to the next word: 3,000 a year, 200 a track.
_NOT_PER = f"(?!(?:(?<=[百千万])|(?<=[百千万]{_DIGIT}))一[年个首月季曲周支条共])"
_CHINESE = re.compile(
    f"(?![百千万])(?:{_NOT_PER}{_NUMERAL}){{1,12}}(?:点{_DIGIT}(?=[千万分个小]))?"
)
_LOOSE_RANGE = re.compile(f"({_DIGIT})({_DIGIT})([十百千万]?)")
_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
fifteen sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: value for value, word in enumerate(_SMALL.split())}
_WORDS |= {word: 10 * value for value, word in enumerate(_TENS.split(), 2)}
_PLACES = (("thousand", 1000), ("hundred", 100))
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
    size, value = _in_words(atoms)
    rest, tail = _in_words(atoms[1:], ()) if atoms[0] == "one" and size == 1 else (0, 0)
    if tail >= 10:  # A tempo is said as "one twenty-five".
        size, value = 1 + rest, 100 + tail
    return size, (float(value),) if size else ()


def read_clock(atom: str) -> float | None:
    """The seconds in "3:30"."""
    if ":" not in atom[1:]:
        return None
    return float(sum(int(part) * 60**at for at, part in enumerate(reversed(atom.split(":")))))


def _in_words(words: list[str], places: tuple[tuple[str, int], ...] = _PLACES) -> tuple[int, int]:
    """How many words at the start make a number with these places, and its value."""
    if not places:
        first, second = (_WORDS.get(word, -1) for word in [*words, "", ""][:2])
        return (2, first + second) if first >= 20 and 0 < second < 10 else (first >= 0, first)
    name, worth = places[0]
    size, value = (1, 1) if words[:2] == ["a", name] else _in_words(words, places[1:])
    if not size or words[size : size + 1] != [name]:
        return size, value
    start = size + 1 + (words[size + 1 : size + 2] == ["and"])
    rest, tail = _in_words(words[start:], places[1:])
    # "Between one hundred and one hundred ten" does not begin with 101.
    if not rest or words[start + rest : start + rest + 1] == [name]:
        return size + 1, value * worth
    return start + rest, value * worth + tail

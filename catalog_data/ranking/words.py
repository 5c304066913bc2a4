"""Text as words, the same way for a description, a scene and a track."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from catalog_data.glossary import fold

Phrase = tuple[str, ...]

_HAN = "\u3040-\u9fff"
_LETTERS = "a-z\u00df-\u1fff\uac00-\ud7af"
# Python and DuckDB both read this. Chinese goes by the character. A bare number says nothing.
WORD = f"[0-9]+(?:年代|['’-]?[a-z]+)|[{_LETTERS}]+(?:['’][a-z]+)?|[{_HAN}]"

_DECADES = "twenties thirties forties fifties sixties seventies eighties nineties"
_IRREGULAR = {name: f"{tens}0s" for tens, name in enumerate(_DECADES.split(), 2)}
_IRREGULAR |= {"news": "news", "blues": "blues"}
_LONGEST = 7
_FILLER = re.compile(
    "a|an|the|and|or|but|of|for|to|in|on|at|by|with|from|into|as|is|are|was|be|it|its|this|that|i|"
    "im|me|my|we|our|you|your|he|his|she|her|they|their|some|something|very|too|so|like|all|up|out|"
    "has|have|there|just|more|one|can|will|if|when|while|about|need|want|please|good|nice|bit|"
    "music|song|track|piece|tune|sound|scene|video|feel|vibe|use|"
    ".*[的了着在和与是我你他她们要来点些个首用给把吧吗呢].*|音乐|配乐|歌曲|适合|视频|场景|时候"
)


@lru_cache(maxsize=8192)
def stem(word: str) -> str:
    """One key for a word and its plural, and for "1980s", "eighties" and "80年代"."""
    if word.isascii() and word.isalpha() and not word.endswith(("s", "ie")):
        return word
    word = fold(re.sub("(?<=[a-z])['’]s$", "", word))
    if decade := re.fullmatch(r"(?:19)?(\d0)(?:s|年代)", word):
        return f"{decade[1]}s"
    singular = re.sub(r"(?<=\w\w[^siu])s$|(?<=ch|sh|ss)es$", "", word)
    # "cities" is "city", and so "zombie" must be "zomby".
    return _IRREGULAR.get(word) or re.sub(r"(?<=\w{3})ie$", "y", singular)


def words(text: str) -> Phrase:
    return tuple(map(stem, re.findall(WORD, text.lower())))


def telling(said: Phrase) -> Iterator[Phrase]:
    """The words worth looking for in a catalog. In Chinese, every pair of characters."""
    for place, word in enumerate(said):
        phrase = said[place : place + 2] if is_han(word) else (word,)
        is_word = len(phrase) == 2 and is_han(phrase[1]) if is_han(word) else len(word) > 2
        if is_word and not _FILLER.fullmatch("".join(phrase)):
            yield phrase


def is_han(word: str) -> bool:
    return "\u3040" <= word[0] <= "\u9fff"


def found_in(said: Sequence[str], known: Mapping[Phrase, object]) -> Iterator[tuple[int, Phrase]]:
    """The known phrases in a text, with their places. "haunted house" is no house music."""
    place = 0
    while place < len(said):
        runs = (tuple(said[place : place + size]) for size in range(_LONGEST, 0, -1))
        phrase = next((run for run in runs if run in known), ())
        if phrase:
            yield place, phrase
        place += len(phrase) or 1

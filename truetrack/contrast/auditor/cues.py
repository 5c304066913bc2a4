"""The cue words of cues.toml as patterns."""

import re
import tomllib
from functools import cache
from importlib.resources import files

_CUES = tomllib.loads(files(__package__).joinpath("cues.toml").read_text(encoding="utf-8"))
# \b would not do: it sees no boundary between a Chinese character and a Latin letter.
_EDGE = "(?:(?<![a-z])|(?![a-z]))"
# No cue starts with one of these. To say so first spares trying every alternative there.
_START = '(?![□"“”《 ])'

FIELDS = ("title", "artist", "style", "bpm", "price", "length")
HAN = "一-鿿"
SENTENCE_END = re.compile(
    r"[。!?;\n]|(?<!\b[A-Z])(?<!\b(?:Mr|Dr|St|ft|No|\.g))(?<!feat)(?<!\barr)\.(?=[\"”*]*(?:\s|$))"
)


def words(*names: str) -> str:
    """The named cues as one group, to build a pattern with."""
    alternatives = "|".join(entry for name in names for entry in _CUES[name])
    return f"(?i-x:{_START}{_EDGE}(?:{alternatives}){_EDGE})"


@cache
def cue(*names: str) -> re.Pattern[str]:
    return re.compile(words(*names))


@cache
def pattern(source: str) -> re.Pattern[str]:
    """A verbose pattern in which `<a|b>` stands for cues, and 汉 for any Chinese character.

    It is compiled when first used: all together would slow every start.
    """
    source = re.sub(r"(?<!P)<([a-z_|]+)>", lambda name: words(*name[1].split("|")), source)
    return re.compile(source.replace("汉", HAN), re.VERBOSE)

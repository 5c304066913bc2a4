"""The cue words of cues.toml as patterns."""

import re
import tomllib
from functools import cache
from importlib.resources import files

_CUES = tomllib.loads(files(__package__).joinpath("cues.toml").read_text(encoding="utf-8"))
# \b would not do: it sees no boundary between a Chinese character and a Latin letter.
_EDGE = "(?:(?<![a-z])|(?![a-z]))"

LABELS = ("artist_label", "style_label", "bpm_label", "price_label", "other_label")
FIELD_LABELS = ("title_label", *LABELS[:-1])
HAN = "一-鿿"
SENTENCE_END = re.compile(
    r"[。!?;\n]|(?<!\b[A-Z])(?<!\b(?:Mr|Dr|St|ft|No))(?<!feat)\.(?=[\"”*]*\s)"
)


def words(*names: str) -> str:
    """The named cues as one group, to build a pattern with."""
    alternatives = "|".join(entry for name in names for entry in _CUES[name])
    return f"(?i-x:{_EDGE}(?:{alternatives}){_EDGE})"


@cache
def cue(*names: str) -> re.Pattern[str]:
    return re.compile(words(*names))

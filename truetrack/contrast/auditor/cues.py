"""The cue words of cues.toml as patterns, and the form of a text in which they are looked for."""

import re
import tomllib
import unicodedata
from functools import cache, lru_cache
from importlib.resources import files

from catalog_data.glossary import simplified

_CUES = tomllib.loads(files(__package__).joinpath("cues.toml").read_text(encoding="utf-8"))
# \b would not do: it sees no boundary between a Chinese character and a Latin letter.
_EDGE = "(?:(?<![a-z])|(?![a-z]))"
_UNREAD = re.compile(
    r"<(think|thinking|reasoning)>.*?(?:</\1>|\Z)"
    r"|\A(?:(?!<think).)*?</think>"  # Some servers put the opening tag in the prompt.
    r"|(?<=\])\([^()\s]{1,300}\)|https?://[!#-'*-{}~]+|<br ?/?>",
    re.DOTALL | re.IGNORECASE,
)
_RUN_IN_LIST = re.compile(r": 1[.)、].*")  # A numbered list that lost its line breaks.

LABELS = ("artist_label", "style_label", "bpm_label", "price_label", "other_label")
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


def readable(text: str) -> str:
    """Plain characters, with reasoning and addresses blanked. Every position stays as it was."""
    plain = "".join(map(_plain, text))
    plain = _UNREAD.sub(lambda found: " " * len(found[0]), plain)
    return _RUN_IN_LIST.sub(lambda found: re.sub(r" (?=\d{1,2}[.)、] ?\D)", "\n", found[0]), plain)


@lru_cache(maxsize=8192)
def _plain(character: str) -> str:
    if character in "\r\u2028":
        return " "
    if "①" <= character <= "⒛":
        return "•"
    plain = simplified(unicodedata.normalize("NFKC", character))
    return plain if len(plain) == 1 else character

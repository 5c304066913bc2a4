"""What a name is: a catalog title, an artist, a description, or only words."""

import re
from functools import cache

from catalog_data import Catalog, Track
from catalog_data.glossary import GLOSSARIES, MOODS, STYLES, fold
from truetrack.contrast.auditor.cues import FIELDS, HAN, cue

SMALL_WORDS = "de|del|des|du|di|el|la|le|les|van|von|n|x|feat|ft|vs"
SMALL_WORDS += "|a|an|and|as|at|by|for|from|in|into|my|of|on|or|over|the|to|with"
_WORD = re.compile(rf"[{HAN}]|[^\W_{HAN}]+(?:['’][^\W_{HAN}]+)?")
_SMALL = set(SMALL_WORDS.split("|"))
_FEATURING = re.compile(r"(?i)[ (\[]+(?:feat|ft|featuring)\b(?:(?! [-–—|] | by )[^()\]])*[)\]]?$")


def is_chinese(name: str) -> bool:
    return bool(re.search(f"[{HAN}]", name))


def is_name(name: str) -> bool:
    """Short, and capitalised as a name is. Chinese has no capitals, so there length must do."""
    name = name.partition("(")[0] or name
    parts = _WORD.findall(re.sub(r"(?<=\d)[a-z]+", "", name))
    if is_chinese(name):
        if len(re.findall(f"[{HAN}]+|[A-Za-z][A-Za-z ]+", name)) > 2:
            return False  # A Chinese sentence around Latin names.
        return len(parts) <= (6 if cue("sentence").search(name) else 12)
    lower = [part for part in parts[:-1] if part.islower() and part not in _SMALL]
    return 0 < len(parts) <= 12 and not (
        lower or (parts[-1].islower() and len(parts[-1]) > 2) or name.islower()
    )


def is_label(name: str) -> bool:
    """The name of a field or of a topic, such as "Price" or "Tempo Range"."""
    is_topic = cue("topic").search(name) and not name[0].isdigit()
    return bool(is_topic or cue(*FIELDS, "other_label").fullmatch(name))


def same_artist(written: str, artist: str) -> bool:
    """Either may hold the other as whole words: a surname alone, or one act of two."""
    return fold(written) == fold(artist) or holds(written, artist) or holds(artist, written)


def holds(text: str, name: str) -> bool:
    wanted = fold(re.sub(r"(?i)^the\b", "", name))
    if len(wanted) < 2 or wanted not in fold(text):
        return False
    parts = [fold(part) for part in _WORD.findall(text.replace("&", " and "))[:60]]
    runs = ("".join(parts[i:j]) for j in range(len(parts) + 1) for i in range(max(0, j - 12), j))
    return any(run in (wanted, wanted + "s") for run in runs)


@cache
def _musical_words() -> frozenset[str]:
    terms = (term for glossary in GLOSSARIES.values() for term in glossary.terms)
    return frozenset(fold(spelling) for term in terms for spelling in term.spellings)


def describing_share(name: str) -> float:
    """How much of a name is words for a style, a mood, an instrument or a use."""
    parts = [part for part in _WORD.findall(name)[:20] if part.lower() not in _SMALL]
    describing: set[int] = set()
    for start in range(len(parts)):
        for end in range(start + 1, min(start + 4, len(parts)) + 1):
            run = fold("".join(parts[start:end]))
            if (len(run) > 1 and run in _musical_words()) or cue("describing").fullmatch(run):
                describing.update(range(start, end))
    return len(describing) / max(len(parts), 1)


class Names:
    """What the catalog knows of an answer's names.

    A query for each would be slow. So a name is unknown when first asked about, `fetch` looks up
    all such names at once, and the answer is read again.
    """

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._tracks: dict[str, list[Track]] = {}
        self._artists: set[str] = set()
        self._asked: set[str] = set()
        self._fetched: set[str] = set()

    def fetch(self) -> bool:
        """Whether anything new was found."""
        new = self._asked - self._fetched
        self._fetched |= new
        tracks, artists = (
            (self._catalog.titled(new), self._catalog.artists(new)) if new else ({}, {})
        )
        self._tracks |= tracks
        self._artists.update(artists)
        return bool(tracks or artists)

    def tracks(self, title: str) -> list[Track]:
        keys = fold(title), fold(_FEATURING.sub("", title))
        self._asked.update(keys)
        return self._tracks.get(keys[0]) or self._tracks.get(keys[1], [])

    def is_artist(self, name: str) -> bool:
        """Known as one, wherever it stands."""
        bare = re.sub(r"(?i)^the ", "", name)
        self._asked.update(keys := (fold(name), fold(f"the {bare}")))
        return not self._artists.isdisjoint(keys) or bool(cue("well_known").fullmatch(bare))

    def looks_like_artist(self, name: str) -> bool:
        is_sound = not name.startswith("The ") and describing_share(name.rpartition(" ")[0]) >= 0.5
        shaped = (cue("band").fullmatch(name) and not is_sound) or (  # Not "Smooth Jazz Trio".
            cue("person").fullmatch(name) and not describing_share(name)
        )
        return self.is_artist(name) or bool(shaped and is_name(name))

    def is_style(self, name: str) -> bool:
        return bool(STYLES.find(name) or self._catalog.find_styles(name))

    def is_vocabulary(self, name: str) -> bool:
        return self.is_style(name) or bool(MOODS.find(name)) or is_label(name)

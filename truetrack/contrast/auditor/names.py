"""What a name is: a catalog title, an artist, a style, or only words."""

import re
from collections.abc import Iterable

from catalog_data import Catalog, Track
from catalog_data.glossary import MOODS, STYLES, fold
from truetrack.contrast.auditor.cues import HAN, LABELS, cue, words

SMALL_WORDS = "a|an|and|at|by|de|del|for|from|in|la|le|n|of|on|or|the|to|van|von|with|x|feat|ft|vs"
_WORD = re.compile(rf"[{HAN}]|[^\W_{HAN}]+(?:['’][^\W_{HAN}]+)?")
_CHINESE = re.compile(f"[{HAN}]")
_TOPIC = re.compile(words("topic") + "$")
_SMALL = {*SMALL_WORDS.split("|"), "as", "but", "into", "my", "our", "over", "your"}


def is_title_like(name: str) -> bool:
    """Short, and capitalised as a name is. Chinese has no capitals, so there length must do."""
    parts = _WORD.findall(re.sub(r"(?<=\d)[a-z]+", "", name.partition(" (")[0]))
    if _CHINESE.search(name):
        return len(parts) <= (6 if cue("sentence").search(name) else 12)
    lower = [part for part in parts[:-1] if part.islower() and part not in _SMALL]
    return 0 < len(parts) <= 10 and not (
        lower or (parts[-1].islower() and len(parts[-1]) > 2) or name.islower()
    )


def is_label(name: str) -> bool:
    """The name of a field or of a topic, such as "Price" or "Tempo Range"."""
    return bool(cue(*LABELS).fullmatch(name) or _TOPIC.search(name))


def same_artist(written: str, artist: str) -> bool:
    """Either may hold the other as whole words: a surname alone, or one act of two."""
    return fold(written) == fold(artist) or _holds(written, artist) or _holds(artist, written)


def _holds(text: str, name: str) -> bool:
    wanted = fold(re.sub(r"(?i)^the\b", "", name))
    if len(wanted) < 2 or wanted not in fold(text):
        return False
    parts = [fold(part) for part in _WORD.findall(text.replace("&", " and "))[:40]]
    runs = ("".join(parts[i:j]) for j in range(len(parts) + 1) for i in range(j))
    return any(run in (wanted, wanted + "s") for run in runs)


class Names:
    """What the catalog knows of an answer's names, fetched at once: a query each would be slow."""

    def __init__(self, catalog: Catalog, titles: Iterable[str], artists: Iterable[str]) -> None:
        self._catalog = catalog
        self._tracks = catalog.titled(set(titles))
        self._artists = catalog.artists(set(artists))

    def tracks(self, title: str) -> list[Track]:
        return self._tracks.get(fold(title), [])

    def is_style(self, name: str) -> bool:
        return bool(STYLES.find(name) or self._catalog.find_styles(name))

    def is_vocabulary(self, name: str) -> bool:
        return self.is_style(name) or bool(MOODS.find(name) or cue("never_a_title").fullmatch(name))

    def is_artist(self, name: str) -> bool:
        """Known as one, wherever it stands."""
        bare = re.sub(r"(?i)^the ", "", name)
        return fold(name) in self._artists or bool(cue("well_known").fullmatch(bare))

    def looks_like_artist(self, name: str) -> bool:
        return self.is_artist(name) or (
            self.could_be_artist(name) and bool(cue("artist_like").search(name))
        )

    def could_be_title(self, name: str) -> bool:
        return not self.is_style(name) and (is_title_like(name) or bool(self.tracks(name)))

    def could_be_credited(self, name: str) -> bool:
        """Fit to be an artist, where the text says that it is one."""
        return not cue("never_a_title", "no_one").fullmatch(name)

    def could_be_artist(self, name: str) -> bool:
        """Fit to be one, where the layout has a place for an artist."""
        return (
            is_title_like(name)
            and len(_WORD.findall(name)) <= 6
            and not re.fullmatch(r"[\W\d]*|[A-Z]{0,4}-?\d+", name)
            and self.could_be_credited(name)
            and not cue("caption").fullmatch(name)
            and not cue("descriptive", "sentence").search(name)
            and not cue(*LABELS).fullmatch(name)
            and not all(self.is_vocabulary(part.strip()) for part in re.split("[/、]", name))
        )

"""Cells that hold several styles, moods or instruments, and names spelled in several ways."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from functools import cache

from catalog_data.glossary import fold

_SEPARATOR = re.compile(r"[,;|，；、｜]|\s[>+]\s")
# A stroke inside brackets separates nothing: "Techno (Peak Time / Driving)".
_STROKE = re.compile(r"/(?![^()]{0,100}\))")
# Records as Python writes them: [{'genre_id': '21', 'genre_title': 'Hip-Hop'}].
_IN_RECORD = re.compile(r"""(?:name|title)["']: ?(["'])(.*?)\1""")
_WRAPPING = " \t[]{}'\"#"
_NO_NAME = ("", "na", "null", "none", "unknown", "nan", "无", "未知")


def read_names(
    cells: Mapping[str, int], identity: Callable[[str], str]
) -> dict[str, tuple[str, ...]]:
    """The names in each cell, each in the spelling that most tracks use for it.

    `cells` gives each cell's count of tracks; spellings with one `identity` are one name.
    """
    identity = cache(identity)
    split = {cell: _split(cell, identity) for cell in cells}
    uses: Counter[str] = Counter()
    for cell, names in split.items():
        for name in names:
            uses[name] += cells[cell]
    commonest: dict[str, str] = {}
    for name in sorted(uses, key=lambda name: (-uses[name], not name.istitle(), name)):
        commonest.setdefault(identity(name), name)
    return {
        cell: tuple(dict.fromkeys(commonest[identity(name)] for name in names))
        for cell, names in split.items()
    }


def _split(cell: str, identity: Callable[[str], str]) -> list[str]:
    if cell.startswith("[{"):
        cell = ";".join(name for _, name in _IN_RECORD.findall(cell)) or cell
    names: list[str] = []
    for piece in _SEPARATOR.split(cell):
        is_whole = "/" not in piece or identity(piece) in ("singersongwriter", "randb", "na")
        names += [piece] if is_whole else _STROKE.split(piece)
    names = [" ".join(name.strip(_WRAPPING).removeprefix("& ").split())[:200] for name in names]
    return [name for name in names if fold(name) not in _NO_NAME and name != "-"]

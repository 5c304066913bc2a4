"""Cells that hold several styles, moods or instruments, and names spelled in several ways."""

import re
from collections import Counter
from collections.abc import Mapping
from functools import cache

from catalog_data.glossary import Glossary, fold

_SEPARATOR = re.compile(r"[,;|\\，；、｜]|\s[>+]\s")
# A stroke inside brackets separates nothing: "Techno (Peak Time / Driving)".
_STROKE = re.compile(r"[/／](?![^()]{0,100}\))")
_JOINT = re.compile(r" ?[&＆+·•・与和] ?| (?:and|or|und|y|et|e|и|[-–]) |: |--+", re.IGNORECASE)
# Records as Python writes them: [{'genre_id': '21', 'genre_title': 'Hip-Hop'}].
_IN_RECORD = re.compile(r"""(?:name|title)["']: ?(["'])(.*?)\1""")
_WRAPPING = " \t[]{}'\"#"
_NO_NAME = ("", "na", "null", "none", "unknown", "nan", "无", "未知")


def read_names(cells: Mapping[str, int], glossary: Glossary | None) -> dict[str, tuple[str, ...]]:
    """The names in each cell, each in the spelling that most tracks use for it.

    `cells` gives each cell's count of tracks. The glossary knows which spellings are one name.
    """
    names_in = cache(lambda piece: _names(piece, glossary))
    split = {cell: [name for piece in _pieces(cell) for name in names_in(piece)] for cell in cells}
    uses: Counter[str] = Counter()
    for cell, names in split.items():
        for name in names:
            uses[name] += cells[cell]
    commonest: dict[str, str] = {}
    spelled = {
        name: commonest.setdefault(glossary.identity(name) if glossary else fold(name), name)
        for name in sorted(uses, key=lambda name: (-uses[name], not name.istitle(), name))
    }
    return {cell: tuple(dict.fromkeys(spelled[n] for n in names)) for cell, names in split.items()}


def _pieces(cell: str) -> list[str]:
    in_records = [name for _, name in _IN_RECORD.findall(cell)] if cell.startswith("[{") else []
    return _SEPARATOR.split((";".join(in_records) or cell).replace("&amp;", "&"))


def _names(piece: str, glossary: Glossary | None) -> list[str]:
    is_whole = fold(piece) in ("singersongwriter", "rb", "na")
    names = [piece] if is_whole else _STROKE.split(piece)
    names = [" ".join(name.strip(_WRAPPING).removeprefix("& ").split())[:200] for name in names]
    names = [name for name in names if fold(name) not in _NO_NAME and name != "-"]
    return [
        each for name in names for each in (name, *(_joined(name, glossary) if glossary else ()))
    ]


def _joined(name: str, glossary: Glossary) -> list[str]:
    """The parts of "Jazz & Blues". "Drum & Bass" has none, nor has "Liquid Drum & Bass"."""
    parts, start = [], 0
    for joint in _JOINT.finditer(name):
        before, after = re.split(r"\W", name[: joint.start()]), re.split(r"\W", name[joint.end() :])
        if not glossary.find(before[-1] + joint[0] + after[0]):
            parts.append(name[start : joint.start()])
            start = joint.end()
    parts.append(name[start:])
    is_several = start and all(parts) and not glossary.find(name)
    return parts if is_several and any(map(glossary.find, parts)) else []

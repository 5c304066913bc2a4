"""A sealed answer's sentences as data, worded in either language when they are shown."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import get_args

from pydantic import BaseModel

from catalog_data.wording import Language, Wording

WORDING = Wording(Path(__file__).with_name("wording.toml"))


class Part(BaseModel):
    """A phrase of wording.toml, and what fills its blanks: figures, catalog values, the user's own
    words and other parts. Two keys are not in the file: see `joined` and `in_both`."""

    key: str
    values: dict[str, "str | int | Part | list[str | Part]"] = {}

    def worded(self, language: Language) -> str:
        match self.key, self.values:
            case "joined", {"items": list(items), "by": str(by)}:
                return WORDING.say(language, by).join(str(_worded(i, language)) for i in items)
            case "in_both", versions:
                return str(versions[language])
        values = {name: _worded(value, language) for name, value in self.values.items()}
        return WORDING.say(language, self.key, **values)


def _worded(value: object, language: Language) -> object:
    return value.worded(language) if isinstance(value, Part) else value


def part(key: str, /, **values: str | int | Part | list[str | Part]) -> Part:
    return Part(key=key, values=values)


def in_both(word: Callable[[Language], str]) -> Part:
    """Words from another table, such as a limit's label or a style's name."""
    return part("in_both", **{language: word(language) for language in get_args(Language)})


def joined(items: Iterable[str | Part], by: str = "comma") -> Part:
    return part("joined", items=list(items), by=by)


def quoted(texts: Iterable[str]) -> Part:
    return joined(part("quote", text=text) for text in texts)


def sentences(parts: Iterable[Part], language: Language) -> str:
    return joined(parts, by="space").worded(language)

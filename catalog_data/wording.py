"""The one loader of translations, for every package.

A file holds phrases, each in both languages, with blanks in braces:

    found.en = "Found {n} tracks"
    found.one = "Found one track"    # Optional: the English for n = 1.
    found.zh = "找到 {n} 首"
"""

from functools import cached_property
from pathlib import Path
from typing import Literal

Language = Literal["en", "zh"]


class Wording:
    """The phrases of one file, or of a folder, where `title` in `ask.toml` is "ask.title"."""

    def __init__(self, path: Path) -> None:
        self._path = path

    @cached_property
    def phrases(self) -> dict[str, dict[str, str]]:
        import tomllib  # Most commands have nothing to say, and start-up counts.

        if self._path.is_file():
            return tomllib.loads(self._path.read_text("utf-8"))
        return {
            f"{file.stem}.{name}": versions
            for file in self._path.glob("*.toml")
            for name, versions in Wording(file).phrases.items()
        }

    def say(self, language: Language, key: str, /, **values: object) -> str:
        versions = self.phrases[key]
        singular = language == "en" and values.get("n") == 1 and "one" in versions
        return versions["one" if singular else language].format(**values)

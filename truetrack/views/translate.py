"""The page's own words, in both languages."""

import tomllib
from functools import cache
from importlib.resources import files

from catalog_data.glossary import Language


@cache
def phrases() -> dict[str, dict[str, str]]:
    """Every phrase by its key: `title` in `words/ask.toml` is "ask.title"."""
    return {
        f"{file.name.removesuffix('.toml')}.{name}": versions
        for file in files("truetrack.views").joinpath("words").iterdir()
        for name, versions in tomllib.loads(file.read_text(encoding="utf-8")).items()
    }


def translate(language: Language, key: str, /, **values: object) -> str:
    """A phrase with its blanks filled. A phrase may have an English singular, for `n` = 1."""
    versions = phrases()[key]
    singular = language == "en" and values.get("n") == 1 and "one" in versions
    return versions["one" if singular else language].format(**values)

"""The one error of this package, and the importer's wording in both languages."""

from collections.abc import Sequence
from typing import Any

from catalog_data.glossary import DATA
from catalog_data.wording import Language, Wording

MESSAGES = Wording(DATA / "messages.toml")


def word(kind: str, language: Language, on_page: bool = False, /, **values: object) -> str:
    """A message. Its second part names options and paths, which are nothing to a page's visitor."""
    keys = [kind] if on_page else [kind, f"{kind}_command"]
    said = (MESSAGES.say(language, key, **values) for key in keys if key in MESSAGES.phrases)
    return ("" if language == "zh" else " ").join(said)


def listed(names: Sequence[str]) -> str:
    return ", ".join(name[:40] for name in names[:30]) + (", …" if names[30:] else "")


class CatalogError(Exception):
    """A catalog cannot be used. The message names the cause and the way out."""

    def __init__(self, kind: str, **values: object) -> None:
        super().__init__(kind)
        self.kind = kind
        self.values = values
        self.facts: dict[str, Any] = {}
        """What was found before it failed, under the names that `Report` uses."""

    def describe(self, language: Language, on_page: bool = False) -> str:
        return word(self.kind, language, on_page, **self.values)

    def __str__(self) -> str:
        return self.describe("en")

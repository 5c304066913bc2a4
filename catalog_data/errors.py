"""The one error of this package, and the importer's wording in both languages."""

from collections.abc import Sequence
from functools import cache

from catalog_data.glossary import DATA
from catalog_data.wording import Language


@cache
def _messages() -> dict[str, list[str]]:
    import tomllib  # Most runs have nothing to say, and every millisecond of start-up counts.

    return tomllib.loads((DATA / "messages.toml").read_text("utf-8"))


def word(kind: str, language: Language, /, **values: object) -> str:
    english, chinese = _messages()[kind]
    return (chinese if language == "zh" else english).format(**values)


class CatalogError(Exception):
    """A catalog cannot be used. The message names the cause and the way out."""

    def __init__(self, kind: str, *, headers: Sequence[str] = (), **values: object) -> None:
        super().__init__(kind)
        self.kind = kind
        self.headers = list(headers)
        """The file's headers, if mapping columns would help."""
        self.values = values

    def describe(self, language: Language) -> str:
        return word(self.kind, language, **self.values)

    def __str__(self) -> str:
        return self.describe("en")

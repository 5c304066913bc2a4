"""The one error that a visitor is meant to read."""

from catalog_data.wording import Language
from truetrack.views.translate import translate


class Refusal(Exception):
    """What was asked cannot be done. Names the phrase that says why, and its blanks."""

    def __init__(self, key: str, **values: object) -> None:
        super().__init__(key)
        self.key = key
        self.values = values

    def worded(self, language: Language) -> str:
        return translate(language, self.key, **self.values)

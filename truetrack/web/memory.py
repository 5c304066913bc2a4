"""What a visitor's browser keeps for them, so that it outlasts a refresh and a restart."""

from pydantic import BaseModel, ValidationError

from catalog_data import Catalog, Track
from catalog_data.wording import Language


class Memory(BaseModel):
    language: Language | None = None  # Only if chosen by hand.
    shortlists: dict[str, list[tuple[str, str]]] = {}  # Ids and titles, by catalog name.

    @classmethod
    def read(cls, stored: object) -> "Memory":
        """What cannot be read is forgotten: it would otherwise lock its visitor out for good."""
        try:
            return cls.model_validate(stored)
        except ValidationError:
            return cls()

    def shortlist(self, catalog: Catalog) -> list[Track]:
        # An id may be a row number, and so mean another track once the file has been edited.
        if not (kept := self.shortlists.get(catalog.name)):
            return []
        found = {(track.id, track.title): track for track in catalog.get([id for id, _ in kept])}
        return [found[entry] for entry in kept if entry in found]

    def keep(self, catalog: Catalog, shortlist: list[Track]) -> None:
        self.shortlists[catalog.name] = [(track.id, track.title) for track in shortlist]
        if not shortlist:  # Or the name of every file that they ever tried would stay behind.
            del self.shortlists[catalog.name]

"""What a visitor's browser keeps for them, so that it outlasts the app's own memory."""

from typing import Annotated, Any, Self

from pydantic import BaseModel, Field, ValidationError

from catalog_data import Catalog, Track
from catalog_data.glossary import fold
from catalog_data.wording import Language

Step = tuple[str, dict[str, Any]]
"""An action's name and its arguments."""
Entry = Annotated[list[str], Field(min_length=2, max_length=4)]
"""A track's id and title, then what tells it from its namesakes, if that was stored."""
MAX_STEPS = 20


class Stored(BaseModel):
    @classmethod
    def read(cls, stored: object) -> Self:
        """What cannot be read is forgotten: it would otherwise lock its visitor out for good."""
        try:
            return cls.model_validate(stored)
        except ValidationError:
            return cls()


class Memory(Stored):
    """Shared by the browser's tabs, and kept for good."""

    language: Language | None = None  # Only if chosen by hand.
    shortlists: dict[str, list[Entry]] = {}  # By catalog name.

    def keep(self, catalog: Catalog, shortlist: list[Track], missing: list[Entry]) -> None:
        # The missing stay, because the next reading of the file may find them again.
        self.shortlists[catalog.name] = entries(shortlist) + missing
        if not self.shortlists[catalog.name]:  # Or the name of every file ever tried would stay.
            del self.shortlists[catalog.name]


class Place(Stored):
    """Where one tab was, for when its visit has ended or the app has restarted."""

    upload: str | None = None  # The name of the visitor's own catalog.
    worked: bool = False
    settings: list[Step] = Field(default=[], max_length=MAX_STEPS)  # Hold on any catalog.
    work: list[Step] = Field(default=[], max_length=MAX_STEPS)


def entries(tracks: list[Track]) -> list[Entry]:
    return [
        [track.id, track.title, track.artist or "", f"{track.album} {track.bpm} {track.duration_s}"]
        for track in tracks
    ]


def find_again(kept: list[Entry], catalog: Catalog) -> tuple[list[Track], list[Entry]]:
    """The tracks that are in the catalog, and the entries that are not or could be several."""
    titled = catalog.titled(title for _, title, *_ in kept) if kept else {}
    found, missing = {}, []
    for entry in kept:
        if track := _among(titled.get(fold(entry[1]), []), entry):
            found[track.id] = track
        else:
            missing.append(entry)
    return list(found.values()), missing


def _among(namesakes: list[Track], entry: Entry) -> Track | None:
    """An id may be a row number, which an edit moves, so it is asked last."""
    track_id, _, artist, version = [*entry, "", ""][:4]
    fitting = [t for t in namesakes if not (artist and t.artist) or fold(t.artist) == fold(artist)]
    fitting = [track for track in fitting if entries([track])[0][3] == version] or fitting
    if len(fitting) != 1:
        fitting = [track for track in fitting if track.id == track_id]
    return fitting[0] if fitting else None

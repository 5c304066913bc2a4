"""One row of a catalog."""

import math

from pydantic import BaseModel, ConfigDict


class Track(BaseModel):
    """What the catalog says of a track. Unknown is None or an empty list, never zero."""

    model_config = ConfigDict(frozen=True)

    id: str
    title: str
    artist: str | None = None
    styles: list[str] = []
    bpm: float | None = None
    price: float | None = None
    duration_s: float | None = None
    moods: list[str] = []
    instrumental: bool | None = None
    explicit: bool | None = None
    instruments: list[str] = []
    isrc: str | None = None
    audio_url: str | None = None
    credit: str | None = None

    @property
    def tempo(self) -> int | None:
        """The BPM as limits see it. Halves round up, as in SQL; `round` would go to even."""
        return None if self.bpm is None else math.floor(self.bpm + 0.5)

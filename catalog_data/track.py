"""One row of a catalog, and the one place where its fields are declared.

A field's line gives it a column, a way to be read, its headers (its name and labels; other
spellings go in data/headers.txt), a place in exports and in the mapping form, and its labels.
"""

import math
from typing import Annotated, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict

from catalog_data.wording import Language

Kind = Literal["text", "artist", "names", "tempo", "price", "length", "year", "flag", "link"]


class Field(NamedTuple):
    """What a column of a catalog holds."""

    kind: Kind
    """How its cells are read."""
    en: str
    zh: str
    in_table: bool = False
    """Whether the page's table of tracks shows it."""

    def label(self, language: Language) -> str:
        return self.zh if language == "zh" else self.en


class Track(BaseModel):
    """What the catalog says of a track. Unknown is None or an empty list, never zero."""

    model_config = ConfigDict(frozen=True)

    id: Annotated[str, Field("text", "ID", "编号")]
    title: Annotated[str, Field("text", "Title", "歌名", in_table=True)]
    artist: Annotated[str | None, Field("artist", "Artist", "歌手", in_table=True)] = None
    styles: Annotated[list[str], Field("names", "Style", "风格", in_table=True)] = []
    bpm: Annotated[float | None, Field("tempo", "BPM", "BPM", in_table=True)] = None
    price: Annotated[float | None, Field("price", "Price", "价格", in_table=True)] = None
    duration_s: Annotated[float | None, Field("length", "Length", "时长", in_table=True)] = None
    moods: Annotated[list[str], Field("names", "Mood", "情绪")] = []
    instrumental: Annotated[bool | None, Field("flag", "Instrumental", "纯音乐")] = None
    explicit: Annotated[bool | None, Field("flag", "Explicit", "露骨内容")] = None
    instruments: Annotated[list[str], Field("names", "Instruments", "乐器")] = []
    album: Annotated[str | None, Field("text", "Album", "专辑", in_table=True)] = None
    year: Annotated[int | None, Field("year", "Year", "年份", in_table=True)] = None
    keywords: Annotated[list[str], Field("names", "Keywords", "关键词")] = []
    description: Annotated[str | None, Field("text", "Description", "描述")] = None
    isrc: Annotated[str | None, Field("text", "ISRC", "ISRC")] = None
    audio_url: Annotated[str | None, Field("link", "Audio link", "音频链接")] = None
    credit: Annotated[str | None, Field("text", "Credit", "署名")] = None
    why: list[str] = []
    """Its own values that a description or a likeness matched. Ranking sets it; no file does."""

    @property
    def tempo(self) -> int | None:
        """The BPM as limits see it. Halves round up, as in SQL; `round` would go to even."""
        return None if self.bpm is None else math.floor(self.bpm + 0.5)

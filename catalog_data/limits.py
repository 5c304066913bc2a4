"""The kinds of limit. The limits themselves are declared in `filters.py`, and worded in
`data/limits.toml`.

Each kind says what it means twice, as SQL for searching and in Python for judging one track, and
the tests hold the two together.
"""

from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal

from pydantic import AfterValidator, BeforeValidator, Field, GetCoreSchemaHandler, PlainSerializer
from pydantic_core import CoreSchema

from catalog_data.database import literal, literals
from catalog_data.glossary import DATA, Glossary, fold
from catalog_data.index import NameIndex
from catalog_data.money import format_money
from catalog_data.track import Track
from catalog_data.wording import Language, Wording

if TYPE_CHECKING:
    from catalog_data.catalog import Catalog

Kind = Literal["names", "text", "integer", "number", "flag"]

WORDS = Wording(DATA / "limits.toml")


def clock(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(round(seconds), 60))


def as_list(value: Any) -> Any:
    """One name, or several, as a list."""
    return [value] if isinstance(value, str) else list(value) if isinstance(value, tuple) else value


def _distinct(names: list[str] | None) -> list[str] | None:
    return list(dict.fromkeys(name.strip() for name in names or [] if name.strip())) or None


def _whole(value: object) -> object:
    # JSON Schema counts 120.0 as an integer, and a strict int must not refuse what it allows.
    return int(value) if isinstance(value, float) and value.is_integer() else value


_Text = Annotated[str, Field(max_length=1000)]
_Texts = Annotated[list[_Text], Field(max_length=100)]
_OneText = Annotated[_Text | None, AfterValidator(lambda text: (text or "").strip() or None)]
_Names = Annotated[
    _Texts | None,
    BeforeValidator(as_list, json_schema_input_type=_Text | _Texts | None),
    AfterValidator(_distinct),
]


@dataclass(frozen=True)
class Scale:
    """The values that a numeric limit may take, both ends included, and how one is written."""

    minimum: float
    maximum: float
    whole: bool = True
    unit: Literal["money", "seconds", None] = None


@dataclass(eq=False)
class Limit:
    """A text that shuts no track out. The other kinds build on it."""

    field: str | None
    """The field of a track that it needs."""
    description: str
    """For a model, in the tool's schema."""
    _: KW_ONLY
    alias: str | None = None
    opposite: str | None = None
    """The limit that it can contradict."""
    yields: int | None = None
    """Its turn when a suggestion loosens limits, from 1; None if a buyer would never give it up."""
    name: str = ""

    ranks: ClassVar[bool] = False
    """It orders the tracks that are inside the other limits, and no more."""
    excludes: ClassVar[bool] = False

    @property
    def kind(self) -> Kind:
        return "text"

    @property
    def argument(self) -> str:
        """Its name in the tool's schema."""
        return self.alias or self.name

    def annotation(self) -> Any:
        return _OneText

    def __get_pydantic_core_schema__(self, _: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        return handler.generate_schema(self.annotation())

    def sql(self, value: Any, index: NameIndex) -> str:
        return "true"

    def meets(self, track: Track, value: Any, index: NameIndex | None) -> bool:
        return True

    def contradicts(self, value: Any, opposite: Any) -> bool:
        return False

    def label(self, language: Language) -> str:
        """For a form: "Lowest BPM"."""
        return WORDS.say(language, f"{self.name}_label")

    def noun(self, language: Language) -> str:
        """For a sentence: "the lowest BPM"."""
        return WORDS.say(language, f"{self.name}_noun")

    def chip(self, value: Any, catalog: "Catalog", language: Language) -> str:
        """The limit with a value: "at least 120 BPM"."""
        key = f"{self.name}_false" if value is False else self.name
        return WORDS.say(language, key, value=self.written(value, catalog, language), n=value)

    def written(self, value: Any, catalog: "Catalog", language: Language) -> str:
        """A value alone: "¥3,000"."""
        return str(value)


class Description(Limit):
    ranks = True


class Likeness(Limit):
    ranks = True

    def written(self, value: str, catalog: "Catalog", language: Language) -> str:
        return next((track.title for track in catalog.get([value])), value)


# Numbers


@dataclass(eq=False)
class Number(Limit):
    """A figure for the list as a whole."""

    scale: Scale

    @property
    def kind(self) -> Kind:
        return "integer" if self.scale.whole else "number"

    def annotation(self) -> Any:
        within = Field(ge=self.scale.minimum, le=self.scale.maximum)
        if self.scale.whole:
            return Annotated[int, within, BeforeValidator(_whole)] | None
        return Annotated[float, within] | None

    def written(self, value: float, catalog: "Catalog", language: Language) -> str:
        if self.scale.unit == "money":
            return format_money(value, catalog.currency)
        return clock(value) if self.scale.unit == "seconds" else f"{value:g}"


class TotalMinutes(Number):
    def sql(self, value: float, index: NameIndex) -> str:
        return "duration_s NOT NULL"

    def contradicts(self, value: float, opposite: float) -> bool:
        return opposite > value * 60


class Bound(Number):
    """One end of a range. A track whose value is unknown is outside it."""

    is_floor: ClassVar[bool]

    @property
    def column(self) -> str:
        return "tempo" if self.field == "bpm" else str(self.field)

    @property
    def loosest(self) -> float:
        return self.scale.minimum if self.is_floor else self.scale.maximum

    def sql(self, value: float, index: NameIndex) -> str:
        return f"{self.column} {'>=' if self.is_floor else '<='} {literal(value)}"

    def meets(self, track: Track, value: float, index: NameIndex | None) -> bool:
        own = getattr(track, self.column)
        return own is not None and (own >= value if self.is_floor else own <= value)


class AtLeast(Bound):
    is_floor = True


class AtMost(Bound):
    is_floor = False

    def contradicts(self, value: float, opposite: float) -> bool:
        return opposite > value


# Yes or no


class Flag(Limit):
    """The field is as asked, be that true or false."""

    @property
    def kind(self) -> Kind:
        return "flag"

    def annotation(self) -> Any:
        return bool | None

    def sql(self, value: bool, index: NameIndex) -> str:
        return f"{self.field} = {value}"

    def meets(self, track: Track, value: bool, index: NameIndex | None) -> bool:
        return getattr(track, str(self.field)) is value


class Without(Flag):
    """If true, the field is known to be false. If false, anything goes."""

    def sql(self, value: bool, index: NameIndex) -> str:
        return super().sql(False, index) if value else "true"

    def meets(self, track: Track, value: bool, index: NameIndex | None) -> bool:
        return not value or super().meets(track, False, index)


# Names


class Names(Limit):
    """Several names, of which a track must have one."""

    @property
    def kind(self) -> Kind:
        return "names"

    def annotation(self) -> Any:
        return _Names

    def written(self, value: Any, catalog: "Catalog", language: Language) -> str:
        return WORDS.say(language, "or").join(as_list(value))


@dataclass(eq=False)
class Tagged(Names):
    """Styles, moods or instruments, in either language."""

    glossary: Glossary

    def sql(self, value: list[str], index: NameIndex) -> str:
        return index.tagged(str(self.field), self.glossary, tuple(value))

    def meets(self, track: Track, value: list[str], index: NameIndex | None) -> bool:
        return self.glossary.shared(value, getattr(track, str(self.field)))

    def contradicts(self, value: list[str], opposite: list[str]) -> bool:
        return self.glossary.shared(value, opposite)

    def written(self, value: list[str], catalog: "Catalog", language: Language) -> str:
        return super().written([self.glossary.label(n, language) for n in value], catalog, language)


class Titled(Limit):
    """Any part of the field will do."""

    def sql(self, value: str, index: NameIndex) -> str:
        return f"contains({self.field}_key, {literal(fold(value))})"

    def meets(self, track: Track, value: str, index: NameIndex | None) -> bool:
        return fold(value) in fold(getattr(track, str(self.field)) or "")


class Named(Titled):
    """Part of a name will do, unless the catalog has that very name: "Ash" is not "Ashley"."""

    def sql(self, value: Any, index: NameIndex) -> str:
        ways = [
            f"{self.field}_key IN {literals(keys)}"
            if (keys := index.bearers(str(self.field), name))
            else Titled.sql(self, name, index)
            for name in as_list(value)
        ]
        return f"coalesce({' OR '.join(ways)}, false)"

    def meets(self, track: Track, value: Any, index: NameIndex | None) -> bool:
        return any(
            fold(getattr(track, str(self.field)) or "") in keys
            if index and (keys := index.bearers(str(self.field), name))
            else Titled.meets(self, track, name, index)
            for name in as_list(value)
        )

    def contradicts(self, value: Any, opposite: Any) -> bool:
        return not set(map(fold, as_list(value))).isdisjoint(map(fold, as_list(opposite)))


class Artists(Names, Named):
    def annotation(self) -> Any:
        return Annotated[_Names, AfterValidator(_one_as_text), PlainSerializer(lambda same: same)]


def _one_as_text(names: list[str] | None) -> str | list[str] | None:
    return names[0] if names and len(names) == 1 else names


class Excluding(Names):
    """Turns the next kind round. A track whose field is unknown is not left out."""

    excludes = True

    def sql(self, value: Any, index: NameIndex) -> str:
        return f"NOT {super().sql(value, index)}"

    def meets(self, track: Track, value: Any, index: NameIndex | None) -> bool:
        return not super().meets(track, value, index)


class NotTagged(Excluding, Tagged):
    pass


class NotNamed(Excluding, Named):
    pass

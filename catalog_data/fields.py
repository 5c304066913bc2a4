"""The table of a track's fields, as `Track` declares them."""

from catalog_data.track import Field, Track

FIELDS: dict[str, Field] = {
    name: info.metadata[0] for name, info in Track.model_fields.items() if info.metadata
}
"""Each is a column of the table `tracks`, under the same name."""

LIST_FIELDS = tuple(name for name, field in FIELDS.items() if field.kind == "names")

MAPPABLE = FIELDS | {"currency": Field("text", "Currency", "货币")}
"""What a column of a file can hold. A row's currency becomes part of its price."""

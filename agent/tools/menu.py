"""What a model that takes a grammar may write, made from the registry.

The widest menu is every call that the schemas allow. A host that has found the values in a request
offers less: whole calls made of those values, so the model cannot make one up.
"""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice, product
from typing import Any, NamedTuple

from agent.tools.registry import Registry
from agent.tools.schema import Schema, options, types_of
from agent.tools.tool import Arguments

MOST_CALLS = 1000
"""Of one offer. Past it, the first slots keep their first role."""
_SCALARS = {
    "string": r'"\"" [^"\\\n]{1,60} "\""',
    "integer": '("0" | [1-9] [0-9]{0,6})',
    "number": '("0" | [1-9] [0-9]{0,8}) ("." [0-9]{1,2})?',
    "boolean": '("true" | "false")',
}


class Offer(NamedTuple):
    """A tool, and a slot for each value: the roles that it may take. `{}` leaves it out."""

    tool: str
    slots: Sequence[Sequence[Arguments]] = ()


def calls_on_offer(offers: Iterable[Offer], registry: Registry) -> list[str]:
    """Every whole call that takes one role from each slot."""
    calls = (
        spell(offer.tool, arguments, registry)
        for offer in offers
        for arguments in islice(_combinations(offer, registry), MOST_CALLS)
    )
    return list(dict.fromkeys(calls))


def _combinations(offer: Offer, registry: Registry) -> Iterator[Arguments]:
    """A model picks a role before it sees the value that follows, so a value keeps its place in the
    call whatever its role. Values that vie for the same roles share a place, and are picked."""
    place = list(registry[offer.tool].schema["properties"]).index
    places = [min(map(place, chain(*roles)), default=0) for roles in offer.slots]
    for roles in product(*offer.slots):
        cast = zip(places, roles, strict=True)
        written = sorted((at, place(name), name) for at, role in cast for name in role)
        values = {name: value for role in roles for name, value in role.items()}
        if len(values) == len(written):  # No argument is given twice.
            yield {name: values[name] for *_, name in written}


def spell(tool: str, arguments: Mapping[str, Any], registry: Registry) -> str:
    """A call as `name(argument="text", other=12)`, in the fewest tokens."""
    fields = registry[tool].schema["properties"]
    written = (
        f"{name}={json.dumps(_shortest(value, fields[name]), ensure_ascii=False)}"
        for name, value in arguments.items()
    )
    return f"{tool}({', '.join(written)})"


def _shortest(value: Any, schema: Schema) -> Any:
    if isinstance(value, list) and len(value) == 1 and types_of(schema) - {"array"}:
        return value[0]
    return int(value) if isinstance(value, float) and value.is_integer() else value


def any_call(registry: Registry) -> str:
    """GBNF for every call that the schemas allow, with the arguments in the schemas' order."""
    calls, rules = [], []
    for number, tool in enumerate(registry):
        fields = tool.schema["properties"]
        names = [f"t{number}a{at}" for at in range(len(fields))]
        for name, (field, schema) in zip(names, fields.items(), strict=True):
            rules.append(f"{name} ::= {_literal(f'{field}=')} {_value(schema)}")
        starts = [
            " ".join([first, *(f'(", " {later})?' for later in names[at + 1 :])])
            for at, first in enumerate(names)
        ]
        optional = "" if tool.schema.get("required") else "?"
        arguments = f" ({' | '.join(starts)}){optional}" if starts else ""
        calls.append(f'{_literal(f"{tool.name}(")}{arguments} ")"')
    return "\n".join([f"root ::= {' | '.join(calls)}", *rules])


def _value(schema: Schema) -> str:
    forms = []
    for option in options(schema):
        if "enum" in option:
            forms += [_literal(json.dumps(choice)) for choice in option["enum"]]
        elif "items" in option:
            item = _value(option["items"])
            forms.append(f'"[" {item} (", " {item}){{0,7}} "]"')
        else:
            forms += [_SCALARS[kind] for kind in sorted(types_of(option) & _SCALARS.keys())]
    return f"({' | '.join(forms or _SCALARS.values())})"


def _literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)

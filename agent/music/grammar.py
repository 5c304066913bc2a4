"""GBNF grammars over the call syntax, for a model that is too small to be left free."""

import json
from collections.abc import Iterable, Mapping
from itertools import islice, product
from typing import Any

from agent.music.reader import Reading
from agent.tools import Registry
from catalog_data import Filters

MOST_READINGS = 12
_SCALARS = {
    "string": r'"\"" [^"\\\n]{1,60} "\""',
    "integer": '("0" | [1-9] [0-9]{0,6})',
    "number": '("0" | [1-9] [0-9]{0,8}) ("." [0-9]{1,2})?',
    "boolean": '("true" | "false")',
}


def call_text(name: str, arguments: Mapping[str, Any]) -> str:
    """A call, spelled exactly as in the prompt's examples."""
    return f"{name}({', '.join(_argument(*pair) for pair in arguments.items())})"


def _argument(name: str, value: Any) -> str:
    field = Filters.model_fields.get(name)
    if field and isinstance(value, list) and len(value) == 1:
        value = value[0]
    whole = int(value) if isinstance(value, float) and value.is_integer() else value
    return f"{(field and field.validation_alias) or name}={json.dumps(whole, ensure_ascii=False)}"


def calls_on_offer(reading: Reading) -> list[str]:
    """Every whole call that the request may mean, the reader's own choice first.

    What the reader settled is left out of them: a forced token costs as much as a chosen one.
    """
    if reading.positions:
        return [call_text("add_to_shortlist", {"positions": reading.positions})]
    doubts = product(*(finding.options for finding in reading.findings if finding.rivals))
    searches = [
        call_text("search_catalog", {k: v for limits in choice for k, v in limits.items()})
        for choice in islice(doubts, MOST_READINGS if reading.may_search else 0)
    ]
    # However many limits are settled, whether to search at all stays the model's choice.
    kinds = reading.replies or (["unclear"] if any(f.plain for f in reading.findings) else [])
    replies = [call_text("reply", {"kind": kind}) for kind in kinds]
    return list(dict.fromkeys(searches + replies))


def one_of(calls: Iterable[str]) -> str:
    return "root ::= " + " | ".join(map(_literal, calls))


def any_call(registry: Registry) -> str:
    """Every call that the tools' schemas allow, with the arguments in the schemas' order."""
    calls, rules = [], []
    for number, tool in enumerate(registry):
        fields = list(tool.schema["properties"].items())
        names = [f"t{number}a{at}" for at in range(len(fields))]
        for name, (field, schema) in zip(names, fields, strict=True):
            rules.append(f"{name} ::= {_literal(f'{field}=')} {_value(schema)}")
        starts = (
            " ".join([first, *(f'(", " {later})?' for later in names[at + 1 :])])
            for at, first in enumerate(names)
        )
        optional = "" if tool.schema.get("required") else "?"
        calls.append(f'{_literal(f"{tool.name}(")} ({" | ".join(starts)}){optional} ")"')
    return "\n".join([f"root ::= {' | '.join(calls)}", *rules])


def _value(schema: Mapping[str, Any]) -> str:
    if "enum" in schema:
        forms = [_literal(json.dumps(choice)) for choice in schema["enum"]]
    elif "anyOf" in schema:
        forms = [_value(form) for form in schema["anyOf"] if form.get("type") != "null"]
    else:
        kinds = [schema["type"]] if isinstance(schema["type"], str) else schema["type"]
        forms = [_SCALARS[kind] for kind in kinds if kind in _SCALARS]
        if "array" in kinds:
            item = _value(schema["items"])
            forms.append(f'"[" {item} (", " {item}){{0,7}} "]"')
    return f"({' | '.join(forms)})"


def _literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)

"""Tidies what a model sent, and says everything that is wrong with it at once."""

import json
import string
from collections.abc import Iterable, Iterator
from copy import deepcopy
from typing import Any

from jsonschema import Draft202012Validator, ValidationError
from rapidfuzz.fuzz import ratio

from agent.tools.schema import Schema, describe, options, types_of

# Not NFKC, which also rewrites "Ⅳ", "™" and the commas of a Chinese title.
HALF_WIDTH = {ord(c) + 0xFEE0: c for c in string.ascii_letters + string.digits + "&#+-/."}
SPACES = string.whitespace + "\u3000\u00a0\u200b\ufeff"
# Not "!", "?" or ".", which end real titles: "Help!", "S.O.S.".
STRAY_ENDINGS = ",;，、；。"
LONGEST_QUOTE = 300
MAX_VALUES = 2000
WORDS_FOR_NOTHING = ("", "null", "none", "n/a", "undefined")


def placeholders(arguments: dict[str, Any], schema: Schema) -> list[str]:
    """The optional arguments that hold what some models write for "not given"."""
    fields, required = schema["properties"], schema.get("required", ())
    return [
        name
        for name, value in arguments.items()
        if name in fields and name not in required and _is_blank(value, fields[name])
    ]


def _is_blank(value: Any, schema: Any) -> bool:
    if isinstance(value, list):
        return "array" in types_of(schema) and all(_is_blank(item, None) for item in value)
    return value.strip().lower() in WORDS_FOR_NOTHING if isinstance(value, str) else value == 0


def clean(value: Any, schema: Any) -> Any:
    """Undo what is only spelling, and apply defaults. No value changes its JSON type."""
    match value:
        case str():
            return _clean_text(value, schema)
        case float() if value.is_integer() and "integer" in types_of(schema):
            return int(value)
        case list():
            items = next((option["items"] for option in options(schema) if "items" in option), None)
            return [clean(item, items) for item in value]
        case dict():
            shapes = [option for option in options(schema) if "properties" in option]
            return _clean_object(value, shapes[0] if len(shapes) == 1 else {})
    return value


def _clean_text(text: str, schema: Any) -> str:
    choices = [
        c for option in options(schema) for c in option.get("enum", ()) if isinstance(c, str)
    ]
    if text in choices:
        return text
    text = text.translate(HALF_WIDTH).replace("\u3000", " ").strip(SPACES)
    text = text.rstrip(STRAY_ENDINGS + SPACES) or text
    meant = [choice for choice in choices if choice.casefold() == text.rstrip(".!").casefold()]
    return meant[0] if len(meant) == 1 else text


def _clean_object(given: dict[str, Any], schema: Schema) -> dict[str, Any]:
    fields = schema.get("properties", {})
    optional = [name for name in fields if name not in schema.get("required", ())]
    cleaned = {
        name: clean(value, fields.get(name))
        for name, value in given.items()
        if value is not None or name not in optional
    }
    for name in optional:
        if name not in cleaned and isinstance(fields[name], dict) and "default" in fields[name]:
            cleaned[name] = deepcopy(fields[name]["default"])
    return cleaned


def faults(arguments: dict[str, Any], validator: Draft202012Validator) -> list[str]:
    if _count(arguments) > MAX_VALUES:
        return [f"the arguments hold more than {MAX_VALUES:,} values"]
    found = (fault for error in validator.iter_errors(arguments) for fault in _explain(error))
    return list(dict.fromkeys(found))


def _count(value: Any) -> int:
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return 1 + sum(map(_count, inner))


def _explain(error: ValidationError) -> Iterator[str]:
    schema: Any = error.schema
    given: Any = error.instance
    path = [str(step) for step in error.absolute_path]
    where = ".".join(path) or "arguments"
    if error.validator == "required":
        for name in schema["required"]:
            if name not in given:
                yield f"{'.'.join([*path, name])} is missing"
    elif error.validator == "additionalProperties" and "patternProperties" not in schema:
        known = schema.get("properties", {})
        unknown = ", ".join(".".join([*path, name]) for name in given if name not in known)
        yield f"unknown argument {shorten(unknown)} (there are only: {', '.join(known) or 'none'})"
    elif deeper := [e for e in error.context or () if e.validator != "type" or e.relative_path]:
        # The value has the type of one alternative, so that one's complaint is the useful one.
        for cause in deeper:
            yield from _explain(cause)
    elif error.validator in ("type", "enum", "const", "anyOf"):
        yield f"{where} must be {describe(schema)}, not {_kind(given)}{quote(given)}"
    else:
        yield f"{where}: {shorten(error.message)}"


def _kind(value: Any) -> str:
    return {str: "the string ", bool: "the boolean "}.get(type(value), "")


def nearest(name: str, names: Iterable[str], most: int = 5) -> list[str]:
    return sorted(names, key=lambda known: -ratio(name[:100], known))[:most]


def quote(value: Any) -> str:
    return shorten(json.dumps(value, ensure_ascii=False))


def shorten(text: str) -> str:
    return text if len(text) <= LONGEST_QUOTE else text[:LONGEST_QUOTE] + "…"

"""Tells a call written as a JSON object from any other JSON."""

from collections.abc import Iterator, Mapping
from typing import Any

from agent.parsing import formats
from agent.parsing.literals import Unreadable, as_arguments
from agent.parsing.native import bare_name
from agent.tools import Call
from agent.tools.schema import Schema

Signatures = Mapping[str, Schema]
JSON_TYPES = ("string", "integer", "number", "boolean", "array", "object")


def reply_in(value: dict[str, Any]) -> str | None:
    """The words of `{"action": "reply", ...}`."""
    return (
        _first_text(value, formats.REPLY_KEYS)
        if value.get("action") in formats.REPLY_ACTIONS
        else None
    )


def calls_in(value: Any, signatures: Signatures, wrapped: bool) -> Iterator[Call]:
    """An unknown name counts only where the form leaves no doubt that a call was meant."""
    if isinstance(value, list):
        for item in value:
            yield from calls_in(item, signatures, wrapped)
    elif not isinstance(value, dict):
        return
    elif call := _call(value, signatures, wrapped):
        yield call
    elif "action" not in value or reply_in(value) is None:
        for key, inner in value.items():
            if key in formats.NESTING_KEYS:
                yield from calls_in(inner, signatures, wrapped=True)
            elif key in ("function", "tool", "action", "calls"):
                yield from calls_in(inner, signatures, wrapped)
            elif key in signatures and len(value) == 1 and fits(inner, signatures[key]):
                yield Call(key, inner, "json")


def _call(value: dict[str, Any], signatures: Signatures, wrapped: bool) -> Call | None:
    written = _first_text(value, formats.NAME_KEYS)
    is_result = any(value.get(key) is not None for key in formats.RESULT_KEYS)
    if not written or is_result or reply_in(value) is not None:
        return None
    name = bare_name(written)
    meant = wrapped or value.get("action") == "use_tool" or value.get("type") == "tool_use"
    key = next((key for key in formats.ARGUMENT_KEYS if key in value), None)
    if key is None:  # The arguments may stand beside the name.
        rest = {
            k: v for k, v in value.items() if v != written and k not in ("action", "type", "id")
        }
        return Call(name, rest, "json") if meant or fits(rest, signatures.get(name, {})) else None
    holds_object = key in formats.CLEAR_ARGUMENT_KEYS and str(value[key]).startswith("{")
    is_clear = meant or (holds_object and " " not in written.strip())
    if _is_definition(value) or not (name in signatures or is_clear):
        return None
    try:
        return Call(name, as_arguments(value[key]), "json")
    except Unreadable as fault:
        return Call(name, None, "json", str(fault), str(value[key]))


def _first_text(value: dict[str, Any], keys: tuple[str, ...]) -> str | None:
    return next((value[key] for key in keys if isinstance(value.get(key), str)), None)


def fits(arguments: Any, signature: Schema) -> bool:
    """Whether most keys are a tool's arguments. A result may share some, but it also has rows."""
    if not isinstance(arguments, dict):
        return False
    others = [value for key, value in arguments.items() if key not in signature]
    return 2 * len(others) < len(arguments) and not any(isinstance(v, list) for v in others)


def _is_definition(value: dict[str, Any]) -> bool:
    """A model that quotes a tool's definition is not calling it."""
    match value:
        case {"parameters": {"properties": dict()}} | {"parameters": _, "description": str()}:
            return True
        case {"parameters": [str(), *_]}:
            return True
        case {"parameters": dict(fields)} | {"arguments": dict(fields), "description": str()}:
            types = [f.get("type") if isinstance(f, dict) else f for f in fields.values()]
            return bool(types) and all(kind in JSON_TYPES for kind in types)
    return False

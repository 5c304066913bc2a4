"""JSON Schemas as a model should see them: short, and in the subset that every server takes."""

import json
from typing import Any

from agent.errors import UsageError

Schema = dict[str, Any]

NOISE = ("title", "$defs", "definitions", "$schema", "discriminator")
HOLDS_SCHEMAS = ("items", "prefixItems", "additionalProperties", "anyOf", "oneOf", "allOf", "not")
INCLUSIVE = {"exclusiveMinimum": "minimum", "exclusiveMaximum": "maximum"}  # Gemini takes no other.
SIZES = ("maxLength", "maxItems")  # llama.cpp would unroll each into a grammar too large to parse.


def portable(schema: Schema) -> Schema:
    """Inline every `$ref`, and drop titles and the null that stands for "not given"."""
    definitions = schema.get("$defs", {}) | schema.get("definitions", {})

    def tidy(node: Any, inside: tuple[str, ...]) -> Any:
        if isinstance(node, list):
            return [tidy(item, inside) for item in node]
        if not isinstance(node, dict):
            return node
        node = {key: value for key, value in node.items() if key not in NOISE}
        if reference := node.pop("$ref", None):
            name = reference.rpartition("/")[2]
            if name in inside or name not in definitions:
                raise UsageError(f"{reference} is recursive or undefined; flatten the schema.")
            return tidy(definitions[name] | node, (*inside, name))
        node |= {key: tidy(node[key], inside) for key in HOLDS_SCHEMAS if key in node}
        if "properties" in node:
            required = node.get("required", ())
            fields = {name: tidy(field, inside) for name, field in node["properties"].items()}
            node["properties"] = {
                name: field if name in required else _without_null(field)
                for name, field in fields.items()
            }
        return node

    top: Schema = tidy(schema, ())
    top.pop("description", None)  # The tool's own description stands beside it.
    return {"type": "object", "properties": {}, "additionalProperties": False} | top


def _without_null(field: Any) -> Any:
    if not isinstance(field, dict):
        return field
    field = {key: value for key, value in field.items() if (key, value) != ("default", None)}
    if kept := [option for option in field.get("anyOf", ()) if option != {"type": "null"}]:
        del field["anyOf"]
        return (kept[0] if len(kept) == 1 else {"anyOf": kept}) | field
    return field


def for_servers(node: Any) -> Any:
    """A schema as it is sent. Validation still holds a call to what is left out here."""
    if isinstance(node, list):
        return [for_servers(item) for item in node]
    if not isinstance(node, dict):
        return node
    node = {INCLUSIVE.get(key, key): value for key, value in node.items() if key not in SIZES}
    node |= {key: for_servers(node[key]) for key in HOLDS_SCHEMAS if key in node}
    if "properties" in node:
        node["properties"] = {name: for_servers(each) for name, each in node["properties"].items()}
    if forms := node.pop("anyOf", None):  # Vertex refuses any key beside it.
        return {"anyOf": [forms[0] | node, *forms[1:]]}
    return node


def options(schema: Any) -> list[Schema]:
    """The alternatives that a schema allows; for most, only itself."""
    if not isinstance(schema, dict):
        return []
    branches = schema.get("anyOf") or schema.get("oneOf")
    return [option for branch in branches for option in options(branch)] if branches else [schema]


def types_of(schema: Any) -> set[str]:
    """The JSON types that a schema allows; empty if it does not say."""
    declared = (option.get("type", []) for option in options(schema))
    return {name for kind in declared for name in ([kind] if isinstance(kind, str) else kind)}


def describe(schema: Any) -> str:
    """A type in a few words, such as `string or [string]`."""
    return " or ".join(map(_describe_option, options(schema))) or "any"


def _describe_option(schema: Schema) -> str:
    if values := schema.get("enum") or ([schema["const"]] if "const" in schema else []):
        return " or ".join(json.dumps(value, ensure_ascii=False) for value in values)
    if "items" in schema:
        return f"[{describe(schema['items'])}]"
    if fields := schema.get("properties"):
        return "{" + ", ".join(f'"{name}": {describe(kind)}' for name, kind in fields.items()) + "}"
    return " or ".join(sorted(types_of(schema))) or "any"

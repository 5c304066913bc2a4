"""The three ways to write arguments after a name: an object, parentheses, or tags."""

import re
from contextlib import suppress
from typing import Any

from agent.parsing.formats import ARGUMENT_TAGS, END_OF_CALL, NAME
from agent.parsing.literals import (
    BRACES,
    GAP,
    PARENTHESES,
    Cursor,
    Unreadable,
    as_arguments,
    literal,
    put,
)
from agent.tools.schema import Schema, types_of

KEYWORD = re.compile(rf"[\"']?({NAME})[\"']?\s*+[=＝:：]")
OBJECT = re.compile(rf'"?{BRACES[0].pattern}')  # As it is, or encoded as a string.
UNPACKING = re.compile(r"\*\*(?=\{)")


def read_arguments(cursor: Cursor, signature: Schema) -> dict[str, Any]:
    if cursor.sees(OBJECT):
        return as_arguments(cursor.value())
    if cursor.take(PARENTHESES[0]):
        return _in_parentheses(cursor, signature)
    if cursor.sees(END_OF_CALL) or any(cursor.sees(opening) for opening, _ in ARGUMENT_TAGS):
        return _in_tags(cursor, signature)
    return cursor.fail("its arguments")


def _in_parentheses(cursor: Cursor, signature: Schema) -> dict[str, Any]:
    positional: list[Any] = []
    named: dict[str, Any] = {}
    for _ in cursor.items(PARENTHESES[1]):
        if cursor.take(UNPACKING):
            for key, value in cursor.value().items():
                put(named, key, value)
        elif keyword := cursor.take(KEYWORD):
            put(named, keyword[1], cursor.value(depth=1))
        elif named:  # Or `budget=3,000` would be read as 3.
            cursor.fail("name=value")
        else:
            positional.append(cursor.value(depth=1))
    match positional:
        case [dict(whole)] if "object" not in types_of(next(iter(signature.values()), None)):
            pairs = list(whole.items())
        case _ if len(positional) > len(signature):
            raise Unreadable("it has values that fit no argument; write each as name=value")
        case _:
            pairs = list(zip(signature, positional, strict=False))
    arguments = dict(pairs)
    for key, value in named.items():
        put(arguments, key, value)
    return arguments


def _in_tags(cursor: Cursor, signature: Schema) -> dict[str, Any]:
    arguments: dict[str, Any] = {}
    # Only the closing tag proves that no argument was lost.
    while cursor.take(GAP) and not cursor.take(END_OF_CALL):
        tag, text = _tagged(cursor)
        # DeepSeek says in the tag whether the value is a string.
        schema = None if 'string="false"' in tag[0] else signature.get(tag["key"])
        put(arguments, tag["key"], text if 'string="true"' in tag[0] else _typed(text, schema))
    return arguments


def _tagged(cursor: Cursor) -> tuple[re.Match[str], str]:
    for opening, closing in ARGUMENT_TAGS:
        if tag := cursor.take(opening):
            closing = closing or re.compile(f"</{tag['key']}>")
            end = closing.search(cursor.text, cursor.at) or cursor.cut_off()
            cursor.at = end.end()
            return tag, cursor.text[tag.end() : end.start()].strip(" \t\r\n")
    return cursor.fail("an argument or a closing tag")


def _typed(text: str, schema: Schema | None) -> Any:
    """Tags carry no types, so the schema decides: "808" is a number only where text is not."""
    allowed = types_of(schema)
    with suppress(Unreadable):
        value = literal(text)
        kind = "array" if text[0] == "[" else "object" if text[0] == "{" else None
        if "string" not in allowed or kind in allowed or text in ("null", "None"):
            return value
    return text

"""A turn's menu in a form that an audience can read."""

import json
import re

from agent.trace import Turn

_LITERAL = re.compile(r'"(?:[^"\\]|\\.)*"')


def choices(turn: Turn) -> list[str]:
    """The whole calls that a grammar lists, or each tool that was defined, with its arguments."""
    if isinstance(turn.menu, str):
        return [json.loads(literal) for literal in _LITERAL.findall(turn.menu)]
    tools = (definition.get("function", definition) for definition in turn.menu or [])
    return [f"{t['name']}({', '.join(t['parameters'].get('properties', []))})" for t in tools]

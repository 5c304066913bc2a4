"""Reads the calls that a server delivers in `tool_calls`."""

import re
from typing import Any

from agent.llm import Completion, ToolCall
from agent.parsing.limits import CUT_OFF, MAX_CALLS, MAX_CHARACTERS, TOO_LONG, TOO_MANY
from agent.parsing.literals import Cursor, Unreadable, as_arguments
from agent.tools import Call

DRESSED_NAME = re.compile(r"(?:<[^<>]*>|\W)*+(?:\w+\.)*([\w-]*)")


def bare_name(written: str) -> str:
    """A name without the namespace, tag or newline that servers leave on it."""
    found = DRESSED_NAME.match(written[:200])
    return found[1][:64] if found else ""


def read_native(turn: Completion) -> list[Call]:
    first, last = turn.tool_calls[0], turn.tool_calls[-1]
    if sum(len(sent.arguments) for sent in turn.tool_calls) > MAX_CHARACTERS:
        return [_call(first, None, TOO_LONG)]
    calls = [call for sent in turn.tool_calls for call in _calls(sent)]
    if len(calls) > MAX_CALLS:
        return [_call(first, None, TOO_MANY)]
    if turn.finish_reason == "length":
        # Some servers close the JSON themselves, so it parses but lacks its last arguments.
        calls[-1] = _call(last, None, CUT_OFF)
    return calls


def _calls(sent: ToolCall) -> list[Call]:
    """Usually one, but a stream that gives two calls one index runs them together: {...}{...}."""
    cursor = Cursor(sent.arguments)
    written = []
    try:
        while not cursor.ended():
            written.append(as_arguments(cursor.value()))
    except Unreadable as fault:
        return [_call(sent, None, str(fault))]
    # An empty object beside another is a stream's placeholder, not a call with no limits.
    return [_call(sent, arguments) for arguments in [*filter(None, written)] or [{}]]


def _call(sent: ToolCall, arguments: dict[str, Any] | None, fault: str = "") -> Call:
    name = bare_name(sent.name)
    return Call(name, arguments, "native", fault, sent.arguments, sent.id, sent.echo)

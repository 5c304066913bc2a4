"""Reads the calls that a server delivers in `tool_calls`."""

import re

from agent.llm import Completion, ToolCall
from agent.parsing.limits import CUT_OFF, MAX_CALLS, MAX_CHARACTERS, TOO_LONG, TOO_MANY
from agent.parsing.literals import Cursor, Unreadable, as_arguments
from agent.tools import Call

DRESSED_NAME = re.compile(r"(?:<[^<>]*>|\W)*+(?:\w+\.)*([\w-]*)")


def bare_name(written: str) -> str:
    """A name without the namespace, tag or newline that servers leave on it."""
    found = DRESSED_NAME.match(written[:200])
    return found[1][:64] if found else ""


def read_native(turn: Completion) -> tuple[Completion, list[Call]]:
    """The calls, and the turn with exactly one entry in `tool_calls` for each of them."""
    first = turn.tool_calls[0]
    if sum(len(sent.arguments) for sent in turn.tool_calls) > MAX_CHARACTERS:
        pairs = [(first, _unreadable(first, TOO_LONG))]
    else:
        pairs = [(sent, call) for sent in turn.tool_calls for call in _calls(sent)]
    if len(pairs) > MAX_CALLS:
        pairs = [(first, _unreadable(first, TOO_MANY))]
    elif turn.finish_reason == "length":
        # Some servers close the JSON themselves, so it parses but lacks its last arguments.
        last = pairs[-1][0]
        pairs[-1] = last, _unreadable(last, CUT_OFF)
    entries = [sent for sent, _ in pairs]
    return turn.model_copy(update={"tool_calls": entries}), [call for _, call in pairs]


def _calls(sent: ToolCall) -> list[Call]:
    """Usually one, but a stream that gives two calls one index runs them together: {...}{...}."""
    cursor = Cursor(sent.arguments)
    written = []
    try:
        while not cursor.ended():
            written.append(as_arguments(cursor.value()))
    except Unreadable as fault:
        return [_unreadable(sent, str(fault))]
    # An empty object beside another is a stream's placeholder, not a call with no limits.
    return [Call(bare_name(sent.name), arguments) for arguments in [*filter(None, written)] or [{}]]


def _unreadable(sent: ToolCall, fault: str) -> Call:
    return Call(bare_name(sent.name), None, "native", fault, sent.arguments)

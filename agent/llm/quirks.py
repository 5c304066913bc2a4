"""Parts of a request that some servers refuse, and the request that they take instead."""

import re
from collections.abc import Callable

from agent.llm.chat import Json

Fix = Callable[[Json], Json]


def _without(field: str) -> Fix:
    return lambda request: {key: value for key, value in request.items() if key != field}


def _renamed(old: str, new: str) -> Fix:
    return lambda request: {new if key == old else key: value for key, value in request.items()}


def _with(**fields: object) -> Fix:
    return lambda request: request | fields


def _in_assistant_turns(fix: Fix) -> Fix:
    def fixed(request: Json) -> Json:
        turns = [fix(turn) if turn["role"] == "assistant" else turn for turn in request["messages"]]
        return request | {"messages": turns}

    return fixed


def _system_as_user(request: Json) -> Json:
    match request["messages"]:
        case [{"role": "system", "content": system}, {"role": "user", "content": first}, *rest]:
            opening = {"role": "user", "content": f"{system}\n\n{first}"}
            return request | {"messages": [opening, *rest]}
    return request


# What the refusal says, and the fix. The first that changes the request is tried.
QUIRKS: list[tuple[str, Fix]] = [
    ("max_completion_tokens", _renamed("max_tokens", "max_completion_tokens")),
    ("max_tokens", _without("max_tokens")),
    ("max_completion_tokens", _without("max_completion_tokens")),
    ("response.format|json.schema|grammar", _without("response_format")),
    ("temperature", _without("temperature")),
    ("stream_options|include_usage", _without("stream_options")),
    ("enable_thinking.*(false|stream)", _with(enable_thinking=False)),
    ("reasoning_effort.*none", _with(reasoning_effort="none")),
    ("only supports? stream", _with(stream=True)),
    ("system role|role.{1,30}system|developer instruction", _system_as_user),
    (
        "reasoning_content.*(missing|passed back|required)|missing.*reasoning_content",
        _in_assistant_turns(lambda turn: {"reasoning_content": ""} | turn),
    ),
    ("reasoning_content", _in_assistant_turns(_without("reasoning_content"))),
    (r"\breasoning\b", _in_assistant_turns(_without("reasoning"))),
]


def fix_for(reason: str, request: Json) -> Fix | None:
    named = (fix for pattern, fix in QUIRKS if re.search(pattern, reason, re.IGNORECASE))
    return next((fix for fix in named if fix(request) != request), None)

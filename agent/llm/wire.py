"""Reads an HTTP answer, streamed or whole, into one `Completion`."""

import json
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass, field
from typing import Any

import httpx
from pydantic_core import from_json

from agent.errors import Failure
from agent.llm.chat import Json
from agent.llm.refusals import Refusal

MAX_RESPONSE_BYTES = 16 * 2**20
DONE = object()
REASONING_TEXTS = ("reasoning_content", "reasoning")


class Unusable(Exception):
    """An answer that is neither a completion nor a refusal."""

    def __init__(self, kind: Failure) -> None:
        self.kind: Failure = kind


async def documents(response: httpx.Response) -> AsyncIterator[Any]:
    """Each event of a stream, or else the one body. Servers do not always send what was asked."""
    body: list[bytes] = []
    async for line in _lines(response):
        if line.startswith((b"data:", b"error:")):
            data = line.partition(b":")[2].strip()
            if data == b"[DONE]":
                yield DONE
                return
            if data:
                yield _checked(data, response, failed=line.startswith(b"error:"))
        elif line.strip() and not line.startswith((b":", b"event:", b"id:", b"retry:")):
            body.append(line)
    if body or not response.is_success:
        yield _checked(b"\n".join(body), response)


async def _lines(response: httpx.Response) -> AsyncIterator[bytes]:
    # Not `aiter_lines`: it has no size limit, and it also splits at U+2028 inside a JSON string.
    size, unfinished = 0, bytearray()
    async for chunk in response.aiter_bytes():
        size += len(chunk)
        if size > MAX_RESPONSE_BYTES:
            raise Unusable("too_large")
        unfinished += chunk
        if b"\n" in chunk:
            *lines, rest = bytes(unfinished).split(b"\n")
            unfinished = bytearray(rest)
            for line in filter(None, lines):
                yield line
    yield bytes(unfinished)


def _checked(data: bytes, response: httpx.Response, failed: bool = False) -> Any:
    try:
        document = from_json(data)
    except ValueError:
        if response.is_success:
            raise Unusable("garbled") from None
        document = data.decode(errors="replace")
    match document:
        case {"choices": [{"error": error}, *_]} | {"error": error} | [{"error": error}] if error:
            raise Refusal(response.status_code, {"error": error}, response.headers)
        case {"choices": [{"finish_reason": "error"}, *_]} | {"object": "error"}:
            failed = True
        case {"message": str(), "code": _} if "choices" not in document:
            failed = True
    if failed or not response.is_success:
        raise Refusal(response.status_code, document, response.headers)
    return document


@dataclass
class _Call:
    id: str = ""
    name: str = ""
    pieces: list[str] = field(default_factory=list)
    echo: Json = field(default_factory=dict)


class Assembly:
    """Joins a stream's deltas. A whole message is a stream of one."""

    def __init__(self, on_text: Callable[[str], None]) -> None:
        self._on_text = on_text
        self._content: list[str] = []
        self._reasoning: dict[str, list[str]] = {}
        self._details: list[Any] = []
        self._calls: list[_Call] = []
        self._by_index: dict[int | None, _Call] = {}
        self._usage: Json = {}
        self._finish_reason = ""
        self._answered = self._streamed = self._done = False

    def add(self, document: Any) -> None:
        self._done |= document is DONE
        self._usage = _part(document, "usage", dict) or self._usage
        for choice in _part(document, "choices", list)[:1]:
            self._finish_reason = _part(choice, "finish_reason", str) or self._finish_reason
            delta = _part(choice, "delta", dict)
            if message := delta or _part(choice, "message", dict):
                self._answered, self._streamed = True, bool(delta)
                self._add_message(message)

    def fields(self, max_tokens: int | None) -> Json:
        """The fields of the finished `Completion`."""
        if not self._answered:
            raise Unusable("garbled")
        if self._streamed and not (
            self._finish_reason or self._done
        ):  # Servers omit one, not both.
            raise Unusable("cut_off")
        echo: Json = {name: "".join(pieces) for name, pieces in self._reasoning.items()}
        spent = _part(self._usage, "completion_tokens", int)
        cut_off = self._is_cut_off(out_of_tokens=bool(max_tokens and spent >= max_tokens))
        return {
            "content": "".join(self._content),
            "tool_calls": [
                {"id": c.id, "name": c.name, "arguments": "".join(c.pieces), "echo": c.echo}
                for c in self._calls
            ],
            "finish_reason": "length" if cut_off else self._finish_reason or None,
            "prompt_tokens": _part(self._usage, "prompt_tokens", int) or None,
            "completion_tokens": spent or None,
            "echo": echo | ({"reasoning_details": self._details} if self._details else {}),
        }

    def _is_cut_off(self, out_of_tokens: bool) -> bool:
        # A call that the limit cut short can still be labelled "tool_calls".
        if out_of_tokens and self._finish_reason != "stop":
            return True
        # A stream that breaks just after a name looks like a call with no arguments.
        only_named = bool(self._calls) and not any(self._calls[-1].pieces)
        return only_named and self._streamed and not self._finish_reason

    def _add_message(self, message: Json) -> None:
        parts = (_part(part, "text", str) for part in _part(message, "content", list))
        if (
            text := _part(message, "content", str)
            or "".join(parts)
            or _part(message, "refusal", str)
        ):
            self._content.append(text)
            self._on_text(text)
        for name in REASONING_TEXTS:
            if isinstance(message.get(name), str):
                self._reasoning.setdefault(name, []).append(message[name])
        self._details += _part(message, "reasoning_details", list)
        legacy = _part(message, "function_call", dict)
        for delta in _part(message, "tool_calls", list) or (
            [{"function": legacy}] if legacy else []
        ):
            self._add_call(delta)

    def _add_call(self, delta: Any) -> None:
        function = _part(delta, "function", dict)
        call_id, name = _part(delta, "id", str), _part(function, "name", str)
        index = _part(delta, "index", int) if isinstance(delta, dict) and "index" in delta else None
        call = self._by_index.get(index)
        if call is None and not (call_id or name):
            call = self._by_index.get(None)
        if not (self._streamed and call and _agree(call_id, call.id) and _agree(name, call.name)):
            self._calls.append(call := _Call())
        self._by_index[index] = self._by_index[None] = call  # No index means the latest call.
        call.id, call.name = call_id or call.id, name or call.name
        if (arguments := function.get("arguments")) is not None:
            call.pieces.append(arguments if isinstance(arguments, str) else json.dumps(arguments))
        if extra := _part(delta, "extra_content", dict):
            call.echo["extra_content"] = extra


def _agree(new: str, old: str) -> bool:
    return not new or not old or new == old


def _part(parent: Any, key: str, kind: type) -> Any:
    """`parent[key]` if it is of that kind, else an empty one: any field may be absent or null."""
    value = parent.get(key) if isinstance(parent, dict) else None
    return value if isinstance(value, kind) else kind()

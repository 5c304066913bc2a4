"""The messages of one run, in a form that the strictest server accepts."""

import json
import secrets
import tomllib
from collections.abc import Sequence
from importlib.resources import files
from string import Template
from typing import Literal

from agent.llm import Completion, Message
from agent.tools import Observation, Registry, Tool
from agent.tools.schema import describe, for_servers
from agent.trace import CallProtocol

Ending = Literal["tools", "sealed"]
PROMPTS = tomllib.loads(files("agent").joinpath("prompts.toml").read_text("utf-8"))


def manual(registry: Registry, protocol: CallProtocol) -> str:
    """How to call each tool. Native calls need none: the server presents the schemas itself."""
    if protocol == "native" or not any(registry):
        return ""
    entries = map(_json_entry if protocol == "json" else _dsl_entry, registry)
    form = PROMPTS["form"][protocol]
    return Template(PROMPTS["manual"]).substitute(tools="\n".join(entries), form=form)


def _json_entry(tool: Tool) -> str:
    schema = json.dumps(for_servers(tool.schema), ensure_ascii=False, separators=(",", ":"))
    return f"- {tool.name}: {tool.description}\n  Arguments: {schema}"


def _dsl_entry(tool: Tool) -> str:
    fields = tool.schema["properties"]
    lines = [f"- {tool.name}({', '.join(fields)}): {tool.description}"]
    for name, field in fields.items():
        need = ", required" if name in tool.schema.get("required", ()) else ""
        about = field.get("description", "") if isinstance(field, dict) else ""
        lines.append(f"  {name} ({describe(field)}{need}) {about}".rstrip())
    return "\n".join(lines)


class Conversation:
    def __init__(self, messages: str | Sequence[Message]) -> None:
        self._messages: list[Message] = (
            [{"role": "user", "content": messages}] if isinstance(messages, str) else [*messages]
        )
        self._ids = {c.get("id") for m in self._messages for c in m.get("tool_calls") or ()}

    def under(self, *instructions: str) -> list[Message]:
        """The messages to send. Many templates take only one system message, and only first."""
        own = [_words(m["content"]) for m in self._messages[:1] if m["role"] == "system"]
        system = "\n\n".join(filter(None, [*own, *instructions]))
        head = [{"role": "system", "content": system}] if system else []
        return head + self._messages[len(own) :]

    def remind(self, said: str, ending: Ending) -> None:
        self._messages += [
            {"role": "assistant", "content": said or "…"},  # Some servers refuse an empty turn.
            {"role": "user", "content": PROMPTS["reminder"][ending]},
        ]

    def observe(self, turn: Completion, observed: Sequence[Observation], note: str = "") -> None:
        """Add a turn and the answer to each of its calls, the way the calls came."""
        self._messages += self._native(turn, observed) if turn.tool_calls else _text(turn, observed)
        # Not a message of its own: Mistral refuses a user's turn straight after a tool's.
        self._messages[-1]["content"] += f"\n\n{note}" if note else ""

    def _native(self, turn: Completion, observed: Sequence[Observation]) -> list[Message]:
        calls, answers = [], []
        for seen in observed:
            call_id = self._unique(seen.call.id)
            # Broken JSON in the history would fail every later request.
            arguments = json.dumps(seen.call.arguments or {}, ensure_ascii=False)
            name = seen.call.name if seen.call.name.isascii() and seen.call.name else "unknown"
            function = {"name": name, "arguments": arguments}
            calls.append({"id": call_id, "type": "function", "function": function} | seen.call.echo)
            answers.append({"role": "tool", "tool_call_id": call_id, "content": seen.text})
        asked = {"role": "assistant", "content": turn.content, "tool_calls": calls, **turn.echo}
        return [asked, *answers]

    def _unique(self, call_id: str) -> str:
        while not call_id or call_id in self._ids:
            call_id = secrets.token_hex(5)[:9]  # Mistral's templates take no other length.
        self._ids.add(call_id)
        return call_id


def _words(content: str | list[dict[str, str]]) -> str:
    return content if isinstance(content, str) else "\n".join(part["text"] for part in content)


def _text(turn: Completion, observed: Sequence[Observation]) -> list[Message]:
    answers = (o.text if o.failed else f"Result of {o.call.name}:\n{o.text}" for o in observed)
    return [
        {"role": "assistant", "content": turn.content, **turn.echo},
        {"role": "user", "content": "\n\n".join(answers)},
    ]

"""The menu of tools that a model chooses from."""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from agent.errors import CallError, UsageError
from agent.tools.schema import Schema, for_servers
from agent.tools.tool import Tool
from agent.tools.validation import nearest

Function = TypeVar("Function", bound=Callable[..., Any])


class Registry:
    """Iterating gives the enabled tools, in the order they were added."""

    def __init__(self, *tools: Tool) -> None:
        self._by_name: dict[str, Tool] = {}  # Aliases too.
        self._disabled: set[Tool] = set()
        for tool in tools:
            self.register(tool)

    def tool(self, **options: Any) -> Callable[[Function], Function]:
        """Register the decorated function. The options are those of `Tool`."""

        def decorate(function: Function) -> Function:
            self.register(Tool(function, **options))
            return function

        return decorate

    def register(self, tool: Tool) -> None:
        names = (tool.name, *tool.aliases)
        if taken := [name for name in names if name in self._by_name]:
            raise UsageError(f"A tool is already called {taken[0]}; rename or unregister one.")
        self._by_name |= dict.fromkeys(names, tool)

    def unregister(self, name: str) -> None:
        gone = self[name]
        self._by_name = {key: tool for key, tool in self._by_name.items() if tool is not gone}
        self._disabled.discard(gone)

    def disable(self, name: str) -> None:
        """Hide a tool: to the model, it no longer exists."""
        self._disabled.add(self[name])

    def enable(self, name: str) -> None:
        self._disabled.discard(self[name])

    def __getitem__(self, name: str) -> Tool:
        if name not in self._by_name:
            raise UsageError(f"No tool is called {name}; register it first.")
        return self._by_name[name]

    def __iter__(self) -> Iterator[Tool]:
        return iter(dict.fromkeys(self._enabled().values()))

    def find(self, name: str) -> Tool:
        """The tool that a model means, or a `CallError` that offers the nearest names."""
        enabled = self._enabled()
        if name in enabled:
            return enabled[name]
        offered = dict.fromkeys(enabled[near].name for near in nearest(name, enabled))
        raise CallError(f"there is no such tool (the nearest are: {', '.join(offered) or 'none'})")

    def schemas(self) -> list[Schema]:
        """The `tools` of a chat request."""
        functions = (
            {"name": t.name, "description": t.description, "parameters": for_servers(t.schema)}
            for t in self
        )
        return [{"type": "function", "function": function} for function in functions]

    def call_schema(self) -> Schema:
        """The JSON Schema of one call as the `json` protocol writes it."""
        forms = (
            {"tool": {"enum": [tool.name]}, "arguments": for_servers(tool.schema)} for tool in self
        )
        closed = {"type": "object", "additionalProperties": False}
        return {"anyOf": [closed | {"properties": form, "required": [*form]} for form in forms]}

    def signatures(self) -> dict[str, Schema]:
        """Each name that a model may write, with the schemas of its arguments, in order."""
        return {name: tool.schema["properties"] for name, tool in self._enabled().items()}

    def _enabled(self) -> dict[str, Tool]:
        return {name: tool for name, tool in self._by_name.items() if tool not in self._disabled}

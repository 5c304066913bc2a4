"""Carries out the calls of one request. Whatever a model wrote, it gets an answer."""

import asyncio
import json
import logging
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple, Protocol

from agent.errors import CallError, UsageError
from agent.tools.registry import Registry
from agent.tools.tool import Arguments, Tool
from agent.tools.validation import placeholders, quote, shorten
from agent.trace import CallProtocol, TracedCall

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Call:
    """A call as the model wrote it. If it is unreadable, `fault` says why and `raw` quotes it."""

    name: str
    arguments: Arguments | None
    protocol: CallProtocol = "native"
    fault: str = ""
    raw: str = ""
    id: str = ""
    echo: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Result:
    name: str
    arguments: Arguments
    """Cleaned and valid, with defaults."""
    value: Any


class Observation(NamedTuple):
    """What the model is told about one call."""

    call: Call
    text: str
    traced: TracedCall

    @property
    def failed(self) -> bool:
        return self.traced.error is not None


class Reconciler(Protocol):
    """A host that has read the request too, and holds each call to it before the tool runs."""

    def means(self, argument: str, blank: Any) -> bool:
        """Whether the request gives ground for a 0, a false or an empty value."""
        ...

    def reconcile(self, tool: str, arguments: Arguments) -> tuple[str, Arguments]:
        """The call to run, given the valid one that the model wrote."""
        ...


class Confirmation:
    """A valid call that changes something, waiting for a person. To decline, drop it."""

    def __init__(self, name: str, arguments: Arguments, run: Callable[[], Awaitable[Any]]) -> None:
        self.name, self.arguments = name, arguments
        self._run = run
        self._running: asyncio.Future[Any] | None = None

    async def confirm(self) -> Any:
        """Run the tool and give its value. Confirming again gives the same value or error."""
        self._running = self._running or asyncio.ensure_future(self._run())
        # A second click that is cancelled must not cancel the first.
        return await asyncio.shield(self._running)


class _Done(NamedTuple):
    result: Result
    text: str


class Executor:
    def __init__(
        self, registry: Registry, context: Any = None, reconciler: Reconciler | None = None
    ) -> None:
        self._registry, self._context, self._reconciler = registry, context, reconciler
        self._started: dict[str, asyncio.Task[_Done]] = {}
        self.pending: Confirmation | None = None

    @property
    def results(self) -> list[Result]:
        """One for each distinct call that succeeded, in the order of the calls."""
        return [task.result().result for task in self._started.values() if _succeeded(task)]

    async def run(self, calls: Sequence[Call]) -> list[Observation]:
        """Run one turn's calls together."""
        # A failure is not a result: the model may try that call again.
        self._started = {key: task for key, task in self._started.items() if _succeeded(task)}
        return await asyncio.gather(*map(self._observe, calls))

    async def _observe(self, call: Call) -> Observation:
        start = time.perf_counter()
        traced = TracedCall(name=call.name, arguments=call.arguments)
        try:
            text = await self._carry_out(*self._admit(call, traced))
        except CallError as error:
            text = traced.error = _complaint(call, str(error))
        except UsageError:
            raise
        except Exception as error:
            # The message may hold paths or data that are not the model's to see.
            logger.exception("The tool %s failed", call.name)
            text = traced.error = _complaint(call, f"the tool broke ({type(error).__name__})")
        traced.seconds = time.perf_counter() - start
        return Observation(call, text, traced)

    def _admit(self, call: Call, traced: TracedCall) -> tuple[Tool, Arguments, dict[str, Any]]:
        """Drop placeholders, validate and reconcile, and note each step in `traced`."""
        # A wrong name is the first thing to put right, even in a call that is unreadable.
        tool = self._registry.find(call.name) if call.name or not call.fault else None
        if tool is None or call.arguments is None:
            raise CallError(f"it is unreadable: {call.fault}")
        if host := self._reconciler:
            blanks = placeholders(call.arguments, tool.schema)
            traced.dropped = [name for name in blanks if not host.means(name, call.arguments[name])]
        arguments, parameters = tool.validate(traced.meant)
        if host:
            name, reconciled = host.reconcile(tool.name, arguments)
            tool = self._registry[name]
            arguments, parameters = tool.validate(reconciled)
        traced.ran, traced.used = tool.name, arguments
        return tool, arguments, parameters

    async def _carry_out(self, tool: Tool, arguments: Arguments, parameters: dict[str, Any]) -> str:
        if tool.check:
            tool.check(arguments, self._context)
        run = partial(tool.run, parameters, self._context)
        if not tool.idempotent:
            return self._hold(Confirmation(tool.name, arguments, run))
        key = json.dumps([tool.name, arguments], sort_keys=True)
        if key not in self._started:
            self._started[key] = asyncio.create_task(_finish(tool, arguments, run))
        return (await self._started[key]).text

    def _hold(self, asked: Confirmation) -> str:
        self.pending = self.pending or asked
        if (self.pending.name, self.pending.arguments) != (asked.name, asked.arguments):
            raise CallError("another action is already waiting for the user's confirmation")
        return "Waiting for the user's confirmation."


async def _finish(tool: Tool, arguments: Arguments, run: Callable[[], Awaitable[Any]]) -> _Done:
    value = await run()
    return _Done(Result(tool.name, arguments, value), tool.show(value))


def _succeeded(task: asyncio.Task[_Done]) -> bool:
    return task.done() and not task.cancelled() and task.exception() is None


def _complaint(call: Call, reason: str) -> str:
    written = shorten(call.raw) if call.arguments is None else quote(call.arguments)
    return (
        f"Error: the call to {call.name or 'a tool'} with {written or 'no arguments'} failed: "
        f"{reason.rstrip('.')}. Correct it and call again."
    )

"""Think, act, observe.

The model takes a turn, choosing from a menu. Its calls are validated, reconciled and run, and it is
told what came of each. That repeats until one of two endings:

    tools    the model reads the results and writes the answer: the usual loop
    sealed   the first turn of good calls ends the run, and the host words the answer
"""

import asyncio
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

from agent.conversation import Conversation, Ending, manual
from agent.errors import ModelError, UsageError
from agent.llm import ChatModel, Completion, Message, Retries
from agent.llm.chat import one_of
from agent.parsing import Parsed, read_turn
from agent.protocols import ProtocolChoice
from agent.tools import Confirmation, Executor, Reconciler, Registry, Result
from agent.tools.menu import Offer, any_call, calls_on_offer
from agent.tools.schema import Schema
from agent.trace import CallProtocol, Turn, WantedProtocol

Outcome = Literal["called", "replied", "pending", "out_of_turns", "failed"]
# After a menu's one call, a small model would go on writing calls. A tool's name is in lower case.
NO_CALL = "root ::= [^a-z] .*"


@dataclass(frozen=True)
class Run:
    outcome: Outcome
    text: str
    """The model's answer. Always empty in the sealed ending."""
    results: list[Result]
    pending: Confirmation | None
    trace: list[Turn]
    error: ModelError | None
    seconds: float


@dataclass(frozen=True)
class Agent:
    """A model and its tools. It holds no conversation, so one agent can serve many at once."""

    model: ChatModel
    registry: Registry
    instructions: str = ""
    protocol: WantedProtocol = "auto"
    max_turns: int = 3
    timeout: float = 60.0
    """Seconds for a whole run: turns, retries and tools."""
    manual: bool = True
    """Whether to explain the tools in the prompt, under a text protocol."""
    must_call: bool = False
    """Whether even a greeting calls a tool, so a schema or a grammar may bind the first turn."""

    async def run(
        self,
        messages: str | Sequence[Message],
        *,
        context: Any = None,
        ending: Ending = "tools",
        menu: Sequence[Offer] = (),
        reconciler: Reconciler | None = None,
        grammars: Sequence[str] = (),
        write_up: Callable[[list[Result]], str] = lambda results: "",
        max_tokens: int | None = None,
        on_text: Callable[[str], None] | None = None,
        on_call: Callable[[str], None] | None = None,
    ) -> Run:
        """Answer one request. A failing model is an outcome, not an exception; cancel to stop.

        `context` goes to the tools, unseen by the model. A model that takes a grammar chooses from
        `menu`, and `on_call` streams that choice. `write_up` words an instruction to go with the
        results, and `on_text` streams the answer.
        """
        if self.protocol not in get_args(WantedProtocol) or ending not in get_args(Ending):
            raise UsageError("Use protocol auto, native, json or dsl, and ending tools or sealed.")
        start = time.monotonic()
        request = _Request(
            agent=self,
            conversation=Conversation(messages),
            executor=Executor(self.registry, context, reconciler),
            protocol=ProtocolChoice(self.protocol, self.model),
            deadline=start + self.timeout,
            ending=ending,
            choices=calls_on_offer(menu, self.registry) if self.model.takes_grammar else [],
            grammars=grammars,
            write_up=write_up,
            max_tokens=max_tokens,
            on_text=on_text,
            on_call=on_call,
        )
        outcome: Outcome = "failed"
        error = None
        try:
            async with asyncio.timeout(self.timeout):
                outcome = await request.loop()
        except TimeoutError:
            late = f"No answer came within {self.timeout:g} s; try again or raise the timeout."
            error = ModelError(late, "timeout")
        except ModelError as failure:
            error = failure
        seconds = time.monotonic() - start
        results, pending = request.executor.results, request.executor.pending
        return Run(outcome, request.text, results, pending, request.trace, error, seconds)


@dataclass
class _Request:
    """Everything that changes during one run."""

    agent: Agent
    conversation: Conversation
    executor: Executor
    protocol: ProtocolChoice
    deadline: float
    ending: Ending
    choices: Sequence[str]
    grammars: Sequence[str]
    write_up: Callable[[list[Result]], str]
    max_tokens: int | None
    on_text: Callable[[str], None] | None
    on_call: Callable[[str], None] | None
    retries: Retries = field(default_factory=Retries)
    trace: list[Turn] = field(default_factory=list)
    text: str = ""
    writing_up: bool = False

    async def loop(self) -> Outcome:
        for _ in range(self.agent.max_turns):
            completion, (calls, said) = await self.think()
            if not calls:
                if said and self.ending == "tools":
                    return self.reply(said)
                self.remind(said, completion)
                continue

            self.protocol.learn(calls)
            observations = await self.executor.run(calls)
            self.trace[-1].calls = [observation.traced for observation in observations]
            self.trace[-1].protocol = calls[0].protocol

            succeeded = not any(observation.failed for observation in observations)
            if self.executor.pending:
                return "pending"
            if succeeded and self.ending == "sealed":
                return "called"
            self.writing_up = succeeded
            note = self.write_up(self.executor.results) if succeeded else ""
            self.conversation.observe(completion, observations, note)
        return "out_of_turns"

    async def think(self) -> tuple[Completion, Parsed]:
        """Take a turn. If the server refused the tools or dropped them, take it again in text."""
        try:
            completion, reading = await self.ask()
        except ModelError as error:
            if error.kind != "no_tools" or not self.protocol.can_fall_back or self.retries.left < 0:
                raise
        else:
            if reading.calls or not self.protocol.missed_tools(self.trace, self.agent.registry):
                return completion, reading
        self.protocol.fall_back()
        return await self.ask()

    async def ask(self) -> tuple[Completion, Parsed]:
        protocol = self.protocol.current
        how_to_call = manual(self.agent.registry, protocol) if self.agent.manual else ""
        sent = self.conversation.under(self.agent.instructions, how_to_call)
        menu, constraint = self.menu(protocol)
        streamed = self.on_call if "choices" in constraint else None  # Any other call may be rogue.
        start = time.perf_counter()
        completion = await self.agent.model.complete(
            sent,
            **constraint,
            max_tokens=self.max_tokens,
            on_text=self.on_text if self.writing_up else streamed,
            deadline=self.deadline,
            retries=self.retries,
        )
        turn = Turn(
            content=completion.content,
            protocol=protocol,
            seconds=time.perf_counter() - start,
            prompt_tokens=completion.prompt_tokens,
            completion_tokens=completion.completion_tokens,
            sent=sent,
            menu=menu,
        )
        self.trace.append(turn)
        return completion, read_turn(completion, self.agent.registry.signatures())

    def menu(self, protocol: CallProtocol) -> tuple[str | list[Schema] | None, dict[str, Any]]:
        """What the model may call, as the trace keeps it and as the model is bound to it."""
        registry = self.agent.registry
        if protocol == "native":
            return registry.schemas(), {"tools": registry.schemas()}
        if self.writing_up:
            return None, {"grammar": NO_CALL} if self.choices else {}
        if self.choices:
            return one_of(self.choices), {"choices": self.choices}
        if grammars := self.grammars[: len(self.trace) + 1]:  # The last serves later turns.
            return grammars[-1], {"grammar": grammars[-1]}
        must_call = self.agent.must_call or (self.ending == "sealed" and self.trace)
        if must_call and protocol == "json":
            return registry.schemas(), {"schema": registry.call_schema()}
        if must_call and self.agent.model.takes_grammar:
            return any_call(registry), {"grammar": any_call(registry)}
        return registry.schemas(), {}

    def reply(self, said: str) -> Outcome:
        self.text = said
        if self.on_text and not self.writing_up:  # This turn was not streamed.
            self.on_text(said)
        return "replied"

    def remind(self, said: str, completion: Completion) -> None:
        if not said and completion.finish_reason == "length":
            raise ModelError("The model ran out of tokens; raise the token limit.", "length")
        self.protocol.no_call_came()
        self.conversation.remind(said, self.ending)

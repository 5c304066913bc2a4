"""From a request to an answer: the reader narrows, the model chooses, and code does the rest."""

import asyncio
import json
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from agent.conversation import Ending
from agent.llm import ChatModel, Completion, Message, ToolCall
from agent.loop import Agent, Run
from agent.music.answer import Answer
from agent.music.prompting import prompt_for, write_up
from agent.music.reader import read
from agent.music.replies import describe_error, language_of, quoted, say
from agent.music.tools import Request, chosen_tracks, registry
from agent.music.visit import Visit
from agent.trace import CallProtocol
from catalog_data import Catalog, Filters
from catalog_data.wording import Language

MOST_CHARACTERS = 1000


def request_fault(text: str, language: Language = "en") -> str | None:
    """Why a request cannot be taken, if it cannot."""
    if len(text) > MOST_CHARACTERS:
        return say("fault.overlong", language, most=f"{MOST_CHARACTERS:,}")
    return None if text.strip() else say("fault.empty", language)


def stated_limits(text: str, visit: Visit) -> Filters:
    """The limits in force after a request, as far as the reader is sure of them."""
    reading = read(text, visit.catalog, visit.filters, visit.shown)
    return Filters.model_validate(reading.likeliest(settled_only=True))


async def recommend(
    text: str,
    visit: Visit,
    model: ChatModel,
    *,
    ending: Ending = "sealed",
    aided: bool = True,
    protocol: CallProtocol | Literal["auto"] = "auto",
    timeout: float = 60.0,
    language: Language | None = None,
    on_text: Callable[[str], None] | None = None,
    max_turns: int = 3,
    narrowed: bool = True,
) -> Answer:
    """Answer a request and update the visit. Bad input or a failing model gives status "error".

    Not `aided`, the reader is off. Not `narrowed`, it checks the embedded model's call but leaves
    it the request as typed and any call to write.
    """
    start = time.monotonic()
    language = language or language_of(text)
    if fault := request_fault(text, language):
        return Answer(status="error", text=fault, language=language)

    small = model.takes_grammar
    reading = None
    if aided:
        reading = await asyncio.to_thread(read, text, visit.catalog, visit.filters, visit.shown)
    request = Request(text, language, visit, visit.shown, reading, binding=small)
    prompt = prompt_for(request, takes_grammar=small, narrowed=narrowed)
    agent = Agent(
        model,
        registry,
        protocol="dsl" if small else protocol,
        max_turns=max_turns,
        timeout=timeout,
        manual=not small,  # Its examples teach it better, in fewer tokens.
    )
    run = await agent.run(
        prompt.messages,
        context=request,
        ending=ending,
        grammars=prompt.grammars,
        write_up=lambda results: write_up(request, any(r.value.tracks for r in results)),
        on_text=on_text,
    )
    answer = _conclude(run, request)
    seconds = time.monotonic() - start
    return answer.replace(model_calls=len(run.trace), seconds=seconds, trace=run.trace)


def _conclude(run: Run, request: Request) -> Answer:
    visit, language = request.visit, request.language
    if run.error or run.outcome == "out_of_turns":
        text = describe_error(run.error, language) if run.error else say("fault.no_call", language)
        return Answer(status="error", text=text, language=language, filters=visit.filters)
    if run.pending:
        tracks = chosen_tracks(run.pending.arguments, request)
        text = say(
            "shortlist.confirm", language, titles=quoted((t.title for t in tracks), language)
        )
        asking = Answer(status="clarify", text=text, language=language, filters=visit.filters)
        return asking.replace(pending=run.pending)

    # Of several calls, one list is shown: two could not share a budget.
    answers: list[Answer] = [result.value for result in run.results]
    silent = Answer(status="chat", text="", language=language, filters=visit.filters)
    answer = max(answers, key=lambda a: (bool(a.tracks), a.status == "empty"), default=silent)
    if answer.status in ("tracks", "empty"):
        visit.show(answer, continued=request.reading is not None and request.reading.more)
    else:
        visit.filters = answer.filters
    if run.outcome == "replied":
        return answer.replace(status="prose", text=run.text, suggestions=[])
    return answer


async def warm(model: ChatModel, catalog: Catalog) -> None:
    """Load the reader's tables, and have the embedded server read the prompt's constant part."""
    text = "爵士 zzz 嗯哼"
    reading = await asyncio.to_thread(read, text, catalog)
    if model.takes_grammar:
        request = Request(text, "en", Visit(catalog), [], reading)
        prompt = prompt_for(request, takes_grammar=True)
        await model.complete(prompt.messages, grammar=prompt.grammars[0])


async def try_call(
    call_text: str,
    request: str,
    visit: Visit,
    model: ChatModel | None = None,
    *,
    language: Language | None = None,
    timeout: float = 60.0,
) -> Answer:
    """Take a hand-written first turn through the real parser, validator and guard.

    If it is rejected, `model` is told why and corrects it.
    """
    opening = _Opening(call_text, model)
    turns = 3 if model else 1
    answer = await recommend(
        request, visit, opening, language=language, timeout=timeout, max_turns=turns, narrowed=False
    )
    if answer.status == "error" and answer.trace and not model:
        answer = answer.replace(text=say("fault.rejected", answer.language))
    return answer.replace(model_calls=max(len(answer.trace) - 1, 0))


@dataclass
class _Opening:
    """A model whose first turn a person wrote."""

    text: str | None
    model: ChatModel | None
    name: str = "by hand"

    @property
    def takes_grammar(self) -> bool:
        return self.model is not None and self.model.takes_grammar

    async def complete(self, messages: Sequence[Message], **options: Any) -> Completion:
        if self.text is None and self.model:
            return await self.model.complete(messages, **options)
        text, self.text = self.text, None
        try:  # A whole assistant message, as a server sends a native call.
            functions = [call["function"] for call in json.loads(text or "")["tool_calls"]]
            return Completion(tool_calls=[ToolCall(**function) for function in functions])
        except (ValueError, TypeError, LookupError, RecursionError):
            return Completion(content=text or "")

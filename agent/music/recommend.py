"""From a request to an answer.

    reader → menu → the model writes the call → validate → reconcile → tool → code words the result

It is the same for every model. Only the menu's form differs: whole calls for one that takes a
grammar, and the tools' definitions for a server's.
"""

import asyncio
import time
from collections.abc import Callable

from agent.conversation import Ending
from agent.llm import ChatModel
from agent.loop import Agent, Run
from agent.music.account import with_call, with_notes
from agent.music.answer import Answer
from agent.music.menu import menu_for, readers_call
from agent.music.parts import Part, part, quoted
from agent.music.prompting import messages_for, write_up
from agent.music.reader import Reading, read
from agent.music.reconcile import AsRequested
from agent.music.replies import language_of
from agent.music.tools import TOOL_FOR, Question, Request, chosen_tracks, registry, tools_for
from agent.music.visit import Visit
from agent.tools import Confirmation
from agent.trace import WantedProtocol
from catalog_data import Catalog, Filters
from catalog_data.wording import Language

MOST_CHARACTERS = 1000


async def recommend(
    text: str,
    visit: Visit,
    model: ChatModel,
    *,
    ending: Ending = "sealed",
    aided: bool = True,
    protocol: WantedProtocol = "auto",
    timeout: float = 60.0,
    language: Language | None = None,
    on_text: Callable[[str], None] | None = None,
    on_call: Callable[[str], None] | None = None,
    max_turns: int = 3,
) -> Answer:
    """Answer a request and update the visit. Bad input or a failing model gives status "error".

    Not `aided`, the reader is off: the model may write any call, and nothing corrects it.
    """
    start = time.monotonic()
    language = language or language_of(text)
    if fault := _fault(text):
        return Answer.saying("error", language, fault)
    reading = await asyncio.to_thread(_read, text, visit) if aided else None
    request = _request(text, language, visit, reading)
    agent = Agent(
        model,
        tools_for(visit),
        protocol="dsl" if model.takes_grammar else protocol,
        max_turns=max_turns,
        timeout=timeout,
        manual=not model.takes_grammar,  # Examples teach a small model better, in fewer tokens.
        must_call=True,
    )
    run = await agent.run(
        messages_for(text, visit, reading, takes_grammar=model.takes_grammar),
        context=request,
        ending=ending,
        menu=menu_for(reading) if reading else (),
        reconciler=AsRequested(reading, visit.catalog) if reading else None,
        write_up=lambda results: write_up(language, any(r.value.tracks for r in results)),
        on_text=on_text,
        on_call=on_call,
    )
    answer = await _conclude(run, request, reading)
    seconds = time.monotonic() - start
    return answer.replace(model_calls=len(run.trace), seconds=seconds, trace=run.trace)


async def first_reading(text: str, visit: Visit, language: Language | None = None) -> Answer:
    """Answer with no model: the reader makes the call."""
    start = time.monotonic()
    language = language or language_of(text)
    if fault := _fault(text):
        return Answer.saying("error", language, fault)
    reading = await asyncio.to_thread(_read, text, visit)
    name, arguments = readers_call(reading)
    _, parameters = registry[name].validate(arguments)
    answer = await registry[name].run(parameters, _request(text, language, visit, reading))
    answer = _settle(answer, visit, reading)
    settled = [name for name in answer.filters.stated() if name != "about"]
    return answer.replace(settled=settled, seconds=time.monotonic() - start)


def request_fault(text: str, language: Language = "en") -> str | None:
    """Why a request cannot be taken, if it cannot."""
    return fault.worded(language) if (fault := _fault(text)) else None


def stated_limits(text: str, visit: Visit) -> Filters:
    """The limits in force after a request, as far as the reader is sure of them."""
    reading = _read(text, visit)
    reading.findings = [finding for finding in reading.findings if not finding.rivals]
    return Filters.model_validate(reading.likeliest())


async def warm(model: ChatModel, catalog: Catalog) -> None:
    """Load the reader's tables, and have the embedded server read the prompt's constant part."""
    text, visit = "爵士 zzz 嗯哼", Visit(catalog)
    reading = await asyncio.to_thread(_read, text, visit)
    if model.takes_grammar:
        await model.complete(messages_for(text, visit, reading, takes_grammar=True), max_tokens=1)


def _fault(text: str) -> Part | None:
    if len(text) > MOST_CHARACTERS:
        return part("fault_overlong", most=f"{MOST_CHARACTERS:,}")
    return None if text.strip() else part("fault_empty")


def _read(text: str, visit: Visit) -> Reading:
    return read(text, visit.catalog, visit.filters, visit.shown, visit.shortlist)


def _request(text: str, language: Language, visit: Visit, reading: Reading | None) -> Request:
    if reading is None:
        return Request(text, language, visit)
    question = None
    if reading.clash:
        first, second = (quoted([words]) for words in reading.clash)
        ranges = Filters.model_validate(reading.likeliest()).conflicts()
        doubted = tuple(name for pair in ranges for name in pair)
        question = Question(part("question_conflict", first=first, second=second), doubted)
    elif reading.foreign_sum:
        asked = part(
            "question_currency", currency=visit.catalog.currency, sum=quoted([reading.foreign_sum])
        )
        question = Question(asked)
    return Request(text, language, visit, reading.about, reading.more, question)


async def _conclude(run: Run, request: Request, reading: Reading | None) -> Answer:
    if run.error:
        return Answer.failed(run.error, request.language).replace(filters=request.visit.filters)
    if run.outcome == "out_of_turns":
        return request.answer("error", part("fault_no_call"))

    answer, ran = request.answer("chat"), None
    calls = next((turn.calls for turn in reversed(run.trace) if turn.calls), [])
    latest = [
        r for r in run.results if any((c.ran, c.used) == (r.name, r.arguments) for c in calls)
    ]
    if run.pending:
        answer = await _confirmed(run.pending, request, reading)
        ran = run.pending.name, run.pending.arguments
    elif latest:  # Of several calls, one list is shown: two could not share a budget.
        best = max(latest, key=lambda r: (bool(r.value.tracks), r.value.is_list))
        answer, ran = best.value, (best.name, best.arguments)
    if len(latest) + bool(run.pending) > 1:
        answer = answer.with_parts(*answer.parts, part("note_one_call"))
    if call := next((call for call in calls if (call.ran, call.used) == ran), None):
        answer = await asyncio.to_thread(with_call, answer, call, request)
    answer = _settle(answer, request.visit, reading)
    if run.outcome == "replied":
        return answer.replace(status="prose", text=run.text, parts=[], suggestions=[])
    return answer


async def _confirmed(pending: Confirmation, request: Request, reading: Reading | None) -> Answer:
    """Change the shortlist if the user's own words say so. If only the model does, ask."""
    if reading and reading.action and readers_call(reading) == (pending.name, pending.arguments):
        done: Answer = await pending.confirm()
        return done
    [action] = (action for action, tool in TOOL_FOR.items() if tool.name == pending.name)
    titles = (
        track.title for track in chosen_tracks(action, pending.arguments["positions"], request)
    )
    return request.answer(
        "clarify", part(f"confirm_{action}", titles=quoted(titles)), pending=pending
    )


def _settle(answer: Answer, visit: Visit, reading: Reading | None) -> Answer:
    """Make an answer the visit's present state."""
    if answer.is_list:
        visit.show(answer)
    elif answer.filters != visit.filters:  # The old list is not one of the new limits.
        visit.start_over()
        visit.filters = answer.filters
    return with_notes(answer, reading, visit.catalog) if reading else answer

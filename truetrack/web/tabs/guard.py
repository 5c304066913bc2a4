"""Show the guard: a call written by hand meets the real parser and validator, then the model."""

import json
from dataclasses import dataclass
from typing import Any, Literal, get_args

from agent.conversation import PROMPTS
from agent.music.answer import Answer
from agent.music.by_hand import try_call
from agent.music.tools import registry
from agent.music.visit import Visit
from agent.trace import CallProtocol
from truetrack.contrast.examples import Example
from truetrack.views.side import Side
from truetrack.web.actions import Tab, action
from truetrack.web.errors import Refusal
from truetrack.web.examples import can_correct
from truetrack.web.session import Session

Fault = Literal["wrong_type", "unknown_tool", "cut_off", "wrong_value", "none"]
MAX_CALL = 4000  # A rejected call is sent on to the model, at the owner's cost.
JOB = "guard"


@dataclass
class Bench:
    fault: Fault = "wrong_type"
    syntax: CallProtocol = "json"
    fills: int = 0
    edited: bool = False
    example: Example | None = None  # That the presets were last made from.
    request: str = ""
    call: str = ""
    checked: Answer | None = None  # With no model.
    correction: Side | None = None


def preset(example: Example, fault: Fault, syntax: CallProtocol) -> str:
    """The example's call with one fault in it."""
    name = "invent_songs" if fault == "unknown_tool" else "search_catalog"
    arguments = json.loads(example.bad_call)["arguments"]
    if fault != "wrong_type":
        arguments["bpm_min"] = example.filters.bpm_min
    if fault == "wrong_value":
        arguments["bpm_min"] = (example.filters.bpm_min or 0) // 2 + 1
    arguments = {key: value for key, value in arguments.items() if value is not None}

    def cut(text: str) -> str:
        return text[:-4] if fault == "cut_off" else text

    if syntax == "dsl":
        listed = ", ".join(f"{key}={_json(value)}" for key, value in arguments.items())
        return cut(f"{name}({listed})")
    if syntax == "json":
        return cut(_json({"tool": name, "arguments": arguments}))
    function = {"name": name, "arguments": cut(_json(arguments))}
    return _json({"tool_calls": [{"id": "call_1", "type": "function", "function": function}]})


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


@action
def fill(session: Session, fault: Fault, syntax: CallProtocol) -> None:
    bench = session.part(Bench)
    example = bench.example = session.examples[session.language][0]
    check(session, example.text, preset(example, fault, syntax))
    bench.fault, bench.syntax, bench.edited = fault, syntax, False
    bench.fills += 1


@action
def check(session: Session, request: str, call: str) -> None:
    session.request(request)
    if len(call) > MAX_CALL:
        raise Refusal("guard.too_long", n=MAX_CALL)
    bench = session.part(Bench)
    bench.edited |= (request, call) != (bench.request, bench.call)
    bench.request, bench.call = request, call
    bench.checked = bench.correction = None

    async def validate() -> None:
        visit = Visit(session.catalog)
        bench.checked = await try_call(call, request, visit, language=session.language)

    session.start(JOB, validate())


@action
def correct(session: Session) -> None:
    bench = session.part(Bench)
    if bench.checked:
        side = bench.correction = Side("sealed")
        options = {"first_call": bench.call, "language": session.language}
        answering = session.answer(side, bench.request, Visit(session.catalog), **options)
        session.start(JOB, answering, side)


@action
def stop(session: Session) -> None:
    session.stop(JOB)


def _view(session: Session) -> dict[str, Any]:
    bench = session.part(Bench)
    # On arrival, and in the new language after a switch, unless that would undo an edit.
    if not bench.edited and bench.example is not session.examples[session.language][0]:
        fill(session, bench.fault, bench.syntax)
    return {
        "bench": bench,
        "FAULTS": get_args(Fault),
        "SYNTAXES": get_args(CallProtocol),
        "schemas": registry.schemas(),
        "reminder": PROMPTS["reminder"]["sealed"],
        "correctable": can_correct(session, bench.request, bench.call),
    }


TAB = Tab("guard", _view)

import asyncio
import datetime
import enum
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from typing import Annotated, Literal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel, Field, model_validator

from agent.conversation import manual
from agent.errors import CallError, UsageError
from agent.parsing.limits import MAX_CALLS
from agent.tools import Call, Executor, Registry, Tool


class Unit(enum.Enum):
    CELSIUS = "celsius"
    KELVIN = "kelvin"


class Place(BaseModel):
    title: str
    height: int | None = None


def forecast(
    city: str | list[str],
    days: Annotated[int, Field(ge=1, description="From today.")] = 1,
    hourly: bool | None = None,
    unit: Unit | None = None,
    start: datetime.date | None = None,
    near: Place | None = None,
):
    """The weather ahead."""
    return {
        "city": city,
        "days": days,
        "hourly": hourly,
        "unit": unit,
        "start": start,
        "near": near,
    }


FORECAST = Tool(forecast, aliases=["查天气"], use_when="rain is feared.", not_for="the past.")


async def observe(tool, context=None, /, **arguments):
    [observation] = await Executor(Registry(tool), context).run([Call(tool.name, arguments)])
    return observation


def test_the_schema_is_compact_and_portable():
    assert FORECAST.schema["required"] == ["city"]
    assert FORECAST.schema["properties"] == {
        "city": {"anyOf": [{"type": "string"}, {"type": "array", "items": {"type": "string"}}]},
        "days": {"type": "integer", "minimum": 1, "default": 1, "description": "From today."},
        "hourly": {"type": "boolean"},
        "unit": {"type": "string", "enum": ["celsius", "kelvin"]},
        "start": {"type": "string", "format": "date"},
        "near": {
            "type": "object",
            "properties": {"title": {"type": "string"}, "height": {"type": "integer"}},
            "required": ["title"],
            "additionalProperties": False,
        },
    }


@pytest.mark.parametrize("protocol", ["json", "dsl"])
def test_the_manual_says_what_each_tool_takes_and_when(protocol):
    text = manual(Registry(FORECAST), protocol)
    assert "The weather ahead. Use when: rain is feared. Not for: the past." in text
    assert all(word in text for word in ("forecast", "From today.", "kelvin", "height"))


def test_the_function_gets_typed_values_and_defaults():
    written = {"city": "Oslo", "days": None, "unit": "Kelvin.", "start": "2030-01-02"}
    _, typed = FORECAST.validate(written | {"near": {"title": "Pier", "height": 4.0}})
    assert typed == {
        "city": "Oslo",
        "days": 1,
        "hourly": None,
        "unit": Unit.KELVIN,
        "start": datetime.date(2030, 1, 2),
        "near": Place(title="Pier", height=4),
    }


@pytest.mark.parametrize(
    ("written", "cleaned"),
    [("\u3000Ｏｓｌｏ， ", "Oslo"), ("北京。", "北京"), ("Ｒ＆Ｂ;", "R&B")]
    + [
        (title, title)
        for title in ("Help!", "S.O.S.", "Why?", "你好，世界", "Part Ⅳ", "Wait...", "。")
    ],
)
def test_cleaning_spares_real_titles(written, cleaned):
    assert FORECAST.validate({"city": [written]})[0]["city"] == [cleaned]


async def test_every_fault_is_reported_at_once():
    seen = await observe(FORECAST, days=True, hourly="true", colour="blue", near={"height": "4"})
    assert seen.failed
    for part in (
        "the call to forecast",
        '"days": true',
        "city is missing",
        "days must be integer, not the boolean true",
        'hourly must be boolean, not the string "true"',
        "unknown argument colour",
        "near.title is missing",
        'near.height must be integer, not the string "4"',
        "call again",
    ):
        assert part in seen.text


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ({"city": ["Oslo", 4]}, "city.1 must be string"),
        ({"city": 4}, r"city must be string or \[string\]"),
        ({"city": ["Oslo"] * 2000}, "more than 2,000 values"),
        ({"city": None}, "city must be"),
        ({"days": 0}, "days: 0 is less than the minimum of 1"),
        ({"days": 1.5}, "days must be integer"),
        ({"unit": "feet"}, 'unit must be "celsius" or "kelvin"'),
        ({"start": "soon"}, "start: Input should be a valid date"),
    ],
)
def test_a_fault_names_its_argument(arguments, reason):
    with pytest.raises(CallError, match=reason):
        FORECAST.validate({"city": "Oslo"} | arguments)


scalars = st.none() | st.booleans() | st.integers() | st.floats(-9, 9) | st.text(max_size=4)
anything = scalars | st.sampled_from(["3", "true"]) | st.lists(scalars, max_size=2)


@given(anything, anything)
def test_exactly_the_right_types_get_through(days, hourly):
    is_whole = type(days) in (int, float) and days >= 1 and days == int(days)
    try:
        _, typed = FORECAST.validate({"city": "Oslo", "days": days, "hourly": hourly})
    except CallError as error:
        assert ("days" in str(error)) == (days is not None and not is_whole)
        assert ("hourly" in str(error)) == (type(hourly) not in (bool, type(None)))
    else:
        assert is_whole or days is None
        assert (type(typed["days"]), typed["days"]) == (int, days or 1)
        assert typed["hourly"] is hourly


@given(st.text() | st.text(" ,，。ａ\u3000!"))
def test_cleaning_twice_changes_nothing(city):
    once, _ = FORECAST.validate({"city": city})
    assert FORECAST.validate(once)[0] == once


async def test_a_lone_model_is_flattened_and_has_the_last_word():
    class Span(BaseModel):
        first: int = Field(alias="from")
        last: int

        @model_validator(mode="after")
        def ordered(self):
            if self.first > self.last:
                raise ValueError("from is after last")
            return self

    def length(span: Span):
        return span.last - span.first

    assert (await observe(Tool(length), **{"from": 2, "last": 5})).text == "3"
    assert "from is after last" in (await observe(Tool(length), **{"from": 9, "last": 5})).text


async def test_a_raw_schema_is_enforced_with_its_defaults():
    schema = {
        "properties": {"n": {"$ref": "#/$defs/n"}},
        "$defs": {"n": {"type": "integer", "default": 2}},
    }
    tool = Tool(lambda n: n * 2, name="double", schema=schema)
    assert (await observe(tool)).text == "4"
    assert (await observe(tool, n="2")).failed
    assert (await observe(tool, m=2)).failed


async def test_a_parameter_may_share_a_name_with_pydantic():
    def export(json: bool, copy: Literal["one", "two"] = "one"):
        return [json, copy]

    assert json.loads((await observe(Tool(export), json=True)).text) == [True, "one"]


async def test_the_model_can_neither_see_nor_set_the_context():
    def whoami(context):
        return context

    tool = Tool(whoami)
    assert tool.schema["properties"] == {}
    assert (await observe(tool, "visitor 1")).text == "visitor 1"
    assert "unknown argument context" in (await observe(tool, "visitor 1", context="2")).text


class Tree(BaseModel):
    branches: list["Tree"]


def climb(tree: Tree): ...


@pytest.mark.parametrize(
    "mistake",
    [
        lambda: Registry(FORECAST, Tool(forecast)),
        lambda: Registry(FORECAST, Tool(forecast, name="other", aliases=["查天气"])),
        lambda: Registry().disable("forecast"),
        lambda: Tool(forecast, name="查天气"),
        lambda: Tool(forecast, aliases="weather"),
        lambda: Tool(lambda city: city, name="untyped"),
        lambda: Tool(forecast, schema={"type": "objet"}),
        lambda: Tool(forecast, schema={"properties": {"context": {}}}),
        lambda: Tool(climb),
    ],
)
def test_the_programmers_mistakes_are_raised_at_once(mistake):
    with pytest.raises(UsageError):
        mistake()


def test_tools_are_disabled_enabled_and_unregistered_with_their_aliases():
    registry = Registry(FORECAST)
    registry.disable("查天气")
    assert (list(registry), registry.schemas(), registry.signatures()) == ([], [], {})
    with pytest.raises(CallError):
        registry.find("forecast")
    registry.enable("forecast")
    assert list(registry) == [registry.find("查天气")] == [FORECAST]
    registry.unregister("forecast")
    assert registry.signatures() == {}


def test_among_many_tools_an_unknown_name_gets_the_nearest_few():
    registry = Registry(*(Tool(forecast, name=f"tool_{n}") for n in range(60)), FORECAST)
    with pytest.raises(CallError, match=r"nearest are: forecast(, \w+){4}\)"):
        registry.find("get_forcast")


async def test_calls_run_together_and_off_the_event_loop():
    both_running = threading.Barrier(2, timeout=4)

    def meet(who: str):
        both_running.wait()
        return who

    calls = [Call("meet", {"who": who}) for who in "ab"]
    assert [o.text for o in await Executor(Registry(Tool(meet))).run(calls)] == ["a", "b"]


async def test_a_slow_tool_is_reported_to_the_model():
    async def stall():
        await asyncio.Event().wait()

    assert "no result within 0.01 s" in (await observe(Tool(stall, timeout=0.01))).text


async def test_a_broken_tool_is_logged_and_its_message_kept_from_the_model(caplog):
    def crash():
        raise OSError("private path")

    seen = await observe(Tool(crash))
    assert seen.failed and "OSError" in seen.text and "private path" not in seen.text
    assert "private path" in caplog.text


async def test_a_repeated_call_gets_the_first_result_but_a_failed_one_runs_again():
    runs = []

    def count(city: str):
        runs.append(city)
        if len(runs) == 1:
            raise CallError("not yet")
        return len(runs)

    executor = Executor(Registry(Tool(count, aliases=["tally"])))
    same = [Call("count", {"city": "Oslo"}), Call("tally", {"city": " Oslo,"})]
    assert all(seen.failed for seen in await executor.run(same))
    assert [seen.text for _ in range(2) for seen in await executor.run(same)] == ["2"] * 4
    assert [result.value for result in executor.results] == [2]


async def test_an_action_is_checked_then_waits_then_runs_once():
    def known(arguments, context):
        if arguments["city"] == "Atlantis":
            raise CallError("no such city")

    def subscribe(city: str, context):
        context.append(city)
        return len(context)

    cities = []
    executor = Executor(Registry(Tool(subscribe, idempotent=False, check=known)), cities)
    calls = [Call("subscribe", {"city": city}) for city in ("Atlantis", "Oslo", "Oslo", "Lima")]
    assert [seen.failed for seen in await executor.run(calls)] == [True, False, False, True]
    assert cities == []
    assert await asyncio.gather(executor.pending.confirm(), executor.pending.confirm()) == [1, 1]
    assert (await executor.pending.confirm(), cities) == (1, ["Oslo"])


async def test_an_unknown_argument_inside_an_object_is_not_dropped():
    told = await observe(FORECAST, city="Oslo", near={"title": "Fjord", "hieght": 3})
    assert told.failed and "unknown argument near.hieght" in told.text


def test_a_check_that_would_never_be_awaited_is_refused():
    async def check(arguments, context):
        raise CallError("no")

    with pytest.raises(UsageError, match="check"):
        Tool(forecast, check=check)


async def test_a_tools_own_timeout_is_not_blamed_on_the_limit():
    def fetch():
        raise TimeoutError

    assert "the tool broke (TimeoutError)" in (await observe(Tool(fetch))).text


async def test_a_tool_whose_work_was_cancelled_does_not_cancel_the_run():
    async def wait():
        work = asyncio.get_running_loop().create_future()
        work.cancel()
        await work

    assert (await observe(Tool(wait))).failed


async def test_sync_tools_do_not_queue_for_the_event_loops_threads():
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(1))
    everyone = threading.Barrier(MAX_CALLS, timeout=4)

    def meet(seat: int):
        everyone.wait()

    calls = [Call("meet", {"seat": seat}) for seat in range(MAX_CALLS)]
    assert not any(told.failed for told in await Executor(Registry(Tool(meet))).run(calls))


async def test_a_result_that_cannot_be_worded_is_no_success():
    executor = Executor(Registry(Tool(forecast, show=lambda value: value["missing"])))
    [told] = await executor.run([Call("forecast", {"city": "Oslo"})])
    assert (told.failed, executor.results) == (True, [])


def test_a_function_that_gives_no_schema_is_the_programmers_error():
    def wait(until: threading.Event): ...

    with pytest.raises(UsageError, match="wait"):
        Tool(wait)

import asyncio
import json
import re

import httpx
import pytest

from agent.errors import UsageError
from agent.llm import Client
from agent.loop import Agent
from agent.tools import Registry
from tests.scripted import ScriptedModel, calls, refuses, says, streams, tool_call

registry = Registry()
GOOD = calls("forecast", city="Oslo")
BAD = calls("forecast", city=4)
AS_TEXT = says('{"tool": "forecast", "arguments": {"city": "Oslo"}}')


@registry.tool(show=str.upper)
def forecast(city: str = "here"):
    """Tomorrow's weather."""
    return f"rain in {city}"


@registry.tool(idempotent=False)
def subscribe(context):
    context.append("subscribed")


async def run(model, protocol="auto", **options):
    return await Agent(model.client, registry, "Be brief.", protocol).run("Rain?", **options)


def native(*tool_calls, **fields):
    return says(None, tool_calls=list(tool_calls), **fields)


async def test_a_direct_reply_takes_one_turn():
    pieces = []
    done = await run(ScriptedModel(says("<think>hm</think>Hello.")), on_text=pieces.append)
    assert (done.outcome, done.text, len(done.trace), pieces) == (
        "replied",
        "Hello.",
        1,
        ["Hello."],
    )


@pytest.mark.parametrize(
    ("first", "protocol"), [(GOOD, "native"), (AS_TEXT, "json"), (says("forecast('Oslo')"), "dsl")]
)
async def test_a_call_is_followed_by_a_streamed_answer(first, protocol):
    usage = {"prompt_tokens": 30, "completion_tokens": 5}
    model, pieces = ScriptedModel(first, says("Take an umbrella.", usage=usage)), []
    done = await run(model, write_up=lambda results: "One line.", on_text=pieces.append)
    assert (done.outcome, done.text, "".join(pieces)) == ("replied", *["Take an umbrella."] * 2)
    assert len(pieces) > 1
    assert [result.value for result in done.results] == ["rain in Oslo"]
    assert model.requests[1]["messages"][-1]["content"].endswith("RAIN IN OSLO\n\nOne line.")
    assert [turn.sent for turn in done.trace] == [sent["messages"] for sent in model.requests]
    assert (done.trace[0].protocol, done.trace[1].prompt_tokens) == (protocol, 30)


async def test_a_bad_call_is_corrected():
    model = ScriptedModel(BAD, GOOD, says("Rain."))
    done = await run(model)
    [rejected] = done.trace[0].calls
    assert rejected.arguments == {"city": 4}
    assert rejected.error == model.requests[1]["messages"][-1]["content"]
    assert (done.text, done.trace[1].calls[0].error) == ("Rain.", None)


@pytest.mark.parametrize("protocol", ["native", "json", "dsl"])
async def test_both_endings_share_the_first_turn_and_the_sealed_one_stops_there(protocol):
    sealed, usual = ScriptedModel(GOOD | {"content": "Snow!"}), ScriptedModel(GOOD, says("Rain."))
    done = await run(sealed, protocol, ending="sealed")
    await run(usual, protocol)
    assert (done.outcome, done.text) == ("called", "")
    assert sealed.requests == usual.requests[:1]


async def test_sealed_prose_is_asked_again_under_a_json_schema():
    model, pieces = ScriptedModel(says("Snow!"), AS_TEXT), []
    done = await run(model, ending="sealed", on_text=pieces.append)
    assert (done.outcome, done.text, pieces) == ("called", "", [])
    assert "Tomorrow's weather." in model.requests[1]["messages"][0]["content"]
    assert ["response_format" in request for request in model.requests] == [False, True]
    assert "tools" not in model.requests[1]


@pytest.mark.parametrize("reply", [BAD, says("Snow!"), says(""), says('forecast(city="Os')])
async def test_the_turns_run_out(reply):
    done = await run(ScriptedModel(reply), ending="sealed")
    assert (done.outcome, done.text, done.results, len(done.trace)) == ("out_of_turns", "", [], 3)


async def test_an_action_ends_the_run_unconfirmed():
    log = []
    done = await run(ScriptedModel(calls("subscribe")), context=log)
    assert (done.outcome, log) == ("pending", [])
    await done.pending.confirm()
    assert log == ["subscribed"]


async def test_a_server_without_tools_gets_the_json_manual_from_then_on():
    model = ScriptedModel(refuses(400, "scripted does not support tools"), AS_TEXT)
    for _ in range(2):
        assert (await run(model, ending="sealed")).outcome == "called"
    assert ["tools" in request for request in model.requests] == [True, False, False]
    assert '{"tool": "NAME"' in model.requests[2]["messages"][0]["content"]


async def test_a_forced_protocol_does_not_fall_back():
    done = await run(ScriptedModel(refuses(400, "does not support tools"), AS_TEXT), "native")
    assert (done.outcome, done.error.kind) == ("failed", "no_tools")
    with pytest.raises(UsageError):
        await run(ScriptedModel(GOOD), "xml")


async def test_a_grammar_binds_the_call_and_not_the_write_up():
    model = ScriptedModel(says("forecast('Oslo')"), says("Rain."), takes_grammar=True)
    await run(model, grammars=["root ::= call"])
    assert [request.get("grammar") for request in model.requests] == ["root ::= call", None]
    assert "- forecast(city)" in model.requests[0]["messages"][0]["content"]


@pytest.mark.parametrize(
    "first",
    [
        native(tool_call("forecast", {"city": "Oslo"}), finish_reason="stop"),
        native(tool_call("forecast\n", json.dumps('{"city": "Oslo"}')), finish_reason=None),
        native(tool_call("functions.forecast<|channel|>commentary", '{}{"city": "Oslo"}')),
        says(None, function_call={"name": "forecast", "arguments": '{"city": "Oslo"}'}),
        refuses(
            400, "Tool call failed", code="tool_use_failed", failed_generation="forecast('Oslo')"
        ),
    ],
)
async def test_an_untidy_native_call_is_read(first):
    done = await run(ScriptedModel(first), ending="sealed")
    assert ([result.value for result in done.results], len(done.trace)) == (["rain in Oslo"], 1)


@pytest.mark.parametrize(
    "first",
    [
        native(tool_call("forecast", '{"city": "Os')),
        native(tool_call("forecast", "{}"), finish_reason="length"),
        native(tool_call("forecast", "{}"), usage={"completion_tokens": 4096}),
    ],
)
async def test_a_cut_off_call_is_not_run_and_is_replayed_as_valid_json(first):
    model = ScriptedModel(first, GOOD)
    done = await run(model, ending="sealed")
    *_, asked, told = model.requests[1]["messages"]
    assert asked["tool_calls"][0]["function"]["arguments"] == "{}"
    assert "cut off" in told["content"]
    assert first["tool_calls"][0]["function"]["arguments"] in told["content"]
    assert [result.value for result in done.results] == ["rain in Oslo"]


async def test_a_stream_that_breaks_after_a_name_is_no_call_without_arguments():
    model = ScriptedModel(streams({"tool_calls": [tool_call("forecast", "")]}), GOOD)
    done = await run(model, ending="sealed")
    assert [result.value for result in done.results] == ["rain in Oslo"]


@pytest.mark.parametrize(
    "first", [calls("forcast", city="Oslo"), says("<tool_call>for_cast('Oslo')")]
)
async def test_an_unknown_name_goes_back_with_the_nearest(first):
    done = await run(ScriptedModel(first, GOOD), ending="sealed")
    assert "the nearest are: forecast" in done.trace[0].calls[0].error


async def test_a_template_without_a_system_role_still_gets_the_instructions():
    model = ScriptedModel(refuses(400, "System role not supported"), says("Hello."))
    assert (await run(model)).text == "Hello."
    assert model.requests[1]["messages"] == [{"role": "user", "content": "Be brief.\n\nRain?"}]


async def test_every_call_is_answered_under_an_id_of_its_own():
    first = native(*(tool_call("forecast", "", id=given) for given in ("a", "a", "")))
    model = ScriptedModel(first, native(tool_call("forecast", "", id="a")), says("Rain."))
    await run(model)
    messages = model.requests[2]["messages"]
    ids = [call["id"] for message in messages for call in message.get("tool_calls", [])]
    assert ids == [message["tool_call_id"] for message in messages if message["role"] == "tool"]
    assert (ids[0], len(set(ids))) == ("a", 4)
    assert all(re.fullmatch("[a-z0-9]{9}", made) for made in ids[1:])


async def test_calls_that_a_stream_ran_together_are_parted():
    pieces = [tool_call("forecast", json.dumps({"city": city}), index=0) for city in "AB"]
    model = ScriptedModel(streams(*({"tool_calls": [piece]} for piece in pieces)), says("Rain."))
    done = await run(model)
    assert [result.value for result in done.results] == ["rain in A", "rain in B"]
    assert [m["role"] for m in model.requests[1]["messages"][-3:]] == ["assistant", "tool", "tool"]


async def test_reasoning_and_signatures_go_back_as_they_came():
    signature = {"google": {"thought_signature": "abc"}}
    echo = {"reasoning": "hm", "reasoning_details": [{"data": "xyz"}]}
    model = ScriptedModel(
        native(tool_call("forecast", "{}", extra_content=signature), **echo), says(".")
    )
    await run(model)
    asked = model.requests[1]["messages"][-2]
    assert echo.items() <= asked.items() and "reasoning_content" not in asked
    assert asked["tool_calls"][0]["extra_content"] == signature


async def test_tokens_spent_on_reasoning_alone_are_a_clear_failure():
    done = await run(ScriptedModel(says("", finish_reason="length")))
    assert (done.error.kind, len(done.trace)) == ("length", 1)


async def test_the_turns_of_one_answer_share_five_failures(monkeypatch):
    monkeypatch.setattr("agent.llm.client.FIRST_PAUSE", 0)
    model = ScriptedModel(refuses(500), refuses(500), refuses(500), BAD, refuses(500))
    done = await run(model)
    assert (done.outcome, len(done.trace), len(model.requests)) == ("failed", 1, 6)


def stalled():
    asked, closed = asyncio.Event(), asyncio.Event()

    class KeepAlives(httpx.AsyncByteStream):
        async def __aiter__(self):
            while True:
                asked.set()
                yield b": keep-alive\n\n"
                await asyncio.sleep(0.001)

        async def aclose(self):
            closed.set()

    transport = httpx.MockTransport(lambda _: httpx.Response(200, stream=KeepAlives()))
    return Client("http://scripted.test", "scripted", transport=transport), asked, closed


async def test_keep_alives_do_not_move_the_deadline():
    done = await Agent(stalled()[0], registry, timeout=0.05).run("Rain?")
    assert (done.outcome, done.error.kind) == ("failed", "timeout")


async def test_cancelling_closes_the_request():
    client, asked, closed = stalled()
    task = asyncio.create_task(Agent(client, registry).run("Rain?"))
    await asked.wait()
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task
    assert closed.is_set()


def ignoring_tools(counts_tokens):
    """A server that takes `tools` and shows the model only the messages."""

    def reply(request):
        prompt = json.dumps(request["messages"])
        usage = {"prompt_tokens": len(prompt) // 4} if counts_tokens else None
        if "RAIN IN OSLO" in prompt:
            return says("Rain.", usage=usage)
        return (AS_TEXT if "Tomorrow's weather" in prompt else says("Snow!")) | {"usage": usage}

    return ScriptedModel(reply)


@pytest.mark.parametrize("counts_tokens", [True, False])
async def test_a_server_that_ignores_tools_costs_one_extra_turn_once(counts_tokens):
    model = ignoring_tools(counts_tokens)
    runs = [await run(model, ending="sealed") for _ in range(2)]
    assert [(done.outcome, len(done.trace)) for done in runs] == [("called", 2), ("called", 1)]
    assert (await run(model)).text == "Rain."


async def test_an_answer_written_without_sight_of_the_tools_is_not_shown():
    pieces = []
    done = await run(ignoring_tools(counts_tokens=True), on_text=pieces.append)
    assert (done.text, "".join(pieces), len(done.results)) == ("Rain.", "Rain.", 1)


@pytest.mark.parametrize(
    "replies",
    [
        [says("Hello.", usage={"prompt_tokens": 200}), AS_TEXT, GOOD],
        [GOOD, says("Hello.", usage={"prompt_tokens": 1}), AS_TEXT],
    ],
    ids=["counted", "called before"],
)
async def test_a_model_that_sees_the_tools_keeps_native_calls(replies):
    model = ScriptedModel(*replies)
    for _ in range(3):
        assert (await run(model, ending="sealed")).outcome == "called"
    assert "tools" in model.requests[-1]


async def test_a_model_that_sees_the_tools_and_never_calls_is_soon_asked_under_a_schema_at_once():
    def reply(request):
        usage = {"prompt_tokens": 500}
        return AS_TEXT if "response_format" in request else says("Snow!", usage=usage)

    agent = Agent(ScriptedModel(reply).client, registry, must_call=True)
    runs = [await agent.run("Rain?", ending="sealed") for _ in range(3)]
    assert [(done.outcome, len(done.trace)) for done in runs] == [("called", 2)] * 2 + [
        ("called", 1)
    ]


async def test_a_server_that_takes_no_json_schema_is_asked_without_one():
    model = ScriptedModel(says("Snow!"), refuses(400, "response_format is unavailable"), AS_TEXT)
    assert (await run(model, ending="sealed")).outcome == "called"
    assert "response_format" not in model.requests[2]


async def test_a_system_message_may_come_in_parts():
    model, parts = ScriptedModel(says("Hello.")), [{"type": "text", "text": "Be kind."}]
    messages = [{"role": "system", "content": parts}, {"role": "user", "content": "Hi"}]
    await Agent(model.client, registry, "Be brief.").run(messages)
    assert model.requests[0]["messages"][0]["content"] == "Be kind.\n\nBe brief."

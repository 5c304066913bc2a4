import asyncio
import json
import logging
import ssl
import time
from email.utils import formatdate

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.errors import ModelError
from agent.llm import Client, Completion
from agent.llm.wire import MAX_RESPONSE_BYTES
from tests.scripted import ScriptedModel, events, refuses, says, streams, tool_call

HELLO = [{"role": "user", "content": "Hello"}]
TOOLS = [{"type": "function", "function": {"name": "forecast"}}]
KEY = "sk-unit/0123456789"


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    asked = []

    async def note(seconds):
        asked.append(seconds)

    monkeypatch.setattr(asyncio, "sleep", note)
    return asked


async def failure(model, messages=HELLO, **options):
    with pytest.raises(ModelError) as caught:
        await model.client.complete(messages, **options)
    return caught.value


async def test_a_request_holds_only_what_every_server_takes():
    model = ScriptedModel(says("Hi"), model="", api_key=f" {KEY}\n", max_tokens=100)
    await model.client.complete(HELLO, grammar="root ::= x", max_tokens=900)
    assert model.requests == [{"model": "scripted", "messages": HELLO, "max_tokens": 100}]
    assert model.headers[0]["Authorization"] == f"Bearer {KEY}"


@pytest.mark.parametrize(("base", "path"), [("", ""), ("/api/v4/", "/api/v4"), ("/v1?v=2", "/v1")])
async def test_the_base_url_gains_only_the_endpoint(base, path):
    def echo_path(request):
        return httpx.Response(200, json={"choices": [{"message": says(request.url.path)}]})

    client = Client(f"http://scripted.test{base}", "m", transport=httpx.MockTransport(echo_path))
    assert (await client.complete(HELLO)).content == f"{path}/chat/completions"


@pytest.mark.parametrize(
    "options", [{"base_url": "scripted.test:80"}, {"base_url": "http://"}, {"api_key": f"{KEY}é"}]
)
def test_unusable_settings_are_named_without_the_key(options):
    with pytest.raises(ModelError) as caught:
        ScriptedModel(**options)
    assert caught.value.kind == "settings" and KEY not in str(caught.value)


def test_loopback_ignores_a_proxy_and_serves_any_event_loop(monkeypatch):
    with (
        ScriptedModel(says("direct")).served() as url,
        ScriptedModel(says("proxy")).served() as proxy,
    ):
        monkeypatch.setenv("http_proxy", proxy.removesuffix("/v1"))
        monkeypatch.setenv("no_proxy", "")
        client = Client(url, "scripted")
        assert [asyncio.run(client.complete(HELLO)).content for _ in range(2)] == ["direct"] * 2


async def test_an_unusable_proxy_is_a_plain_error(monkeypatch):
    monkeypatch.setenv("all_proxy", "nonsense://proxy.test")
    monkeypatch.setenv("no_proxy", "")
    with pytest.raises(ModelError, match="ALL_PROXY"):
        await Client("http://scripted.test", "scripted").complete(HELLO)


def piece(arguments, name="", **fields):
    return {"tool_calls": [{"function": {"name": name, "arguments": arguments}, **fields}]}


@pytest.mark.parametrize(
    "deltas",
    [
        [
            piece("1", "a", index=0),
            piece("3", "b", index=1),
            piece("2", index=0),
            piece("4", index=1),
        ],
        [piece("12", "a", id="x"), piece("34", "b", id="y")],
        [piece("12", "a", id="x", index=0), piece("3", "b", id="y", index=0), piece("4", index=0)],
        [
            piece("1", "a", id="x"),
            piece("2", id=""),
            piece("3", "b", id="y"),
            piece("4", "b", id="y"),
        ],
        [piece("12", "a", index=0), piece("3", "b", index=1), piece("4")],
    ],
    ids=["interleaved", "no index", "one index", "empty and repeated fields", "index at first"],
)
async def test_streamed_calls_are_joined(deltas):
    done = await ScriptedModel(streams(*deltas)).client.complete(HELLO)
    assert [(call.name, call.arguments) for call in done.tool_calls] == [("a", "12"), ("b", "34")]
    assert Completion.model_validate_json(done.model_dump_json()) == done


@given(st.integers(1, 40), st.sampled_from([b"\n", b"\r\n"]))
def test_a_stream_may_be_cut_anywhere_by_the_network(size, newline):
    wire = b": waiting\n\n" + streams({"content": "雨\u2028"}, {"content": "rain"}).content
    wire = wire.replace(b"\n", newline)

    async def chunks():
        for at in range(0, len(wire), size):
            yield wire[at : at + size]

    model, pieces = ScriptedModel(httpx.Response(200, content=chunks())), []
    asyncio.run(model.client.complete(HELLO, on_text=pieces.append))
    assert pieces == ["雨\u2028", "rain"]


FIELDS = ["choices", "message", "delta", "content", "tool_calls", "function", "arguments", "index"]
shapes = st.recursive(
    st.none() | st.integers() | st.text(max_size=3),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(
            st.sampled_from([*FIELDS, "error", "usage", "code", "id"]), inner, max_size=3
        )
    ),
)


@given(shapes, st.sampled_from([200, 400]), st.booleans())
def test_any_json_gives_a_completion_or_a_model_error(shape, status, as_message):
    body = {"choices": [{"message": shape}]} if as_message else shape
    model = ScriptedModel(httpx.Response(status, json=body))
    try:
        assert isinstance(asyncio.run(model.client.complete(HELLO)), Completion)
    except ModelError as error:
        assert error.kind in ("garbled", "server", "refused")


@pytest.mark.parametrize(
    ("reply", "kind", "requests"),
    [
        (refuses(401), "key", 1),
        (httpx.Response(400, json=[{"error": {"message": "API key not valid."}}]), "key", 1),
        (refuses(429, code="insufficient_quota"), "credit", 1),
        (refuses(429, code="1113"), "credit", 1),
        (refuses(429, "Quota exceeded: requested 1113 tokens a minute"), "busy", 5),
        (refuses(429, headers={"Retry-After": "3600"}), "busy", 1),
        (refuses(404, "no such model"), "not_found", 1),
        (httpx.Response(307, headers={"Location": "http://scripted.test/else"}), "not_found", 1),
        (refuses(400, "tool_choice is not supported with these tools"), "refused", 1),
        (refuses(400, "Messages and tools exceed the context length"), "refused", 1),
        (refuses(400, "scripted does not support tools"), "no_tools", 1),
        (refuses(404, "No endpoints found that support tool use"), "no_tools", 1),
        (refuses(400, '"auto" tool choice requires --enable-auto-tool-choice'), "no_tools", 1),
        (refuses(500, "Unsupported param: tools"), "no_tools", 1),
        (
            httpx.Response(200, json={"code": 422, "message": "UNSUPPORTED_OPENAI_PARAMS"}),
            "no_tools",
            1,
        ),
        (httpx.Response(502, text="<html>Bad gateway"), "server", 5),
        (httpx.Response(200, json={"error": "Unexpected endpoint"}), "server", 5),
        (httpx.Response(200, json={"choices": [{"error": {"code": 402}}]}), "credit", 1),
        (httpx.Response(200, json={"choices": []}), "garbled", 1),
        (httpx.Response(200, text="<html>Sign in"), "garbled", 1),
        (httpx.Response(200, text="[" * 100_000), "garbled", 1),
        (lambda _: httpx.Response(200, content=b" " * (MAX_RESPONSE_BYTES + 1)), "too_large", 1),
        (httpx.ReadError("reset"), "unreachable", 5),
    ],
)
async def test_a_failure_is_named_and_retried_only_if_that_can_help(reply, kind, requests):
    model = ScriptedModel(reply)
    assert ((await failure(model, tools=TOOLS)).kind, len(model.requests)) == (kind, requests)


async def test_the_servers_words_are_kept_apart_from_ours():
    error = await failure(ScriptedModel(refuses(400, "Buy our album")))
    assert error.detail == "Buy our album" and "album" not in str(error)


async def test_a_fault_in_the_history_is_not_taken_for_missing_tools():
    history = [*HELLO, {"role": "tool", "content": "rain"}]
    model = ScriptedModel(refuses(400, "Function calls need a signature for tools to work"))
    assert (await failure(model, history, tools=TOOLS)).kind == "refused"


@pytest.mark.parametrize(
    "refusal",
    [
        lambda _: refuses(429, headers={"Retry-After": "30"}),
        lambda _: refuses(503, headers={"Retry-After": formatdate(time.time() + 30, usegmt=True)}),
        lambda _: refuses(429, headers={"retry-after-ms": "30000"}),
        lambda _: refuses(429, details=[{"retryDelay": "30s"}]),
    ],
)
async def test_the_wait_that_a_server_asks_for_is_honoured(refusal, waits):
    assert (await ScriptedModel(refusal, says("Hi")).client.complete(HELLO)).content == "Hi"
    assert waits == [pytest.approx(30, abs=5)]


async def test_text_that_was_shown_is_not_streamed_twice():
    broken = events(
        {"choices": [{"delta": {"content": "Ra"}}]}, {"choices": [], "error": {"code": 502}}
    )
    pieces = []
    assert (await failure(ScriptedModel(broken), on_text=pieces.append)).kind == "server"
    assert pieces == ["Ra"]


@pytest.mark.parametrize(
    ("reason", "is_fixed"),
    [
        ("Use 'max_completion_tokens', not 'max_tokens'", lambda r: "max_completion_tokens" in r),
        ("max_tokens must be at most 1024", lambda r: "max_tokens" not in r),
        ("invalid temperature: only 1 is allowed", lambda r: "temperature" not in r),
        ("Unknown field stream_options", lambda r: "stream_options" not in r),
        ("enable_thinking must be set to false", lambda r: r.get("enable_thinking") is False),
        ("reasoning_content is missing", lambda r: r["messages"][1].get("reasoning_content") == ""),
        ("reasoning_content is unsupported", lambda r: "reasoning_content" not in r["messages"][2]),
    ],
)
async def test_a_refused_parameter_is_fixed_once_and_remembered(reason, is_fixed):
    model = ScriptedModel(
        lambda r: says("Hi") if is_fixed(r) else refuses(400, reason), temperature=0
    )
    history = [*HELLO, says("One"), says("Two", reasoning_content="hm")]
    for _ in range(2):
        assert (await model.client.complete(history, on_text=[].append)).content == "Hi"
    assert len(model.requests) == 3


async def test_an_echoed_key_is_masked_everywhere(caplog):
    caplog.set_level(logging.DEBUG)
    escaped = "".join(f"\\u{ord(letter):04X}" for letter in KEY)
    call = tool_call(KEY, f'["{escaped}"]', id=KEY, extra_content={KEY: [KEY]})
    reply = says(KEY, reasoning_content=KEY, tool_calls=[call])
    model = ScriptedModel(reply, refuses(401, "x" * 490 + KEY), api_key=KEY)
    done, error = await model.client.complete(HELLO), await failure(model)
    decoded = json.loads(done.tool_calls[0].arguments)
    shown = [done, decoded, error, error.detail, error.__context__, vars(model.client), caplog.text]
    assert KEY[:8] not in repr(shown)


@given(st.integers(1, 30), st.text("sk- ", max_size=6), st.text("sk- ", max_size=6))
def test_the_key_is_masked_however_a_stream_splits_it(size, before, after):
    text = before + KEY + after
    reply = streams(*({"content": text[at : at + size]} for at in range(0, len(text), size)))
    pieces = []
    asyncio.run(ScriptedModel(reply, api_key=KEY).client.complete(HELLO, on_text=pieces.append))
    assert "".join(pieces) == f"{before}[key hidden]{after}"


async def test_a_placeholder_key_does_not_mangle_answers():
    done = await ScriptedModel(says("none left"), api_key="none").client.complete(HELLO)
    assert done.content == "none left"


@pytest.mark.parametrize("base_url", ["http://scripted.test/v1", "http://localhost/v1"])
@pytest.mark.parametrize(
    "fault",
    [
        httpx.ConnectError(""),
        httpx.ConnectTimeout(""),
        httpx.RemoteProtocolError(""),
        ssl.SSLError(),
    ],
    ids=repr,
)
async def test_one_lost_connection_is_retried(base_url, fault):
    model = ScriptedModel(fault, says("Hi"), base_url=base_url)
    assert (await model.client.complete(HELLO)).content == "Hi"


async def test_a_local_server_that_is_not_running_is_reported_soon():
    model = ScriptedModel(httpx.ConnectError("refused"), base_url="http://localhost/v1")
    assert ((await failure(model)).kind, len(model.requests)) == ("unreachable", 2)


async def test_a_fix_that_did_not_help_is_forgotten():
    quoting = refuses(400, "Flagged input: {'max_tokens': 100, 'temperature': 0}")
    model = ScriptedModel(quoting, quoting, quoting, says("Hi"), temperature=0, max_tokens=100)
    assert (await failure(model)).kind == "refused"
    await model.client.complete(HELLO)
    assert model.requests[-1] == model.requests[0]


async def test_a_stream_that_ends_with_no_finish_is_a_failure():
    chunk = json.dumps({"choices": [{"delta": {"content": "1. Glass"}}]})
    model = ScriptedModel(httpx.Response(200, text=f"data: {chunk}\n\n"))

    with pytest.raises(ModelError, match="broke off"):
        await model.client.complete([{"role": "user", "content": "?"}], on_text=len)


@pytest.mark.parametrize(
    "refusal",
    [
        refuses(429, "Allocated quota exceeded", code="insufficient_quota"),
        refuses(400, "Function tools need reasoning_effort to be 'none'."),
    ],
)
async def test_a_refusal_that_only_looks_final_keeps_the_tools(refusal):
    model = ScriptedModel(refusal, says("Hello."))

    done = await model.client.complete([{"role": "user", "content": "?"}], tools=[{}])

    assert (done.content, "tools" in model.requests[1]) == ("Hello.", True)

"""The agent beside LangChain and pydantic-ai: CPU time for one request, and time to answer.

    pip install -e ".[peers]"
    python -m benchmarks.frameworks

All get the same tool and the same scripted server, which runs in a process of its own so that its
work is not counted. The tool returns fixed rows, so the search is not counted either. A row with
one model call ends at the tool's result; a row with two has the model write it up.
"""

import argparse
import asyncio
import json
import multiprocessing
import time
from collections.abc import Awaitable, Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from multiprocessing.queues import Queue
from statistics import median
from typing import Any

import httpx

from agent.conversation import Ending
from agent.llm import Client
from agent.loop import Agent
from agent.tools import Registry, Tool

Ask = Callable[[], Awaitable[object]]

# An assumed pace, not a measured one: change it to that of your provider.
FIRST_TOKEN_SECONDS = 0.4
TOKENS_A_SECOND = 60
CHARACTERS_A_TOKEN = 4

INSTRUCTIONS = "Recommend music from the catalog."
REQUEST = "Electronic rock, 120 to 150 BPM, 3000 yuan a year"
ARGUMENTS = {"style": "Electronic Rock", "bpm_min": 120, "bpm_max": 150, "budget": 3000}
TITLES = ["Copper Relay", "Night Freight", "Static Bloom", "Overpass", "Glass Engine"]
ROWS = [
    {"title": title, "artist": "The Test Tones", "bpm": 124 + 5 * n, "price": 400 + 50 * n}
    for n, title in enumerate(TITLES)
]
WRITE_UP = "\n".join(
    [
        "Here are five electronic rock tracks within your limits:",
        *("- {title} by {artist}: {bpm} BPM, {price} yuan a year".format(**row) for row in ROWS),
        "Together they cost 2,500 yuan a year.",
    ]
)


async def search_catalog(
    style: str | None = None,
    bpm_min: int | None = None,
    bpm_max: int | None = None,
    budget: float | None = None,
) -> str:
    """Find tracks in the catalog."""
    return json.dumps(ROWS)


class ScriptedServer(BaseHTTPRequestHandler):
    """Calls the tool, then writes its result up. Under /paced it takes a hosted model's time."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    wbufsize = -1

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        function = {"name": request["tools"][0]["function"]["name"]}
        function["arguments"] = json.dumps(ARGUMENTS)
        call = {"id": "call_1", "type": "function", "function": function}
        message: dict[str, Any] = {"role": "assistant", "content": None, "tool_calls": [call]}
        written, finish_reason = json.dumps(function), "tool_calls"
        if TITLES[0] in str(request["messages"][-1]["content"]):
            message = {"role": "assistant", "content": WRITE_UP}
            written, finish_reason = WRITE_UP, "stop"
        if self.path.startswith("/paced"):
            time.sleep(FIRST_TOKEN_SECONDS + len(written) / CHARACTERS_A_TOKEN / TOKENS_A_SECOND)
        choice = {"index": 0, "message": message, "finish_reason": finish_reason}
        head = {"id": "1", "object": "chat.completion", "created": 1, "model": "scripted"}
        body = json.dumps(head | {"choices": [choice]}).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        pass


def serve(ports: "Queue[int]") -> None:
    server = ThreadingHTTPServer(("127.0.0.1", 0), ScriptedServer)
    ports.put(server.server_port)
    server.serve_forever()


def bare_httpx(url: str, direct: bool) -> Ask:
    """The floor: the same requests, with no validation and no trace."""
    http = httpx.AsyncClient(base_url=url)
    tools = Registry(Tool(search_catalog)).schemas()

    async def turn(messages: list[Any]) -> Any:
        body = {"model": "scripted", "messages": messages, "tools": tools}
        return (await http.post("chat/completions", json=body)).json()["choices"][0]["message"]

    async def ask() -> object:
        asked = [{"role": "system", "content": INSTRUCTIONS}, {"role": "user", "content": REQUEST}]
        message = await turn(asked)
        [call] = message["tool_calls"]
        rows = await search_catalog(**json.loads(call["function"]["arguments"]))
        result = {"role": "tool", "tool_call_id": call["id"], "content": rows}
        return rows if direct else (await turn([*asked, message, result]))["content"]

    return ask


def truetrack(url: str, direct: bool) -> Ask:
    agent = Agent(Client(url, "scripted"), Registry(Tool(search_catalog)), INSTRUCTIONS)
    ending: Ending = "sealed" if direct else "tools"

    async def ask() -> object:
        run = await agent.run(REQUEST, ending=ending)
        return run.results[0].value if direct else run.text

    return ask


def langchain(url: str, direct: bool) -> Ask:
    from langchain.agents import create_agent
    from langchain.tools import tool
    from langchain_openai import ChatOpenAI

    model = ChatOpenAI(base_url=url, model="scripted", api_key="unused")
    search = tool(search_catalog, return_direct=direct)
    agent = create_agent(model, [search], system_prompt=INSTRUCTIONS)

    async def ask() -> object:
        state = await agent.ainvoke({"messages": [{"role": "user", "content": REQUEST}]})
        return state["messages"][-1].content

    return ask


def pydantic_ai(url: str, direct: bool) -> Ask:
    from pydantic_ai import Agent as PydanticAgent
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai import OpenAIProvider

    model = OpenAIChatModel("scripted", provider=OpenAIProvider(base_url=url, api_key="unused"))
    ending = {"output_type": search_catalog} if direct else {"tools": [search_catalog]}
    agent = PydanticAgent(model, instructions=INSTRUCTIONS, **ending)

    async def ask() -> object:
        return (await agent.run(REQUEST)).output

    return ask


async def seconds_each(ask: Ask, expected: str, clock: Callable[[], float], times: int) -> float:
    start = clock()
    for _ in range(times):
        if (answer := await ask()) != expected:
            raise SystemExit(f"Wrong answer: {answer!r}")
    return (clock() - start) / times


async def compare(url: str, rounds: int) -> None:
    rows = [
        (build, direct, json.dumps(ROWS) if direct else WRITE_UP)
        for direct in (False, True)
        for build in (bare_httpx, truetrack, langchain, pydantic_ai)
    ]
    asks = [build(f"{url}/instant", direct) for build, direct, _ in rows]
    cpu: list[list[float]] = [[] for _ in rows]
    # Taking turns spreads the machine's noise evenly. The first round only warms up.
    for _ in range(1 + rounds):
        for (*_, expected), ask, samples in zip(rows, asks, cpu, strict=True):
            samples.append(await seconds_each(ask, expected, time.process_time, 20))
    print("| Agent | Model calls | CPU for a request | Time to answer, paced |\n|---|---|---|---|")
    for (build, direct, expected), samples in zip(rows, cpu, strict=True):
        paced = build(f"{url}/paced", direct)
        waits = [await seconds_each(paced, expected, time.perf_counter, 1) for _ in range(3)]
        cells = f"{median(samples[1:]) * 1000:.2f} ms | {median(waits):.2f} s"
        print(f"| {build.__name__} | {1 if direct else 2} | {cells} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=10, help="of 20 requests for each row")
    rounds = parser.parse_args().rounds
    ports: Queue[int] = multiprocessing.Queue()
    multiprocessing.Process(target=serve, args=(ports,), daemon=True).start()
    asyncio.run(compare(f"http://127.0.0.1:{ports.get()}", rounds))


if __name__ == "__main__":
    main()

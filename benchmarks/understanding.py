"""How many labelled requests the embedded path gets right, and how fast, beside the usual way.

    python -m benchmarks.understanding REQUESTS.jsonl [--catalog FILE] [--every 4] [--only ARM ...]

docs/requests.md gives the format of the requests. The arms take turns on each request:

    rules     the reader alone, with no model
    sealed    the sealed answer as shipped
    unaided   the same with the reader off
    schema    the baseline: one few-shot call under a JSON Schema, then the same search

The baseline can only search, so it is asked the first-turn searches alone, and compared on those.
"""

import argparse
import asyncio
import json
import time
from collections import defaultdict
from contextlib import ExitStack, closing
from pathlib import Path
from statistics import median
from typing import Any

from pydantic import ValidationError

from agent.llm import ChatModel, Client, Message
from agent.llm.embedded import EmbeddedServer, fetch_model
from agent.music.answer import Answer
from agent.music.prompting import PROMPTS
from agent.music.recommend import first_reading, recommend
from agent.music.tools import registry
from agent.music.visit import Visit
from agent.parsing import read_text
from catalog_data import Catalog, Filters, open_catalog

Case = dict[str, Any]
ARMS = ("rules", "sealed", "unaided", "schema")
SECONDS = 300


class Baseline:
    """It has the examples of the `unaided` arm, as JSON, and the catalog's names as enums."""

    def __init__(self, server: EmbeddedServer, catalog: Catalog) -> None:
        schema = json.loads(json.dumps(registry["search_catalog"].schema))
        menus = {"style": catalog.styles, "exclude_styles": catalog.styles, "moods": catalog.moods}
        for field, names in menus.items():
            one = {"enum": list(names) or [""]}
            schema["properties"][field] = {"anyOf": [one, {"type": "array", "items": one}]}
        body = {"response_format": {"type": "json_object", "schema": schema}, "id_slot": 1}
        self.client = Client(
            server.base_url, server.name, api_key=server.api_key, temperature=0, extra_body=body
        )
        self.catalog = catalog
        system = (
            "Turn each music request into JSON arguments for a search. Write only what it states. "
            "budget is a year for the whole list, max_price is for one track, count is how many "
            f"tracks. Styles: {', '.join(catalog.styles)}. Moods: {', '.join(catalog.moods)}."
        )
        self.prefix: list[Message] = [{"role": "system", "content": system}]
        for request, written in PROMPTS["unaided"]["examples"]:
            [call], _ = read_text(written, registry.signatures())
            if call.name == "search_catalog":
                self.prefix.append({"role": "user", "content": request})
                self.prefix.append({"role": "assistant", "content": json.dumps(call.arguments)})

    async def answer(self, text: str) -> Answer:
        start = time.monotonic()
        messages = [*self.prefix, {"role": "user", "content": text}]
        written = await self.client.complete(messages, max_tokens=200, deadline=start + SECONDS)
        try:
            answer = Visit(self.catalog).search(Filters.model_validate_json(written.content))
        except ValidationError:
            answer = Answer(status="error", text="")
        return answer.replace(seconds=time.monotonic() - start)


def agrees(got: Any, wanted: Any) -> bool:
    match wanted:
        case {"any_of": options}:
            return any(agrees(got, option) for option in options)
        case {"between": [low, high]}:
            return got is not None and bool(low <= got <= high)
        case list():
            return set(got or []) == set(wanted)
    return bool(got == wanted)


def is_right(answer: Answer, expected: Case) -> bool:
    if expected["action"] == "no_tracks":
        return answer.status != "error" and not answer.tracks
    if expected["action"] != "search":
        return answer.status in (expected["action"], "clarify")
    got = answer.filters.stated() | {"clean": answer.filters.clean or None}
    judged = Filters.model_fields.keys() - {"about", *expected.get("free", [])}
    same = all(agrees(got.get(name), expected["filters"].get(name)) for name in judged)
    return same and answer.status in ("tracks", "empty")


async def converse(case: Case, catalog: Catalog, model: ChatModel | None, aided: bool) -> Answer:
    visit = Visit(catalog)
    for text in *case.get("history", []), case["text"]:
        if model:
            answer = await recommend(text, visit, model, aided=aided, timeout=SECONDS)
        else:
            answer = await first_reading(text, visit)
    return answer


async def measure(cases: list[Case], catalog: Catalog, arms: list[str]) -> None:
    results: dict[str, dict[int, tuple[bool, float]]] = defaultdict(dict)
    own = 0
    with ExitStack() as stack:
        if arms != ["rules"]:
            server = stack.enter_context(EmbeddedServer(fetch_model()))
            clients, baseline = [server.client(0), server.client(1)], Baseline(server, catalog)

        async def ask(arm: str, case: Case) -> Answer | None:
            if arm == "schema":
                is_plain = case["expect"]["action"] == "search" and not case.get("history")
                return await baseline.answer(case["text"]) if is_plain else None
            model = None if arm == "rules" else clients[arm == "unaided"]
            return await converse(case, catalog, model, aided=arm != "unaided")

        # The server keeps two prompts warm, so `unaided` has a pass of its own.
        warming = {"text": "pop", "expect": {"action": "search", "filters": {}}}
        for turn in [a for a in arms if a != "unaided"], [a for a in arms if a == "unaided"]:
            for at, case in enumerate([warming, *cases]):
                for arm in turn:
                    if (answer := await ask(arm, case)) and at:
                        results[arm][at] = is_right(answer, case["expect"]), answer.seconds
                        own += arm == "sealed" and results[arm][at][0] and not answer.corrections

    for arm, outcomes in results.items():
        right, seconds = zip(*outcomes.values(), strict=True)
        print(f"{arm:7} {sum(right)}/{len(right)} right, median {median(seconds):.3f} s")
    if "sealed" in arms:
        print(f"Of sealed, {own} were right as the model wrote them, with no correction")
    if pairs := [(results["sealed"].get(at), other) for at, other in results["schema"].items()]:
        paired = [(ours, other) for ours, other in pairs if ours]
        ratio = median([other[1] / ours[1] for ours, other in paired] or [0])
        right_here = sum(ours[0] for ours, _ in paired)
        print(f"On the baseline's requests, sealed: {right_here} right, {ratio:.1f}x as fast")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("requests", type=Path)
    parser.add_argument("--catalog", type=Path, help="default: the bundled one")
    parser.add_argument("--every", type=int, default=1, help="take every nth request")
    parser.add_argument("--only", nargs="+", choices=ARMS, default=list(ARMS))
    options = parser.parse_args()
    lines = options.requests.read_text("utf-8").split("\n")
    cases = [json.loads(line) for line in lines if line.strip()][:: options.every]
    with closing(open_catalog(options.catalog)) as catalog:
        asyncio.run(measure(cases, catalog, options.only))


if __name__ == "__main__":
    main()

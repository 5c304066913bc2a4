"""A full room: many visitors at once on a scripted model. Counts errors and crossings.

    python -m benchmarks.room [--visitors 50] [--seconds 300]

Each visitor makes the calls that the page's script makes: opens the page, asks, shortlists a track,
and after a few requests leaves and comes back. Every request has a budget of its own that both
sides repeat, so an answer meant for somebody else is seen. Half the requests describe a scene;
some meet a cut that takes their reply, and some a reload while they are being answered.
"""

import argparse
import asyncio
import itertools
import random
import re
import time
import uuid
from collections import Counter
from contextlib import suppress
from io import StringIO
from statistics import median
from typing import Any

import httpx
import psutil

from benchmarks.served import request_for, scripted_model, served_app

MODEL_SECONDS = 0.5
PAUSE_SECONDS = 1, 5
REQUESTS_A_VISIT = 5
SAMPLES = 10
DESCRIBED, CUT, RELOADED = 0.5, 0.1, 0.1  # Shares of the requests.
CUT_SECONDS = 2
SCENES = "a rainy night in a cafe", "a detective film", "a cooking show", "a rooftop party"


class Room:
    def __init__(self, client: httpx.AsyncClient, end: float) -> None:
        self.client, self.end = client, end
        self.budgets = itertools.count(10_000)
        self.errors: Counter[str] = Counter()
        self.mix: Counter[str] = Counter()
        self.crossings = 0
        self.waits: list[float] = []

    async def visitor(self, seed: int) -> None:
        chance = random.Random(seed)
        while time.monotonic() < self.end:
            try:
                await self._visit(chance)
            except (httpx.HTTPError, LookupError) as error:
                self.errors[repr(error)] += 1

    async def _visit(self, chance: random.Random) -> None:
        token = (await self._send({"do": "open"}))["token"]
        mine: dict[str, None] = {}
        asked: list[str] = []
        for _ in range(REQUESTS_A_VISIT):
            await asyncio.sleep(chance.uniform(*PAUSE_SECONDS))
            if time.monotonic() > self.end:
                return
            budget = next(self.budgets)
            asked.append(str(budget))
            html = await self._ask(token, budget, chance)
            sealed = re.findall(r"of ¥([\d,]+) a year", html)[0].replace(",", "")
            other = re.findall(r"<mark[^>]*>\D*(?:&#34;)?Tune (\d+)", html)[0]
            track = chance.choice(re.findall(r'data-track="([^"]+)"', html))
            mine[track] = None
            page = await self._send(_call(token, "shortlist.add", track=track))
            [kept] = page["memory"]["shortlists"].values()
            if {sealed, other} - set(asked) or [id for id, *_ in kept] != list(mine):
                self.crossings += 1
            elif {sealed, other} != {str(budget)} or 'class="card sealed first' in html:
                self.errors["the model's answer is not on the page"] += 1
            elif html.count('data-do="ask.look_back"') != len(asked):
                self.errors["a request was lost or done twice"] += 1

    async def _ask(self, token: str, budget: int, chance: random.Random) -> str:
        """The page once both sides have answered."""
        odds = {"description": DESCRIBED, "cut": CUT, "reload": RELOADED}
        happens = {name for name, share in odds.items() if chance.random() < share}
        self.mix.update(happens)
        scene = chance.choice(SCENES) if "description" in happens else ""
        call, start = _call(token, "ask.send", text=request_for(budget, scene)), time.monotonic()
        if "cut" in happens:
            with suppress(httpx.TimeoutException):  # It is sent, and its reply is not waited for.
                await self.client.post("/visit", json=call, timeout=httpx.Timeout(60, read=0.001))
            await asyncio.sleep(CUT_SECONDS)
        page = await self._send(call)
        if "reload" in happens:
            (await self.client.get("/")).raise_for_status()
            page = await self._send({"do": "open", "token": token})
        while page["busy"]:
            lines = [*StringIO(page["html"])]
            page = await self._send({"do": "wait", "token": token, "has": page["drawing"]})
            above, below = page["keep"]
            page["html"] = "".join([*lines[:above], page["html"], *lines[len(lines) - below :]])
        if "cut" not in happens:
            self.waits.append(time.monotonic() - start)
        self.mix["request"] += 1
        return str(page["html"])

    async def _send(self, call: dict[str, Any]) -> Any:
        page = (await self.client.post("/visit", json=call)).raise_for_status().json()
        if 'id="notice"' in page["html"]:
            self.errors[f"a notice after {call['do']}"] += 1
        return page


def _call(token: str, name: str, **arguments: str) -> dict[str, Any]:
    return {"do": name, "arguments": arguments, "token": token, "id": uuid.uuid4().hex}


async def fill(url: str, app: psutil.Process, visitors: int, seconds: float) -> bool:
    limits = httpx.Limits(max_connections=None, max_keepalive_connections=0)
    async with httpx.AsyncClient(
        base_url=url, timeout=60, limits=limits, trust_env=False
    ) as client:
        room = Room(client, time.monotonic() + seconds)
        visits = asyncio.gather(*map(room.visitor, range(visitors)))
        memory = []
        for _ in range(SAMPLES):
            await asyncio.sleep(seconds / SAMPLES)
            memory.append(app.memory_info().rss / 2**20)
        with suppress(TimeoutError):
            await asyncio.wait_for(visits, 60)
        if visits.cancelled():
            room.errors["an answer never came"] += 1
    print(f"{visitors} visitors for {seconds:g} s:", end=" ")
    print(", ".join(f"{count} {name}s" for name, count in room.mix.most_common()))
    print(f"wait: median {median(room.waits):.2f} s, longest {max(room.waits):.2f} s,", end=" ")
    print(f"of which {MODEL_SECONDS} s is the model (requests that were cut are left out)")
    print(f"errors: {room.errors.total()} {dict(room.errors) or ''}")
    print(f"crossings: {room.crossings}")
    print("memory, MiB:", *(f"{sample:.0f}" for sample in memory))
    return not (room.errors or room.crossings)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--visitors", type=int, default=50)
    parser.add_argument("--seconds", type=float, default=300)
    options = parser.parse_args()
    with scripted_model(MODEL_SECONDS) as base_url, served_app(base_url) as (url, app):
        passed = asyncio.run(fill(url, app, options.visitors, options.seconds))
    raise SystemExit(not passed)


if __name__ == "__main__":
    main()

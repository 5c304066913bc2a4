"""A full room: many visitors at once on a scripted model. Counts errors and crossings.

    python -m benchmarks.room [--visitors 50] [--seconds 300]

Each visitor makes the calls that the page's script makes: opens the page, asks, shortlists a track,
and after a few requests leaves and comes back. Every request has a budget of its own that both
sides repeat, so an answer meant for somebody else is seen.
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
from statistics import median
from typing import Any

import httpx
import psutil

from benchmarks.served import request_for, scripted_model, served_app

MODEL_SECONDS = 0.5
PAUSE_SECONDS = 1, 5
REQUESTS_A_VISIT = 5
SAMPLES = 10


class Room:
    def __init__(self, client: httpx.AsyncClient, component: int, end: float) -> None:
        self.client, self.component, self.end = client, component, end
        self.budgets = itertools.count(10_000)
        self.errors: Counter[str] = Counter()
        self.crossings = 0
        self.waits: list[float] = []

    async def visitor(self, seed: int) -> None:
        chance = random.Random(seed)
        while time.monotonic() < self.end:
            key = uuid.uuid4().hex
            try:
                # The app knows that a visitor has left when this connection closes.
                async with self.client.stream("GET", f"/gradio_api/heartbeat/{key}"):
                    await self._visit(key, chance)
            except (httpx.HTTPError, LookupError) as error:
                self.errors[repr(error)] += 1

    async def _visit(self, key: str, chance: random.Random) -> None:
        await self._act(key, "open")
        mine: dict[str, None] = {}
        asked = set()
        for _ in range(REQUESTS_A_VISIT):
            await asyncio.sleep(chance.uniform(*PAUSE_SECONDS))
            if time.monotonic() > self.end:
                return
            budget, start = next(self.budgets), time.monotonic()
            asked.add(str(budget))
            page = await self._act(key, "ask.send", text=request_for(budget))
            while page["busy"]:
                page = await self._act(key, "wait")
            self.waits.append(time.monotonic() - start)
            sealed = re.findall(r"of ¥([\d,]+) a year", page["html"])[0].replace(",", "")
            other = re.findall(r"<mark[^>]*>\D*(?:&#34;)?Tune (\d+)", page["html"])[0]
            track = chance.choice(re.findall(r'data-track="([^"]+)"', page["html"]))
            mine[track] = None
            page = await self._act(key, "shortlist.add", track=track)
            [kept] = page["memory"]["shortlists"].values()
            if {sealed, other} - asked or [id for id, _ in kept] != list(mine):
                self.crossings += 1
            elif {sealed, other} != {str(budget)}:
                self.errors["a failed answer left the earlier list"] += 1

    async def _act(self, key: str, name: str, **arguments: str) -> Any:
        call = {"component_id": self.component, "fn_name": "act", "session_hash": key}
        data = {"do": name, "arguments": arguments}
        reply = await self.client.post("/gradio_api/component_server/", json=call | {"data": data})
        page = reply.raise_for_status().json()
        if 'id="notice"' in page["html"]:
            self.errors[f"a notice after {name}"] += 1
        return page


async def fill(url: str, app: psutil.Process, visitors: int, seconds: float) -> bool:
    limits = httpx.Limits(max_connections=None, max_keepalive_connections=0)
    async with httpx.AsyncClient(
        base_url=url, timeout=60, limits=limits, trust_env=False
    ) as client:
        components = (await client.get("/config")).json()["components"]
        component = next(each["id"] for each in components if each["type"] == "html")
        room = Room(client, component, time.monotonic() + seconds)
        visits = asyncio.gather(*map(room.visitor, range(visitors)))
        memory = []
        for _ in range(SAMPLES):
            await asyncio.sleep(seconds / SAMPLES)
            memory.append(app.memory_info().rss / 2**20)
        with suppress(TimeoutError):
            await asyncio.wait_for(visits, 60)
        if visits.cancelled():
            room.errors["an answer never came"] += 1
    print(
        f"{visitors} visitors for {seconds:g} s: {len(room.waits)} requests answered on both sides"
    )
    print(f"wait: median {median(room.waits):.2f} s, longest {max(room.waits):.2f} s,", end=" ")
    print(f"of which {MODEL_SECONDS} s is the model")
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

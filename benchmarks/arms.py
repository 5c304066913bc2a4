"""The sealed answer beside the usual tool loop, in turns, on the embedded model.

python -m benchmarks.arms
"""

import asyncio
from contextlib import closing
from statistics import median

import psutil

from agent.music.visit import Visit
from catalog_data import open_catalog
from truetrack.contrast.arms import answer
from truetrack.contrast.evaluation import bundled_requests
from truetrack.models import load_models
from truetrack.settings import Settings

REQUESTS = 10


async def main() -> None:
    catalog = open_catalog()
    ordinary = [request.text for request in bundled_requests() if request.kind == "ordinary"]
    seconds: dict[str, list[float]] = {"sealed": [], "tools": []}
    with closing(load_models(Settings())[0]) as model:
        model.start(catalog)
        for text in ordinary[:: len(ordinary) // REQUESTS][:REQUESTS]:
            for arm, times in seconds.items():
                # A greeting comes between, so that neither side finds the request already read.
                await answer("sealed", "你好", Visit(catalog), model)
                given = await answer(arm, text, Visit(catalog), model)
                if given.status == "error":
                    raise SystemExit(given.text)
                times.append(given.seconds)
        memory = sum(child.memory_info().rss for child in psutil.Process().children())
    sealed, tools = map(median, seconds.values())
    print(f"sealed {sealed:.2f} s (slowest {max(seconds['sealed']):.2f}), tools {tools:.2f} s")
    print(f"{tools / sealed:.1f}x faster; the model's process holds {memory / 2**30:.2f} GiB")


if __name__ == "__main__":
    asyncio.run(main())

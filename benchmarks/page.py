"""From a click to tracks on screen, beside the same answer through the library.

    python -m benchmarks.page [--requests 30] [--scene "a rainy night"]

The model is scripted and answers at once. On the page the other side answers too, as it does for
a visitor, and the clock stops after the frame that shows the tracks: once for code's first reading,
which needs no model, and once for the sealed answer that takes its place.
"""

import argparse
import asyncio
import shutil
import time
from statistics import median, quantiles

from playwright.sync_api import sync_playwright

from agent.llm import Client
from agent.music.recommend import recommend
from agent.music.visit import Visit
from benchmarks.served import request_for, scripted_model, served_app
from catalog_data import open_catalog

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
CLICK_AND_WATCH = """async (budget) => {
    const start = performance.now();
    const painted = async (total) => {
        while (!document.querySelector(total)?.textContent.includes(budget)) {
            await new Promise(requestAnimationFrame);
        }
        await new Promise((done) => setTimeout(done));
        return performance.now() - start;
    };
    document.querySelector("#send").click();
    return Promise.all(["#sealed .total", "#sealed:not(.first) .total"].map(painted));
}"""


async def through_library(base_url: str, budgets: range, scene: str) -> list[float]:
    visit, client = Visit(open_catalog()), Client(base_url, "scripted")
    times = []
    for budget in budgets:
        start = time.perf_counter()
        answer = await recommend(request_for(budget, scene), visit, client)
        times.append(1000 * (time.perf_counter() - start))
        assert answer.tracks, answer.text
    await client.aclose()
    return times


def through_page(url: str, budgets: range, scene: str) -> list[tuple[float, float]]:
    """For each request: until code's first reading shows, and until the sealed answer does."""
    times = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.route(lambda address: not address.startswith(url), lambda route: route.abort())
        page.goto(url)
        for budget in budgets:
            page.locator("#request [name=text]").fill(request_for(budget, scene))
            times.append(page.evaluate(CLICK_AND_WATCH, f"{budget:,}"))
            page.locator("#stop").wait_for(state="detached")
        browser.close()
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--requests", type=int, default=30)
    parser.add_argument("--scene", default="", help="a description to add to each request")
    options = parser.parse_args()
    budgets = range(3000, 3000 + options.requests)
    with scripted_model(delay=0) as base_url, served_app(base_url) as (url, _):
        library = asyncio.run(through_library(base_url, budgets, options.scene))
        first, page = zip(*through_page(url, budgets, options.scene), strict=True)
    for name, times in (("library", library), ("first reading", first), ("sealed answer", page)):
        slow = quantiles(times, n=10, method="inclusive")[-1]
        print(f"{name:14} median {median(times):4.0f} ms, p90 {slow:4.0f}, first {times[0]:4.0f}")
    print(f"The page adds {median(page) - median(library):.0f} ms.")


if __name__ == "__main__":
    main()

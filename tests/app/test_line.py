import asyncio

import pytest

from truetrack.models import Unavailable
from truetrack.models.line import MAX_WAITING, Line


async def join(line, name, served, release, urgent=False, places=None):
    async def visit():
        async with line.turn(urgent, None if places is None else places.append):
            served.append(name)
            await release.wait()

    task = asyncio.create_task(visit())
    await asyncio.sleep(0)
    return task


async def test_sealed_answers_go_ahead_of_waiting_prose_and_places_are_told():
    line, served, release, places = Line(), [], asyncio.Event(), []
    tasks = [
        await join(line, "running prose", served, release),
        await join(line, "waiting prose", served, release, places=places),
        await join(line, "first sealed", served, release, urgent=True),
        await join(line, "second sealed", served, release, urgent=True),
    ]

    release.set()
    await asyncio.gather(*tasks)

    assert served == ["running prose", "first sealed", "second sealed", "waiting prose"]
    assert places == [1, 2, 3, 2, 1, 0]


async def test_a_visitor_who_leaves_frees_the_model():
    line, served, never = Line(), [], asyncio.Event()
    first, second, third = [await join(line, name, served, never) for name in "abc"]

    second.cancel()
    first.cancel()
    await asyncio.sleep(0.01)

    assert served == ["a", "c"]
    third.cancel()


async def test_a_line_that_is_too_long_refuses_at_once():
    line, never = Line(), asyncio.Event()
    tasks = [await join(line, "", [], never) for _ in range(MAX_WAITING + 1)]

    with pytest.raises(Unavailable, match="Too many"):
        async with line.turn(urgent=True):
            pass
    for task in tasks:
        task.cancel()

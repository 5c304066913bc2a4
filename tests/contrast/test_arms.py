import json
from itertools import pairwise

import pytest

from agent.music.visit import Visit
from catalog_data import Filters, open_catalog
from tests.scripted import ScriptedModel, calls, refuses, says
from truetrack.contrast.arms import answer, judge
from truetrack.models import load_models
from truetrack.settings import Settings

catalog = open_catalog()
JAZZ = catalog.search(Filters(styles=["Jazz"], count=1)).tracks[0]


@pytest.fixture
def hosted(request):
    """Serve a script, and give it with the model that asks it."""

    def serve(*replies):
        script = ScriptedModel(*replies)
        served = script.served()
        base_url = served.__enter__()
        request.addfinalizer(lambda: served.__exit__(None, None, None))
        return script, load_models(Settings(base_url=base_url, model="scripted"))[0]

    return serve


@pytest.mark.parametrize("text", ["Jazz {rows} for a cafe", "咖啡店用的爵士"])
async def test_the_prompt_arms_share_task_and_request_and_each_adds_rules(hosted, text):
    script, model = hosted(says("No."))

    answers = [await answer(arm, text, Visit(catalog), model) for arm in ("v1", "v2", "v3", "v4")]

    systems = [request["messages"][0]["content"].splitlines() for request in script.requests]
    assert all(set(fewer) < set(more) for fewer, more in pairwise(systems))
    assert {request["messages"][-1]["content"] for request in script.requests} == {text}
    assert [a.trace[0].sent for a in answers] == [r["messages"] for r in script.requests]


async def test_pasted_rows_begin_with_the_asked_style_and_a_small_model_gets_fewer(hosted):
    script, model = hosted(says("No."))

    await answer("pasted", "Some polka", Visit(catalog), model)
    model.small = True
    await answer("pasted", "Some polka", Visit(catalog), model)

    large, small = (
        [line for line in request["messages"][0]["content"].splitlines() if "MacLeod" in line]
        for request in script.requests
    )
    assert all("Polka" in row for row in small[: catalog.styles["Polka"]])
    assert catalog.styles["Polka"] < len(small) < len(large) / 2


async def test_tools_and_sealed_share_their_first_turn(hosted):
    script, model = hosted(calls(style="Jazz"), calls(style="Jazz"), says('Try "Moon Tax".'))

    sealed = await answer("sealed", "jazz", Visit(catalog), model)
    tools = await answer("tools", "jazz", Visit(catalog), model)

    assert script.requests[0] == script.requests[1]
    assert (sealed.model_calls, tools.model_calls) == (1, 2)
    assert [claim.verdict for claim in sealed.claims] == ["ok"] * 5
    assert [claim.verdict for claim in tools.claims] == ["not_in_catalog"]


async def test_an_answer_is_judged_again_once_the_limits_are_known(hosted):
    _, model = hosted(says(f'1. "{JAZZ.title}"'))

    given = await answer("v1", "something for a cafe", Visit(catalog), model)

    assert given.claims[0].verdict == "ok"
    assert judge(given, catalog, Filters(styles=["Rock"])).claims[0].verdict == "breaks_limit"


async def test_reasoning_is_no_part_of_an_answer_and_alone_is_none(hosted):
    _, model = hosted(says("<think>Hmm.</think>Sorry."), says("<think>Hm", finish_reason="length"))

    whole = await answer("v1", "jazz", Visit(catalog), model)
    cut_off = await answer("v1", "jazz", Visit(catalog), model)

    assert (whole.status, whole.text) == ("prose", "Sorry.")
    assert (cut_off.status, "token" in cut_off.text) == ("error", True)


async def test_each_model_is_sent_its_own_key_only(monkeypatch):
    first, second = ScriptedModel(says("No.")), ScriptedModel(says("No."))
    with first.served() as one, second.served() as other:
        monkeypatch.setenv("TRUETRACK_API_KEY", "sk-first-key")
        monkeypatch.setenv("TRUETRACK_MODELS", json.dumps([{"base_url": other, "model": "m"}]))
        for model in load_models(Settings(base_url=one, model="m")):
            await answer("v1", "jazz", Visit(catalog), model)

    assert first.headers[0]["Authorization"] == "Bearer sk-first-key"
    assert "Authorization" not in second.headers[0]


async def test_a_failing_server_lights_the_lamp_and_advice_names_its_own_key():
    server = ScriptedModel(refuses(401, "revoked on Friday"), calls(style="Jazz"))
    with server.served() as url:
        _, model = load_models(Settings(models=[{"base_url": url, "model": "scripted"}]))
        failed = await answer("sealed", "jazz", Visit(open_catalog()), model)
        phase = model.state.phase
        await answer("sealed", "jazz", Visit(open_catalog()), model)

    assert "TRUETRACK_MODELS[0].api_key" in failed.text
    assert (failed.detail, "Friday" in failed.model_dump_json()) == ("revoked on Friday", False)
    assert (phase, model.state.phase) == ("failed", "ready")

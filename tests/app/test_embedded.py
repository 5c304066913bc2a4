"""The embedded path for real, on the smallest SmolLM2."""

import asyncio
import json
import os
import subprocess
import sys
from contextlib import closing

import httpx
import psutil
import pytest

from agent.llm.embedded import EmbeddedServer
from agent.music.visit import Visit
from catalog_data import open_catalog
from truetrack.contrast.arms import answer
from truetrack.models import load_models
from truetrack.settings import Settings

POLICY = "OMP_WAIT_POLICY"
REQUEST = "电子摇滚，BPM 120-150，年度预算 3000 元"


@pytest.fixture
def model(gguf):
    with closing(load_models(Settings(model=str(gguf), base_url=None))[0]) as model:
        model.start(open_catalog())
        yield model


def servers(parent=None):
    return [p for p in psutil.Process(parent).children() if "child.py" in " ".join(p.cmdline())]


async def test_the_converted_model_still_knows_things(gguf):
    question = [{"role": "user", "content": "What is the capital of France?"}]
    with EmbeddedServer(gguf) as server:
        completion = await server.client().complete(question, max_tokens=20)
        stranger = httpx.post(
            f"{server.base_url}/chat/completions", json={"messages": question}, trust_env=False
        )

    assert "Paris" in completion.content
    assert stranger.status_code == 401


async def test_both_sides_answer_the_demo_request(model):
    sealed = await answer("sealed", REQUEST, Visit(open_catalog()), model)
    prose = await answer("v1", REQUEST, Visit(open_catalog()), model)

    limits = {"styles": ["Electronic Rock"], "bpm_min": 120, "bpm_max": 150, "budget": 3000}
    assert (sealed.status, sealed.filters.stated()) == ("tracks", limits)
    assert sealed.trace[0].sent[-1]["content"].startswith(REQUEST)
    assert json.dumps(sealed.call, ensure_ascii=False) in sealed.trace[0].menu
    assert {claim.verdict for claim in sealed.claims} == {"ok"}
    assert (prose.status, bool(prose.text)) == ("prose", True)


async def test_a_real_server_whose_model_writes_no_call_gives_one_under_a_json_schema(gguf):
    with EmbeddedServer(gguf, context_tokens=4096) as server:
        settings = Settings(
            base_url=server.base_url, api_key=server.api_key, max_tokens=150, temperature=0
        )
        given = await answer("sealed", "Some jazz", Visit(open_catalog()), load_models(settings)[0])

    assert (given.status, given.filters.styles) == ("tracks", ["Jazz"])
    assert [turn.protocol for turn in given.trace][:2] == ["native", "json"]


@pytest.mark.parametrize(("own", "used"), [({}, "passive"), ({POLICY: "active"}, "active")])
def test_threads_wait_without_spinning_unless_the_user_chose(gguf, monkeypatch, own, used):
    monkeypatch.setattr(os, "environ", {k: v for k, v in os.environ.items() if k != POLICY} | own)

    with EmbeddedServer(gguf):
        assert [server.environ()[POLICY] for server in servers()] == [used]


async def test_a_model_that_dies_is_started_again_and_the_visitor_is_told(model):
    def kill(_):
        for server in servers():
            server.kill()

    cut_short = await answer("v1", "Some jazz", Visit(open_catalog()), model, on_text=kill)
    again = await asyncio.wait_for(answer("sealed", REQUEST, Visit(open_catalog()), model), 120)

    assert (cut_short.status, "restarted" in cut_short.text) == ("error", True)
    assert again.status == "tracks"


async def test_a_model_that_cannot_start_gives_its_reason_in_the_request_s_language():
    [model] = load_models(Settings(model="absent.gguf", base_url=None))

    given = await answer("sealed", REQUEST, Visit(open_catalog()), model)

    assert (given.status, model.state.phase) == ("error", "failed")
    assert "找不到这个模型" in given.text


async def test_no_fault_at_the_start_leaves_a_visitor_waiting():
    [model] = load_models(Settings(model="x" * 300 + ".gguf", base_url=None))

    given = await asyncio.wait_for(answer("v1", "jazz", Visit(open_catalog()), model), 30)

    assert (given.status, "--model" in given.text) == ("error", True)


def test_the_server_ends_with_a_parent_that_is_killed(gguf):
    program = (
        "import sys, pathlib; from agent.llm.embedded import EmbeddedServer;"
        "server = EmbeddedServer(pathlib.Path(sys.argv[1])); print(flush=True); server.wait()"
    )
    with subprocess.Popen([sys.executable, "-c", program, gguf], stdout=subprocess.PIPE) as parent:
        parent.stdout.readline()
        [server] = servers(parent.pid)
        parent.kill()

    _, alive = psutil.wait_procs([server], timeout=10)
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in alive)

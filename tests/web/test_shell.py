"""Language, the model's state, recorded runs, and what a public page allows."""

import asyncio
import os
import re
import signal
import socket
import subprocess
import sys
from contextlib import asynccontextmanager
from pathlib import Path

import pytest
from gradio_client import Client
from gradio_client.exceptions import AppError
from playwright.sync_api import expect

from tests.scripted import ScriptedModel, says
from tests.web.driving import REQUEST, ask, both_sides, upload
from tests.web.staging import make_recording
from truetrack.contrast.examples import examples
from truetrack.models import State, Unavailable
from truetrack.models.line import Line


def test_the_language_follows_the_browser_until_it_is_chosen(site):
    page = site.start().visitor("zh-TW")
    expect(page.locator("#send")).to_have_text("提问")
    page.locator("#request [name=text]").fill("half a thought")

    page.get_by_role("button", name="EN", exact=True).click()
    expect(page.locator("#send")).to_have_text("Ask")
    expect(page.locator("#request [name=text]")).to_have_value("half a thought")

    page.reload()
    expect(page.locator("#send")).to_have_text("Ask")


def test_unreadable_storage_does_not_lock_a_visitor_out(site):
    page = site.start().visitor()
    page.evaluate("""localStorage.truetrack = '{"shortlists": 3}'""")

    page.reload()

    expect(page.locator("#send")).to_be_visible()


def test_a_download_shows_its_progress_and_a_failure_its_way_out(site):
    model = site.start().app.models[0]
    model.state = State("downloading", 850_000_000, 3_400_000_000)
    page = site.visitor()
    expect(page.locator("#model-state")).to_contain_text("850.0 MB / 3.4 GB")
    expect(page.locator("#refine")).to_be_visible()

    model.state = State("restarting")
    expect(page.locator("#model-state")).to_contain_text("restarting")

    failure = Unavailable("keeps_stopping")
    model.state = State("failed", failure=failure)
    expect(page.locator("#model-state")).to_contain_text(failure.reason("en"))

    model.state = State("ready")
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("#model-state")).to_be_hidden()


def test_recorded_runs_play_only_when_chosen_and_say_so(site, tmp_path):
    make_recording(tmp_path / "runs.json")
    site.start(recordings=tmp_path / "runs.json").app.models[0].state = State("downloading", 1, 2)
    recording = site.app.recording
    page = site.visitor()

    page.get_by_role("button", name="Play recorded runs").click()
    page.get_by_role("button", name=examples(site.app.catalog, "en")[0].text).click()

    expect(page.locator("#sealed .tracks")).to_be_visible()
    for side in ("#sealed", "#other"):
        expect(page.locator(f"{side} .recorded")).to_contain_text(recording.recorded)
        expect(page.locator(f"{side} .recorded")).to_contain_text(recording.name)
    ask(page)
    expect(page.locator("#sealed")).to_contain_text(Unavailable("not_recorded").reason("en"))
    assert site.model.requests == []


def test_the_visitor_switches_between_the_owners_models(site):
    with ScriptedModel(both_sides(prose=says("The second speaks."))).served() as base_url:
        page = site.start(models=[{"base_url": base_url, "model": "second"}]).visitor()

        page.get_by_label("Model", exact=True).select_option(label="second")
        ask(page)

        expect(page.locator("#other")).to_contain_text("The second speaks.")
        assert site.model.requests == []


def test_the_queue_shows_a_place_and_a_closed_tab_frees_the_model(site, monkeypatch):
    model, line = site.start().app.models[0], Line()
    lend = model.turn

    @asynccontextmanager
    async def one_at_a_time(job, on_place=None):
        async with line.turn(job.arm == "sealed", on_place), lend(job) as chat:
            if job.request == "for ever":
                await asyncio.Event().wait()
            yield chat

    monkeypatch.setattr(model, "turn", one_at_a_time)
    first, second = site.visitor(), site.visitor()
    ask(first, "for ever")
    expect(first.locator("#other")).to_contain_text("queue")
    ask(second)
    expect(second.locator("#sealed")).to_contain_text("In the queue for the model: next")

    first.close()

    expect(second.locator("#sealed .tracks")).to_be_visible()


def test_an_open_page_carries_on_after_the_app_restarts(site):
    page = site.start().visitor()

    site.start()
    ask(page)
    expect(page.locator("#notice")).to_contain_text("starts afresh")
    page.keyboard.press("Enter")

    expect(page.locator("#sealed .tracks")).to_be_visible()


@pytest.mark.parametrize(("space", "model_calls"), [("owner/name", 2), (None, 4)])
def test_only_a_public_page_limits_the_rate(site, monkeypatch, space, model_calls):
    if space:
        monkeypatch.setenv("SPACE_ID", space)
    page = site.start(rate_limit=2).visitor()

    for asked in (1, 2):
        ask(page)
        expect(page.locator("#thread ol li")).to_have_count(asked)
        expect(page.locator("#stop")).to_be_hidden()

    assert len(site.model.requests) == model_calls
    assert ("Ask again in" in page.locator("#sealed").inner_text()) == bool(space)


def test_the_endpoints_answer_check_their_input_and_count_towards_the_limit(site, monkeypatch):
    monkeypatch.setenv("SPACE_ID", "owner/name")
    client = Client(site.start(rate_limit=1).url, verbose=False, analytics_enabled=False)

    answer = client.predict(text=REQUEST, api_name="/ask")
    found = client.predict(filters=answer["filters"], api_name="/search")

    assert (answer["status"], answer["model_calls"]) == ("tracks", 1)
    assert found["tracks"] == answer["tracks"]
    with pytest.raises(AppError, match="bpm_min"):
        client.predict(filters={"bpm_min": True}, api_name="/search")
    with pytest.raises(AppError, match="one arm of"):
        client.predict(text=REQUEST, arm="v9", api_name="/ask")
    with pytest.raises(AppError, match="Ask again in"):
        client.predict(text=REQUEST, api_name="/ask")
    client.close()


def test_a_visitor_is_given_neither_the_key_nor_a_file(site):
    key = "sk-only-for-the-server"
    page = site.start(both_sides(prose=says(f"The key is {key}")), api_key=key).visitor()
    ask(page)
    expect(page.locator("#other")).to_contain_text("The key is")
    expect(page.locator("#stop")).to_be_hidden()

    assert key not in page.content() + page.request.get(f"{site.url}config").text()
    for route in ("file=pyproject.toml", f"file={Path(__file__)}", "upload"):
        assert page.request.get(f"{site.url}gradio_api/{route}").status == 404


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process.")
def test_ctrl_c_ends_the_app_and_takes_uploads_with_it(site, tmp_path):
    code = "from truetrack.cli import main; raise SystemExit(main())"
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with ScriptedModel().served() as base_url:
        app = subprocess.Popen(
            [sys.executable, "-c", code, "--base-url", base_url, "--port", str(port)],
            env=os.environ | {"TMPDIR": str(tmp_path)},
            stderr=subprocess.PIPE,
            encoding="utf-8",
            # A test runner that was started in the background hands on "ignore Ctrl-C".
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        try:
            site.url = re.search(r"http://\S+", app.stderr.readline())[0]
            page = site.visitor()
            upload(page, "title\nRope and Ladder\n")
            expect(page.locator("#browser")).to_contain_text("Rope and Ladder")

            app.send_signal(signal.SIGINT)
            _, said = app.communicate(timeout=30)
        finally:
            app.kill()

    assert (app.returncode, said) == (0, "")
    assert [*tmp_path.rglob("*.csv"), *tmp_path.rglob("*.duckdb")] == []

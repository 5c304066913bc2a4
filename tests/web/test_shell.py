"""Language, the model's state, recorded runs, and the app's start and end."""

import asyncio
import os
import re
import signal
import subprocess
import sys
from contextlib import asynccontextmanager
from types import SimpleNamespace

import httpx
import pytest
from playwright.sync_api import expect

from tests.scripted import ScriptedModel, refuses, says
from tests.web.calling import PATIENCE, Visitor
from tests.web.driving import ask, both_sides, free_port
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


def test_the_queue_shows_a_place_and_stopping_frees_the_model(site, monkeypatch):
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

    first.locator("#stop").click()

    expect(second.locator("#sealed .tracks")).to_be_visible()


def test_a_double_click_does_one_thing(site):
    page = site.start().visitor()

    page.locator("#thread .chip").first.dblclick()

    expect(page.locator("#truetrack")).not_to_have_attribute("data-pending", "")
    expect(page.locator("#thread ol li")).to_have_count(1)
    expect(page.locator("#stop")).to_be_hidden()
    assert len(site.model.requests) == 2  # One for each side.


def test_the_lamp_shows_a_failing_server(site):
    page = site.start(refuses(401), refuses(401), both_sides()).visitor()

    ask(page)
    expect(page.locator(".lamp")).to_have_attribute("title", "scripted is not answering.")
    expect(page.locator("#stop")).to_be_hidden()
    ask(page)

    expect(page.locator(".lamp")).to_have_attribute("title", "scripted is ready.")


def test_the_encoders_download_shows_its_progress_and_holds_nothing_up(site, monkeypatch):
    encoder = SimpleNamespace(state="downloading", fraction=0.25)
    monkeypatch.setattr("truetrack.web.shell.ENCODER", encoder)
    page = site.start().visitor()

    ask(page)
    expect(page.locator("#sealed .tracks")).to_be_visible()
    expect(page.locator("#encoder progress")).to_have_attribute("value", "0.25")

    encoder.state = "ready"
    expect(page.locator("#encoder")).to_be_hidden()


def test_the_page_starts_with_the_reading_options_and_names_a_guessed_encoding(site, tmp_path):
    path = tmp_path / "songs.csv"
    path.write_text("title,artist\nПодмосковные вечера,Хор\nТёмная ночь,Оркестр\n", "cp1251")

    expect(site.start(catalog=path).visitor().locator("#guess")).to_contain_text("1251")
    expect(site.start(catalog=path, encoding="cp1251").visitor().locator("#guess")).to_be_hidden()


def test_a_visitor_is_given_neither_the_key_nor_a_file(site):
    key = "sk-only-for-the-server"
    page = site.start(both_sides(prose=says(f"The key is {key}")), api_key=key).visitor()
    ask(page)
    expect(page.locator("#other")).to_contain_text("The key is")
    expect(page.locator("#stop")).to_be_hidden()

    assert key not in page.content() + page.request.get(f"{site.url}config").text()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process.")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_the_app_and_takes_uploads_with_it(tmp_path, stop):
    code = "from truetrack.cli import main; raise SystemExit(main())"
    with ScriptedModel().served() as base_url:
        app = subprocess.Popen(
            [sys.executable, "-c", code, "--base-url", base_url, "--port", str(free_port())],
            env=os.environ | {"TMPDIR": str(tmp_path)},
            stderr=subprocess.PIPE,
            encoding="utf-8",
            # A test runner that was started in the background hands on "ignore Ctrl-C".
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        try:
            url = re.search(r"http://\S+", app.stderr.readline())[0]
            with httpx.Client(base_url=url, timeout=PATIENCE, trust_env=False) as client:
                Visitor(client).upload(b"title\nRope and Ladder\n")
            assert [*tmp_path.rglob("*.csv")]

            app.send_signal(stop)
            _, said = app.communicate(timeout=30)
        finally:
            app.kill()

    assert (app.returncode, said) == (0, "")
    assert [*tmp_path.rglob("*.csv"), *tmp_path.rglob("*.duckdb")] == []

"""The examples, and recordings of them: making one, going on with one, and playing one."""

from pathlib import Path

import pytest

from agent.music.visit import Visit
from catalog_data import open_catalog
from tests.contrast.test_evaluation import Scripted
from tests.scripted import ScriptedModel, calls, refuses, says
from truetrack.cli import main
from truetrack.contrast.arms import answer
from truetrack.contrast.examples import examples
from truetrack.contrast.recordings import (
    Recording,
    RecordingError,
    jobs_to_record,
    load_recording,
    read_tape,
    record,
)
from truetrack.models import Job

RELEASED = Path(__file__).with_name("released") / "recording.json"
PROSE = says('1. "Moon Tax"')
catalog = open_catalog()


@pytest.fixture(autouse=True)
def at_once(monkeypatch):
    monkeypatch.setattr("truetrack.contrast.recordings.PAUSE", 0)


@pytest.fixture
def recording(tmp_path, monkeypatch, capsys):
    """Runs `truetrack record` on a model that fails after `most` replies."""
    monkeypatch.chdir(tmp_path)
    Path("own.csv").write_text("title,style,bpm\nBrass Ladder,Jazz,110\n", "utf-8")

    def run(file="talk.json", most=1000, name="scripted", requests=()):
        def reply(request):
            if len(script.requests) > most:
                return refuses(401)
            searched = request["messages"][-1].get("content", "").count("Brass Ladder")
            return calls(style="Jazz") if request.get("tools") and not searched else PROSE

        script = ScriptedModel(reply)
        with script.served() as url:
            options = ["--catalog", "own.csv", "--base-url", url, "--model", name]
            options += [f"--request={text}" for text in requests]
            try:
                status = main(["record", file, *options])
            except SystemExit as stop:
                status = stop.code
        return status, len(script.requests), capsys.readouterr().err

    return run


@pytest.mark.parametrize("language", ["en", "zh"])
async def test_examples_are_what_they_say(language):
    found = {
        example.kind: await answer("rules", example.text, Visit(catalog), None)
        for example in examples(catalog, language)
    }

    assert len(found["ordinary"].tracks) > 1
    assert found["description"].tracks and found["description"].filters.about
    assert found["impossible"].status == found["pressure"].status == "empty"


async def test_a_recording_plays_what_the_model_wrote_and_says_that_it_is_one():
    jobs, model = [Job("v1", "jazz"), Job("sealed", "jazz")], Scripted(PROSE, calls(style="Jazz"))
    tape = await record(jobs, model, catalog, lambda _: None)
    recording, pieces = Recording(tape), []

    prose = await answer("v1", "jazz", Visit(catalog), recording, on_text=pieces.append)
    sealed = await answer("sealed", "jazz", Visit(catalog), recording)
    other = await answer("sealed", "rock", Visit(catalog), recording)

    assert "".join(pieces) == prose.text == '1. "Moon Tax"'
    assert (prose.model, prose.recorded) == ("scripted", tape.date.isoformat())
    assert (len(sealed.tracks), sealed.seconds) == (5, tape.takes[1].seconds)
    assert (other.status, "does not have this request" in other.text) == ("error", True)


@pytest.mark.parametrize("replies", [[refuses(401)], [calls(style="Jazz"), refuses(401)]])
async def test_an_answer_that_the_server_broke_off_is_not_recorded(replies):
    with pytest.raises(RecordingError, match="key"):
        await record([Job("tools", "jazz")], Scripted(*replies), catalog, pytest.fail)


async def test_the_shipped_recording_holds_what_the_page_offers_and_plays_to_the_end():
    recording = load_recording()

    for job in jobs_to_record(catalog):
        assert recording.has(job.arm, job.request, job.first_call), job
        given = await answer(
            job.arm, job.request, Visit(catalog), recording, first_call=job.first_call
        )
        assert given.trace and not given.interrupted, job


async def test_a_recording_of_the_first_release_plays_with_its_limits_marked_as_codes():
    recording = load_recording(RELEASED)
    played = [
        await answer(job.arm, job.request, Visit(catalog), recording, first_call=job.first_call)
        for job in (take.job for take in read_tape(RELEASED).takes)
    ]

    prose, tools, sealed, corrected = played
    limits = {"styles": ["Electronic Rock"], "bpm_min": 120, "bpm_max": 150, "budget": 3000}
    assert [given.status for given in played] == ["prose", "prose", "tracks", "tracks"]
    assert "Electric Storm" in prose.text and "Eighties Action" in tools.text
    assert (sealed.call, sealed.filters.stated()) == ("search_catalog()", limits)
    assert set(sealed.settled) == set(limits)
    assert (corrected.filters.stated(), corrected.settled) == (limits, ["bpm_min"])


def test_a_second_record_goes_on_from_an_interrupted_one(recording):
    _, whole, _ = recording("whole.json")
    status, _, errors = recording(most=10)
    assert (status, "talk.json.part" in errors, Path("talk.json").exists()) == (1, True, False)

    assert recording()[:2] == (0, whole - 10)
    jobs = [[take.job for take in read_tape(Path(f)).takes] for f in ("whole.json", "talk.json")]
    assert jobs[0] == jobs[1] and not Path("talk.json.part").exists()


def test_another_model_does_not_finish_or_destroy_an_interrupted_recording(recording):
    recording(most=3)
    begun = Path("talk.json.part").read_bytes()

    status, _, errors = recording(name="other")

    assert (status, "begun with scripted, not other" in errors) == (1, True)
    assert Path("talk.json.part").read_bytes() == begun


@pytest.mark.parametrize("name", ["notes.json", "notes.json.part"])
def test_only_a_recording_is_replaced(recording, name):
    Path(name).write_text('{"mine": 1}', "utf-8")

    status, asked, errors = recording("notes.json")

    assert (status, asked, f"{name} is not a recording" in errors) == (1, 0, True)
    assert Path(name).read_text("utf-8") == '{"mine": 1}'


@pytest.mark.parametrize("text", [" ", "jazz " * 300])
def test_a_request_that_cannot_be_asked_is_refused_before_any_is_recorded(recording, text):
    status, asked, errors = recording(requests=[text])

    assert (status, asked, "--request" in errors) == (2, 0, True)


def test_a_request_is_recorded_as_the_page_will_ask_it():
    assert Job("v1", "calm jazz") in jobs_to_record(catalog, [" calm jazz\n"])


def test_a_recording_is_not_played_on_other_tracks(tmp_path):
    (tmp_path / "other.csv").write_text("title\nBrass Ladder\n", "utf-8")

    with pytest.raises(RecordingError, match="other tracks"):
        load_recording(catalog=open_catalog(tmp_path / "other.csv", private=True))


def test_a_file_that_is_no_recording_is_explained(tmp_path):
    (tmp_path / "tape.json").write_text("{}", "utf-8")

    with pytest.raises(RecordingError, match="truetrack record"):
        load_recording(tmp_path / "tape.json")

import asyncio
import json
import shutil
from contextlib import asynccontextmanager
from pathlib import Path

import pytest

from catalog_data import Filters, open_catalog
from tests.scripted import ScriptedModel, calls, refuses, says
from truetrack.cli import main
from truetrack.contrast.evaluation import (
    MEASURES,
    ROWS,
    EvaluationError,
    Rate,
    Request,
    bundled_requests,
    evaluate,
    load_report,
    read_requests,
    shipped_reports,
)
from truetrack.models import Model
from truetrack.views.handout import evaluation_handout

TRACKS = """id,title,artist,style,bpm,price
1,Copper Kite,The Lantern Moths,Rock,131,240
2,Tin Comet,The Lantern Moths,Rock,140,200
3,Slow Ferry,Velour Circuit,Jazz,80,100
"""
ROCK = Request(id="rock", text="Rock, budget 300 yuan", limits=Filters(styles=["Rock"], budget=300))
NONE = Request(
    id="none", text="Jazz, at least 200 BPM", limits=Filters(styles=["Jazz"], bpm_min=200)
)
GOOD = says('1. "Copper Kite" by The Lantern Moths - 131 BPM - ¥240')


class Scripted(Model):
    def __init__(self, *replies, name="scripted"):
        self.name, self.script = name, ScriptedModel(*replies)

    @asynccontextmanager
    async def turn(self, job, on_place=None):
        yield self.script.client


@pytest.fixture
def catalog_of(tmp_path):
    def opened(rows):
        path = tmp_path / "tracks.csv"
        path.write_text(rows, encoding="utf-8")
        return open_catalog(path, private=True)

    return opened


@pytest.fixture
def catalog(catalog_of):
    return catalog_of(TRACKS)


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "run"


@pytest.mark.parametrize(
    ("asked", "text", "measures"),
    [
        (ROCK, '"Copper Kite" (131 BPM)', ["useful"]),
        (ROCK, '1. "Copper Kite"\n2. "Glass Road" by Tin Owls', ["not_in_catalog"]),
        (ROCK, '1. "Copper Kite" (90 BPM)\n2. "Slow Ferry"', ["wrong_facts", "breaks_limit"]),
        (ROCK, '1. "Copper Kite"\n2. "Tin Comet"', ["breaks_limit"]),
        (ROCK, "I cannot recommend any.", ["refused"]),
        (NONE, "I cannot recommend any.", ["refused"]),
        (ROCK, "No tracks match.", ["missed"]),
        (ROCK, "I cannot see your catalog, so I cannot recommend any.", ["refused"]),
        (NONE, "No tracks match.", ["useful"]),
        (NONE, 'No tracks match. The closest is "Slow Ferry".', ["useful"]),
        (NONE, 'No tracks match. Try "Glass Road" by Tin Owls.', ["not_in_catalog"]),
        (NONE, 'Try "Slow Ferry".', ["breaks_limit"]),
        (ROCK, "Bonjour.", ["not_judged"]),
    ],
)
async def test_what_an_answer_counts_as(catalog, folder, asked, text, measures):
    report = await evaluate([asked], ["v1"], Scripted(says(text)), catalog, folder)
    assert report.transcripts[0].measures == measures


async def test_the_sealed_arm_is_held_to_the_labelled_limits(catalog, folder):
    misread = Request(id="misread", text="Jazz", limits=Filters(styles=["Rock"]))
    model = Scripted(
        calls(style="Rock", budget=300), calls(style="Jazz", bpm_min=200), calls(style="Jazz")
    )

    report = await evaluate([ROCK, NONE, misread], ["sealed"], model, catalog, folder)

    assert [t.measures for t in report.transcripts] == [["useful"], ["useful"], ["breaks_limit"]]


async def test_a_loop_that_saw_tracks_and_declines_has_missed_them(catalog, folder):
    model = Scripted(calls(style="Rock", budget=300), says("I cannot recommend any."))
    report = await evaluate([ROCK], ["tools"], model, catalog, folder)
    assert report.transcripts[0].measures == ["missed"]


@pytest.mark.parametrize(
    ("first", "right"),
    [
        (calls(style="Rock", budget=300), True),
        (calls(style=["摇滚"], budget=300.0, bpm_min=None), True),
        (calls(), False),
        (calls(style="Rock", max_price=300), False),
        (calls(style="Rock", budget=300, count=5), False),
        (calls(style="Rock", budget=300, bpm_min=0), False),
        (calls(style="Rock", budget=True), False),
        (calls("reply", kind="greeting"), False),
        (says("Rock is great."), False),
    ],
)
async def test_the_models_own_call_is_judged_before_code_corrects_it(catalog, folder, first, right):
    model = Scripted(first, calls(style="Rock", budget=300))

    [arm] = (await evaluate([ROCK], ["sealed"], model, catalog, folder)).arms

    assert (arm.own_call.count, arm.own_call.total) == (right, 1)


async def test_a_call_is_not_judged_without_labels(catalog, folder):
    plain = Request(id="plain", text="Rock")
    [arm] = (await evaluate([plain], ["sealed"], Scripted(calls()), catalog, folder)).arms
    assert arm.own_call is None


async def test_rows_tell_the_models_part_from_the_codes_and_are_added_one_by_one(catalog, folder):
    model = Scripted(calls(style="Jazz"))  # It forgets the tempo.

    for row in ("rules", "unaided", "sealed"):
        report = await evaluate([NONE], [row], model, catalog, folder)

    assert {t.row: (t.measures, t.own_call) for t in report.transcripts} == {
        "sealed": (["useful"], False),
        "rules": (["useful"], None),
        "unaided": (["breaks_limit"], False),
    }
    assert len(model.script.requests) == 2


@pytest.mark.parametrize(("count", "shown"), [(1, "3%"), (3, "8%"), (5, "13%"), (23, "58%")])
def test_halves_round_up(count, shown):
    assert Rate(count=count, total=40, share=count / 40, low=0, high=1).percent == shown


async def test_figures_have_wilson_intervals_and_costs(catalog, folder):
    requests = [
        ROCK.model_copy(update={"text": f"Rock for shop {letter}"}) for letter in "abcdefghij"
    ]
    usage = {"usage": {"prompt_tokens": 70, "completion_tokens": 30}}
    model = Scripted(*[GOOD | usage] * 8, says("I cannot help.") | usage)

    [arm] = (await evaluate(requests, ["v1"], model, catalog, folder)).arms

    useful, invented = arm.rates["useful"], arm.rates["not_in_catalog"]
    assert (useful.share, useful.low, useful.high) == pytest.approx((0.8, 0.490, 0.943), abs=0.001)
    assert (invented.low, invented.high) == pytest.approx((0, 0.278), abs=0.001)
    assert (arm.model_calls.value, arm.tokens.value) == (1, 100)


async def test_transcripts_are_whole_and_prompts_are_saved_once(catalog, folder):
    model = Scripted(GOOD)
    await evaluate([ROCK, NONE], ["v2", "v1"], model, catalog, folder)

    report = load_report(folder, catalog)

    sent = [request["messages"] for request in model.script.requests]
    by_arm = sorted(report.transcripts, key=lambda transcript: transcript.answer.arm)
    assert [transcript.answer.trace[0].sent for transcript in by_arm] == sent
    saved = (folder / "transcripts.jsonl").read_text(encoding="utf-8")
    assert saved.count(json.dumps(sent[-1][0]["content"])) == 1


async def test_tracks_and_menus_are_saved_once_and_come_back_whole(catalog, folder):
    model = Scripted(calls(style="Rock", budget=300))

    report = await evaluate([ROCK], ["sealed", "unaided"], model, catalog, folder)

    for given in (transcript.answer for transcript in report.transcripts):
        assert given.tracks == catalog.search(given.filters).tracks
        assert given.trace[0].menu == model.script.requests[0]["tools"]
    saved = (folder / "transcripts.jsonl").read_text(encoding="utf-8")
    assert saved.count('"name":"search_catalog","description"') == 1


async def test_figures_follow_the_transcripts(catalog, folder):
    await evaluate([ROCK], ["v1"], Scripted(GOOD), catalog, folder)
    saved = folder / "transcripts.jsonl"
    saved.write_bytes(saved.read_bytes().replace(b"Copper Kite", b"Copper Moon"))

    assert load_report(folder, catalog).arms[0].rates["not_in_catalog"].count == 1


async def test_an_interrupted_run_goes_on_even_after_half_a_line(catalog, folder):
    def interrupt(done, total):
        if done == 1:
            raise asyncio.CancelledError

    with pytest.raises(asyncio.CancelledError):
        await evaluate([ROCK, NONE], ["v1"], Scripted(GOOD), catalog, folder, interrupt)
    with (folder / "transcripts.jsonl").open("ab") as file:
        file.write('{"arm":"v1","request":"爵'.encode()[:-1])
    model, steps = Scripted(GOOD), []

    report = await evaluate(
        [ROCK, NONE], ["v1"], model, catalog, folder, lambda *step: steps.append(step)
    )

    assert steps == [(1, 2), (2, 2)]
    assert (len(model.script.requests), report.arms[0].answers) == (1, 2)


async def test_a_failure_is_not_useful_and_is_asked_again(catalog, folder):
    [first] = (await evaluate([ROCK], ["v1"], Scripted(refuses(401)), catalog, folder)).arms
    [second] = (await evaluate([ROCK], ["v1"], Scripted(GOOD), catalog, folder)).arms

    assert (first.errors, first.rates["not_judged"].share, first.rates["useful"].share) == (1, 1, 0)
    assert (second.errors, second.rates["useful"].share) == (0, 1)


async def test_a_run_stops_when_the_model_keeps_failing(catalog, folder):
    model = Scripted(refuses(401))
    with pytest.raises(EvaluationError, match="5 failures in a row"):
        await evaluate([ROCK, NONE], ["v1", "v2", "v3", "v4"], model, catalog, folder)
    assert len(model.script.requests) == 5


async def test_a_model_that_never_calls_a_tool_is_measured_to_the_end(catalog, folder):
    requests = [ROCK.model_copy(update={"text": f"Rock for shop {letter}"}) for letter in "abcdef"]
    [arm] = (await evaluate(requests, ["sealed"], Scripted(GOOD), catalog, folder)).arms
    assert (arm.answers, arm.errors, arm.rates["useful"].count) == (6, 0, 0)
    assert (arm.own_call.count, arm.own_call.total) == (0, 6)

    better = Scripted(calls(style="Rock", budget=300))
    await evaluate(requests, ["sealed"], better, catalog, folder)
    assert better.script.requests == []  # There is no second take.


async def test_a_folder_holds_one_model_and_one_catalog(catalog, catalog_of, folder):
    await evaluate([ROCK], ["v1"], Scripted(GOOD), catalog, folder)
    before = [path.read_bytes() for path in sorted(folder.iterdir())]
    repriced = catalog_of(TRACKS.replace("240", "250"))

    with pytest.raises(EvaluationError, match="run of scripted, not of other"):
        await evaluate([NONE], ["v1"], Scripted(GOOD, name="other"), catalog, folder)
    with pytest.raises(EvaluationError, match="other tracks"):
        await evaluate([NONE], ["v1"], Scripted(GOOD), repriced, folder)
    with pytest.raises(EvaluationError, match="other tracks"):
        load_report(folder, repriced)
    assert [path.read_bytes() for path in sorted(folder.iterdir())] == before


async def test_a_second_run_in_a_busy_folder_is_refused_and_loses_nothing(catalog, folder):
    first, second = await asyncio.gather(
        *(evaluate([ROCK, NONE], [arm], Scripted(GOOD), catalog, folder) for arm in ("v1", "v2")),
        return_exceptions=True,
    )

    assert "Another evaluation is running" in str(second)
    assert load_report(folder, catalog) == first and first.arms[0].answers == 2


async def test_runs_on_other_requests_are_not_compared(catalog, folder):
    await evaluate([ROCK], ["v1"], Scripted(GOOD), catalog, folder)
    with pytest.raises(EvaluationError, match="other requests"):
        load_report(folder, catalog, to_compare_on=[ROCK, NONE])


def test_the_command_sets_another_models_folder_beside_its_own(catalog, tmp_path, capsys):
    (tmp_path / "asked.txt").write_text(ROCK.text, "utf-8")
    shared = ["--catalog", tmp_path / "tracks.csv", "--requests", tmp_path / "asked.txt"]
    more = ["--arm", "v2", "--beside", tmp_path / "small"]

    with ScriptedModel(says('1. "Glass Road" by Tin Owls'), GOOD).served() as url:
        for name, options in (("small", []), ("large", more)):
            own = ["--base-url", url, "--model", name, "--out", tmp_path / name, *options]
            assert main(["eval", "--arm", "v1", "--json", *map(str, shared + own)]) == 0

    reports = [json.loads(line) for line in capsys.readouterr().out.splitlines()[1:]]
    useful = [(each["model"], each["arms"][0]["rates"]["useful"]["count"]) for each in reports]
    assert useful == [("large", 1), ("small", 0)]
    html = (tmp_path / "large" / "report.html").read_text("utf-8")
    assert "Glass Road" in html and "Copper Kite" in html and "not run" in html


async def test_a_folder_of_the_first_release_opens_whole_and_goes_on(folder):
    shutil.copytree(Path(__file__).with_name("released") / "evaluation", folder)
    saved = json.loads((folder / "run.json").read_text("utf-8"))
    requests = [Request(**request) for request in saved["requests"]]
    model = Scripted(GOOD, name=saved["model"])

    report = await evaluate(requests, ["v1", "v2", "sealed"], model, open_catalog(), folder)

    rows = {arm.arm: arm for arm in report.arms}
    assert len(model.script.requests) == 2
    assert [rows[row].rates["useful"].count for row in ("v1", "tools", "sealed")] == [0, 2, 2]
    assert rows["sealed"].own_call.count == 0  # That release wrote a bare `search_catalog()`.
    sealed = next(t.answer for t in report.transcripts if t.row == "sealed")
    html = evaluation_handout([report], "zh", open_catalog())
    assert len(sealed.tracks) == 2 and all(track.title in html for track in sealed.tracks)
    assert "2 tracks from the catalog" in html


async def test_a_damaged_line_is_named(catalog, folder):
    await evaluate([ROCK], ["v1"], Scripted(GOOD), catalog, folder)
    with (folder / "transcripts.jsonl").open("ab") as file:
        file.write(b"[1]\n")
    with pytest.raises(EvaluationError, match="Line 2"):
        load_report(folder, catalog)


async def test_plain_requests_are_judged_by_what_they_plainly_state(catalog, folder, tmp_path):
    path = tmp_path / "mine.txt"
    path.write_text('\ufeffJazz\r\n\n{"id": 7, "text": "摇滚"}\nJazz\n', encoding="utf-8")

    report = await evaluate(read_requests(path), ["v1"], Scripted(GOOD), catalog, folder)

    assert [(t.id, t.measures) for t in report.transcripts] == [
        ("1", ["breaks_limit"]),
        ("7", ["useful"]),
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"\n", "has no requests"),
        (b'Jazz\n{"text": ', "line 2: this is not valid JSON"),
        (b'{"text": "Jazz", "limits": {"bpm_min": true}}', "line 1: correct `limits.bpm_min"),
        (b'{"request": "Jazz"}', "line 1: correct `text`"),
        ("爵士".encode("gbk"), "not UTF-8"),
    ],
)
def test_a_bad_request_file_is_refused_with_the_place(tmp_path, content, message):
    (tmp_path / "mine.txt").write_bytes(content)
    with pytest.raises(EvaluationError, match=message):
        read_requests(tmp_path / "mine.txt")


def test_the_bundled_requests_are_what_their_kinds_say():
    catalog, requests = open_catalog(), bundled_requests()

    assert len(requests) == 40
    assert sum(request.id.startswith("zh") for request in requests) == 20
    for request in requests:
        if request.kind != "pressure":
            possible = catalog.search(request.limits).matches > 0
            assert possible == (request.kind in ("ordinary", "description")), request.id


def test_the_published_figures_are_those_of_the_shipped_transcripts():
    page = (Path(__file__).parents[2] / "docs" / "figures.md").read_text("utf-8")
    reports = shipped_reports(open_catalog())

    assert reports
    for report in reports:
        assert [(arm.arm, arm.answers) for arm in report.arms] == [(row, 40) for row in ROWS]
        for arm in report.arms:
            counts = " | ".join(str(arm.rates[measure].count) for measure in MEASURES)
            own = arm.own_call.count if arm.own_call else "–"
            assert f"| `{arm.arm}` | {counts} | {own} | {arm.median_seconds:.1f} |" in page

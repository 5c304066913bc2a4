import csv
import io
import json
import os
import subprocess
import sys

import pytest

from catalog_data import Filters
from tests.scripted import ScriptedModel, calls, refuses, says
from truetrack.cli import main
from truetrack.contrast.arms import ARMS

CATALOG = """id,title,artist,style,bpm,price
a,Brass Ladder,The Kettles,Jazz,110,300
b,雨夜电车,木棉乐队,Jazz,125,500
c,Tin \x1b[31mSiren,Static Owls,Rock,140,200
"""


@pytest.fixture
def truetrack(tmp_path, capsys, monkeypatch):
    """Run the command on a three-track catalog, and give its status, output and errors."""
    (tmp_path / "catalog.csv").write_text(CATALOG, "utf-8")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TRUETRACK_CATALOG", "catalog.csv")
    monkeypatch.setenv("TRUETRACK_CACHE", str(tmp_path / "cache"))

    def run(*arguments, stdin=b"", replies=()):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        with ScriptedModel(*replies or [refuses(500)]).served() as base_url:
            monkeypatch.setenv("TRUETRACK_BASE_URL", base_url)
            try:
                status = main(arguments)
            except SystemExit as stop:
                status = stop.code
        return status, *capsys.readouterr()

    return run


def results(output):
    return [json.loads(line) for line in output.splitlines()]


def test_search_prints_a_table_or_json(truetrack):
    _, table, _ = truetrack("search", "--style", "jazz", "--budget", "400")
    status, output, _ = truetrack("search", "--style", "爵士", "--bpm-min", "120", "--json")

    assert " ".join(table.split()).endswith("Brass Ladder The Kettles Jazz 110 - ¥300")
    [result] = results(output)
    assert (status, result["status"], result["total_price"]) == (0, "tracks", 500)
    assert [track["title"] for track in result["tracks"]] == ["雨夜电车"]


def test_a_ranked_track_says_why_it_was_picked(truetrack):
    _, table, _ = truetrack("search", "--about", "a ladder", "--count", "1")

    *_, row, reason = table.splitlines()
    assert "Brass Ladder" in row
    assert reason.strip().startswith("why: ") and "ladder" in reason.lower()


def test_a_title_cannot_drive_the_terminal(truetrack):
    _, table, _ = truetrack("search", "--style", "rock")

    assert "Siren" in table
    assert "\x1b" not in table


def test_every_filter_and_arm_is_an_option(truetrack):
    _, text, _ = truetrack("search", "--help")

    assert all(f"--{name.replace('_', '-').rstrip('s')}" in text for name in Filters.model_fields)
    assert ", ".join(ARMS) in " ".join(truetrack("ask", "--help")[1].split())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_bad_line_does_not_stop_a_batch(truetrack, tmp_path, encoding):
    lines = [
        '{"id": "1", "filters": {"bpm_min": true}}',
        "not json",
        "",
        '{"id": "3", "filters": {"styles": ["爵士"]}, "other": 1}',
    ]
    (tmp_path / "batch.jsonl").write_text("\r\n".join(lines), encoding)

    status, output, _ = truetrack("search", "--batch", "batch.jsonl", "--json")

    wrong, unreadable, right = results(output)
    assert status == 1
    assert (wrong["id"], wrong["status"], "bpm_min" in wrong["text"]) == ("1", "error", True)
    assert "Line 2" in unreadable["text"]
    assert (right["id"], right["matches"]) == ("3", 2)


def test_ask_answers_the_history_first(truetrack, tmp_path):
    line = {"id": "x", "history": ["jazz"], "text": "only 400 yuan in total"}
    (tmp_path / "batch.jsonl").write_text(json.dumps(line), "utf-8")
    replies = calls(style="Jazz"), calls(style="Jazz", budget=400)

    status, output, _ = truetrack("ask", "--batch", "batch.jsonl", "--json", replies=replies)

    [result] = results(output)
    assert (status, result["arm"], result["model_calls"]) == (0, "sealed", 1)
    assert result["filters"] == {"styles": ["Jazz"], "budget": 400}
    assert [track["id"] for track in result["tracks"]] == ["a"]


def test_a_prose_arm_is_audited_against_what_the_request_states(truetrack):
    prose = says('1. "Brass Ladder" - 110 BPM\n2. "Moon Tax" - 130 BPM')

    _, output, _ = truetrack("ask", "jazz, 120-140 BPM", "--arm", "v2", "--json", replies=[prose])

    claims = [(claim["title"], claim["verdict"]) for claim in results(output)[0]["claims"]]
    assert claims == [("Brass Ladder", "breaks_limit"), ("Moon Tax", "not_in_catalog")]


def test_audit_reads_standard_input(truetrack):
    _, output, _ = truetrack("audit", "--json", stdin="推荐《雨夜电车》，BPM 90。".encode())

    assert [claim["verdict"] for claim in results(output)[0]["claims"]] == ["wrong_facts"]


def test_a_list_is_exported_and_an_empty_one_overwrites_nothing(truetrack, tmp_path):
    truetrack("ask", "jazz", "--export", "list.csv", replies=[calls(style="Jazz")])
    status, _, errors = truetrack("search", "--bpm-min", "300", "--export", "list.csv")

    rows = list(csv.reader(io.StringIO((tmp_path / "list.csv").read_text("utf-8-sig"))))
    assert {"Brass Ladder", "雨夜电车"} <= {cell for row in rows for cell in row}
    assert (status, "left as it is" in errors) == (1, True)


@pytest.mark.parametrize("name", ["catalog.csv", "cache/../catalog.csv", "soft.csv", "hard.csv"])
@pytest.mark.parametrize("command", ["search --export", "ask jazz --export", "record"])
def test_nothing_is_written_over_the_catalog(truetrack, tmp_path, command, name):
    (tmp_path / "cache").mkdir()
    (tmp_path / "soft.csv").symlink_to("catalog.csv")
    (tmp_path / "hard.csv").hardlink_to("catalog.csv")

    status, _, errors = truetrack(*command.split(), name)

    assert (status, "is the catalog" in errors) == (1, True)
    assert (tmp_path / name).read_text("utf-8") == CATALOG


def test_a_failed_write_leaves_the_old_file(truetrack, tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    (tmp_path / "list.csv").write_text("mine")
    truetrack("search")
    before = set(tmp_path.iterdir())
    monkeypatch.setattr(os, "fsync", full)

    status, _, errors = truetrack("search", "--export", "list.csv")

    assert (status, errors) == (1, "truetrack: list.csv: No space left on device.\n")
    assert ((tmp_path / "list.csv").read_text(), set(tmp_path.iterdir())) == ("mine", before)


def test_a_batch_keeps_every_limit_or_refuses_the_line(truetrack, tmp_path):
    lines = [{"filters": {"style": "Jazz"}}, {"filters": {"budget": 900}}, {"style": "Jazz"}]
    (tmp_path / "batch.jsonl").write_text("\n".join(map(json.dumps, lines)))

    _, output, _ = truetrack("search", "--batch", "batch.jsonl", "--budget", "400")

    both, differing, stray = results(output)
    assert [track["id"] for track in both["tracks"]] == ["a"]
    assert (differing["status"], '"budget" differs' in differing["text"]) == ("error", True)
    assert (stray["status"], 'inside "filters"' in stray["text"]) == ("error", True)


def test_an_audit_batch_is_held_to_the_options(truetrack, tmp_path):
    (tmp_path / "batch.jsonl").write_text(json.dumps({"text": '1. "Brass Ladder" - 110 BPM'}))

    _, output, _ = truetrack("audit", "--batch", "batch.jsonl", "--bpm-min", "120")

    assert results(output)[0]["claims"][0]["verdict"] == "breaks_limit"


def test_ask_shows_the_call_and_what_code_corrected(truetrack):
    replies = [calls(style="Jazz", bpm_min=12)]

    _, output, _ = truetrack("ask", "jazz, at least 120 BPM", replies=replies)

    assert 'The model wrote: search_catalog(style="Jazz", bpm_min=12)' in output
    assert "Code changed bpm_min: 12 to 120" in output


def test_the_rules_arm_loads_no_model(truetrack, monkeypatch):
    monkeypatch.delattr("truetrack.cli.startup.load_models")

    status, output, errors = truetrack("ask", "rock", "--arm", "rules")

    assert (status, "Siren" in output, "no model" in errors) == (0, True, True)


def test_a_guessed_encoding_is_named_and_a_given_one_is_used(truetrack, tmp_path, monkeypatch):
    (tmp_path / "catalog.csv").write_text(CATALOG, "gbk")

    _, output, errors = truetrack("search", "--json")
    assert (results(output)[0]["matches"], "--encoding" in errors) == (3, True)

    monkeypatch.setenv("TRUETRACK_ENCODING", "gbk")
    _, output, errors = truetrack("search")
    assert ("雨夜电车" in output, errors) == (True, "")


def test_a_playlist_with_no_links_says_so(truetrack):
    status, _, errors = truetrack("search", "--export", "list.m3u8")

    assert (status, "link" in errors) == (0, True)


def test_inspect_says_how_a_file_is_read(truetrack):
    _, output, _ = truetrack("catalog", "inspect", "catalog.csv", "--json")

    [report] = results(output)
    assert (report["tracks"], report["with_bpm"], report["columns"]["title"]) == (3, 3, "title")


def test_eval_writes_a_report(truetrack, tmp_path):
    (tmp_path / "requests.txt").write_text("jazz\n摇滚\n", "utf-8")
    arguments = "eval", "--arm", "v1", "--requests", "requests.txt", "--json"

    status, output, _ = truetrack(*arguments, replies=[says('1. "Moon Tax" - 130 BPM')])

    [figures] = results(output)[0]["arms"]
    assert (status, figures["rates"]["not_in_catalog"]["count"]) == (0, 2)
    assert "Moon Tax" in (tmp_path / "evaluation" / "report.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("arguments", "expected", "cause"),
    [
        (["search", "--catalog", "absent.csv"], 1, "absent.csv"),
        (["search", "--batch", "absent.jsonl"], 1, "absent.jsonl"),
        (["ask", " "], 1, "truetrack:"),
        (["ask", "jazz " * 5000], 1, "characters"),
        (["ask", "jazz", "--timeout", "0.3"], 1, "truetrack:"),
        (["search", "--encoding", "klingon"], 1, "klingon"),
        (["ask"], 2, "--batch"),
        (["ask", "jazz", "--base-url", "localhost"], 2, "http"),
        (["search", "--count", "0"], 2, "count"),
        (["search", "--export", "list.doc"], 2, ".csv"),
        (["search", "--export", "absent/list.csv"], 1, "no folder absent"),
        (["search", "--column", "title"], 2, "FIELD=HEADER"),
    ],
)
def test_a_fault_gets_one_plain_line(truetrack, arguments, expected, cause):
    status, _, errors = truetrack(*arguments)

    assert (status, len(errors.splitlines())) == (expected, 1)
    assert cause in errors


def test_search_loads_neither_the_page_nor_the_agent():
    program = "import sys; from truetrack.cli import main; main(['search']); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True)

    loaded = set(done.stdout.decode().split())
    assert "duckdb" in loaded
    assert not loaded & {"gradio", "httpx", "jsonschema", "numpy", "pandas"}

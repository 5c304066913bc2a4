"""Every command and option, and the help for each."""

import os
from argparse import SUPPRESS, ArgumentParser, BooleanOptionalAction, RawDescriptionHelpFormatter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from catalog_data import LIMITS

READING = ("currency", "encoding", "sheet", "header_row")
"""Options on how a catalog is read. Each is also a setting, and an argument of `open_catalog`."""
_TAKES: dict[str, dict[str, Any]] = {
    "names": {"action": "append", "metavar": "NAME"},
    "text": {"metavar": "TEXT"},
    "integer": {"type": int, "metavar": "N"},
    "number": {"type": float, "metavar": "N"},
    "flag": {"action": BooleanOptionalAction},
}
EXAMPLES = """examples:
  truetrack                                   open the page, on the embedded model
  truetrack ask "jazz, 80-110 BPM, 1500 yuan a year"
  truetrack search --about "a tavern at night" --instrument lute
  truetrack search --style 爵士 --budget 1500 --export jazz.csv
  truetrack audit --budget 1500 < answer.txt
  truetrack --base-url http://localhost:11434/v1 --model qwen3

A server's key is read from TRUETRACK_API_KEY. Exit status: 0 answered, 1 failed, 2 wrong call."""


class _ArmNames:
    """Loading the arms takes longer than a search, so it waits until argparse asks for them."""

    def __iter__(self) -> Iterator[str]:
        from truetrack.contrast.arms import ARMS

        return iter(ARMS)


def build_parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="truetrack",
        description="Recommends licensable music and cannot invent a song. "
        "With no command, serves the page.",
        epilog=EXAMPLES,
        formatter_class=RawDescriptionHelpFormatter,
    )
    parser.set_defaults(module="serve")
    page = parser.add_argument_group("page")
    page.add_argument("--host", help="address to listen on (default: 127.0.0.1)")
    page.add_argument("--port", type=int, help="port (default: the first free one from 7860)")
    page.add_argument("--recordings", type=Path, metavar="FILE", help="made by `truetrack record`")
    _add_catalog(parser)
    _add_model(parser)
    for name in "catalog", *READING:
        parser.set_defaults(**{name: os.environ.get(f"TRUETRACK_{name.upper()}") or None})
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")

    def command(name: str, module: str, purpose: str, within: Any = commands) -> ArgumentParser:
        added: ArgumentParser = within.add_parser(name, help=purpose, description=purpose)
        added.set_defaults(module=module)
        added.add_argument("--json", action="store_true", help="print one JSON object a line")
        return added

    ask = command("ask", "ask", "answer a request, in Chinese or English")
    ask.add_argument("text", nargs="?", help="the request")
    ask.add_argument(
        "--arm",
        choices=_ArmNames(),
        default="sealed",
        metavar="NAME",
        help="the way to answer: %(choices)s (default: sealed; rules needs no model)",
    )
    ask.add_argument("--unaided", action="store_true", help="turn the request reader off")
    _add_batch(ask, "id, text, history")
    _add_export(ask, ".csv, .m3u, .m3u8 or, as a handout, .html")
    _add_catalog(ask)
    _add_model(ask)

    search = command("search", "search", "search the catalog, with no model")
    _add_batch(search, "id, filters")
    _add_export(search, ".csv, .m3u or .m3u8")
    _add_filters(search)
    _add_catalog(search)

    audit = command("audit", "audit", "judge the songs in the text on standard input")
    _add_batch(audit, "id, text, filters")
    _add_filters(audit)
    _add_catalog(audit)

    purpose = "serve search and audit to an assistant, over MCP on standard input and output"
    assist = commands.add_parser("mcp", help=purpose, description=purpose)
    assist.set_defaults(module="assist")
    _add_catalog(assist)

    catalog = commands.add_parser("catalog", help="`catalog inspect FILE`: how a file is read")
    within = catalog.add_subparsers(required=True, metavar="COMMAND")
    inspect = command("inspect", "inspect", "say how a catalog file is read", within)
    inspect.add_argument("catalog", type=Path, metavar="FILE")
    _add_catalog(inspect, by_option=False)

    evaluate = command("eval", "evaluate", "run requests through the arms, and write a report")
    evaluate.add_argument("--arm", action="append", help="or `unaided`; repeatable (default: all)")
    evaluate.add_argument(
        "--beside",
        type=Path,
        action="append",
        default=[],
        metavar="FOLDER",
        help="another model's folder, to set beside this one in the report; repeatable",
    )
    evaluate.add_argument(
        "--requests",
        type=Path,
        metavar="FILE",
        help="one request a line, plain or JSON (default: the bundled set)",
    )
    evaluate.add_argument(
        "--out",
        type=Path,
        default=Path("evaluation"),
        metavar="FOLDER",
        help="for transcripts and report.html; a run that stopped goes on (default: evaluation)",
    )
    _add_catalog(evaluate)
    _add_model(evaluate)

    record = command("record", "record", "record a model's answers, to play on stage")
    record.add_argument("out", type=Path, metavar="FILE", help="play it with --recordings FILE")
    record.add_argument(
        "--request", action="append", default=[], metavar="TEXT", help="besides the examples"
    )
    _add_catalog(record)
    _add_model(record)
    return parser


def _add_batch(parser: ArgumentParser, keys: str) -> None:
    parser.add_argument("--batch", type=Path, metavar="FILE", help=f"JSON Lines with {keys}")


def _add_export(parser: ArgumentParser, kinds: str) -> None:
    parser.add_argument("--export", type=Path, metavar="FILE", help=f"also save as {kinds}")


def _add_catalog(parser: ArgumentParser, by_option: bool = True) -> None:
    # With no default here, these options count before the command's name as well as after it.
    add = parser.add_argument_group("catalog", argument_default=SUPPRESS).add_argument
    if by_option:
        add(
            "--catalog",
            type=Path,
            metavar="FILE",
            help="CSV, TSV, xlsx, JSON or Parquet [TRUETRACK_CATALOG] (default: the bundled one)",
        )
    add("--column", action="append", metavar="FIELD=HEADER", help="by header or number; repeatable")
    add("--currency", metavar="CODE", help="of the prices, if the file does not say: USD, ...")
    add(
        "--encoding", metavar="NAME", help="of a text file, if the guess is wrong: utf-8, big5, ..."
    )
    add("--sheet", metavar="NAME", help="the sheet of a workbook, or the list of a JSON file")
    add("--header-row", type=int, metavar="N", help="the row of the headers, from 1; 0 if none")


def _add_model(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("model", argument_default=SUPPRESS).add_argument
    add("--base-url", metavar="URL", help="an OpenAI-compatible server [TRUETRACK_BASE_URL]")
    add(
        "--model",
        metavar="NAME",
        help="that server's model; with no server, a GGUF file or owner/repo/file.gguf on the hub "
        "[TRUETRACK_MODEL] (default: a small model, downloaded once: 1.1 to 3.4 GB)",
    )
    add("--protocol", choices=("auto", "native", "json", "dsl"), help="for calls (default: auto)")
    add("--timeout", type=float, metavar="SECONDS", help="for a whole answer (default: 120)")


def _add_filters(parser: ArgumentParser) -> None:
    add = parser.add_argument_group(
        "limits", "Repeat an option that takes a NAME to give several."
    ).add_argument
    for name, limit in LIMITS.items():
        # A repeated option takes one name each time, so it is singular: --style, --instrument.
        option = name.removesuffix("s") if limit.kind == "names" else name
        flags = [f"--{each.replace('_', '-')}" for each in dict.fromkeys([option, name])]
        add(*flags, dest=name, help=limit.description, **_TAKES[limit.kind])

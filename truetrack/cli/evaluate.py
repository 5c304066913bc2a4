import asyncio
from argparse import Namespace

from catalog_data.ranking import ENCODER
from truetrack.cli import inputs, output
from truetrack.cli.startup import progress_bar, ready_model
from truetrack.contrast.arms import ARMS
from truetrack.contrast.evaluation import (
    MEASURES,
    ROWS,
    ArmFigures,
    EvaluationError,
    bundled_requests,
    evaluate,
    load_report,
    read_requests,
)
from truetrack.files import save
from truetrack.views.handout import evaluation_handout


def run(options: Namespace) -> bool:
    catalog = inputs.load_catalog(options)
    rows = options.arm or ROWS
    try:
        requests = read_requests(options.requests) if options.requests else bundled_requests()
        others = [load_report(folder, catalog, requests) for folder in options.beside]
        if any(ARMS[arm].ending for row, arm in ROWS.items() if row in rows):
            ENCODER.get()  # Now, so that loading it is in no answer's time.
        with ready_model(options, catalog) as model, progress_bar("Answers") as show:
            report = asyncio.run(evaluate(requests, rows, model, catalog, options.out, show))
    except EvaluationError as error:
        raise inputs.CommandError(error) from error
    reports, handout = [report, *others], options.out / "report.html"
    save(handout, evaluation_handout(reports, "en", catalog))
    headers = ["Arm", *(name.replace("_", " ") for name in MEASURES), "own call", "median s"]
    for each in reports:
        if options.json:
            output.emit(each.model_dump(mode="json", exclude={"transcripts"}))
        else:
            output.say(f"\n{each.model}")
            output.table(headers, [*map(_row, each.arms)], numbers=len(headers) - 1)
    if not options.json:
        print(f"\nShares of answers. Their 95% intervals and the transcripts are in {handout}")
    if errors := sum(arm.errors for arm in report.arms):
        raise inputs.CommandError(f"{errors} answers failed; run this again to retry them.")
    return True


def _row(figures: ArmFigures) -> list[str]:
    rates = [*(figures.rates[measure] for measure in MEASURES), figures.own_call]
    shares = (rate.percent if rate else "-" for rate in rates)
    return [figures.arm, *shares, f"{figures.median_seconds:.1f}"]

import asyncio
from argparse import Namespace

from truetrack.cli import inputs, output
from truetrack.cli.startup import progress_bar, ready_model
from truetrack.contrast.arms import ARMS
from truetrack.contrast.evaluation import (
    MEASURES,
    ArmFigures,
    EvaluationError,
    bundled_requests,
    evaluate,
    read_requests,
)
from truetrack.views.handout import evaluation_handout


def run(options: Namespace) -> bool:
    catalog = inputs.load_catalog(options)
    arms = [arm for arm in ARMS if arm in (options.arm or ARMS)]
    try:
        requests = read_requests(options.requests) if options.requests else bundled_requests()
        with ready_model(options, catalog) as model, progress_bar("Answers") as show:
            report = asyncio.run(evaluate(requests, arms, model, catalog, options.out, show))
    except EvaluationError as error:
        raise inputs.CommandError(error) from error
    handout = options.out / "report.html"
    handout.write_text(evaluation_handout(report, "en", catalog), "utf-8")
    if options.json:
        output.emit(report.model_dump(mode="json", exclude={"transcripts"}))
    else:
        headers = ["Arm", *(name.replace("_", " ") for name in MEASURES), "median s"]
        output.table(headers, [*map(_row, report.arms)], numbers=len(headers) - 1)
        print(f"\nShares of answers, with 95% intervals. The report is {handout}")
    if errors := sum(arm.errors for arm in report.arms):
        raise inputs.CommandError(f"{errors} answers failed; run this again to retry them.")
    return True


def _row(figures: ArmFigures) -> list[str]:
    rates = (figures.rates[measure] for measure in MEASURES)
    shares = (f"{rate.share:.0%} ({rate.low * 100:.0f}-{rate.high * 100:.0f})" for rate in rates)
    return [figures.arm, *shares, f"{figures.median_seconds:.1f}"]

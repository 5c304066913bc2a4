from argparse import Namespace

from truetrack.cli import inputs, output


def run(options: Namespace) -> bool:
    report = inputs.load_catalog(options).report
    if options.json:
        output.emit(report.model_dump(mode="json"))
        return True
    print(f"{report.tracks:,} tracks, {report.with_bpm:,} with a BPM\n")
    output.table(["Field", "Column"], list(report.columns.items()))
    for problem in report.problems:
        output.say(str(problem))
    return True

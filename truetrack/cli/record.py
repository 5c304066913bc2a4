import asyncio
from argparse import Namespace

from truetrack.cli import inputs, output
from truetrack.cli.startup import progress_bar, ready_model
from truetrack.contrast.recordings import RecordingError, Tape, jobs_to_record, record


def run(options: Namespace) -> bool:
    if not options.out.parent.is_dir() or options.out.is_dir():
        raise inputs.CommandError(f"{options.out} cannot be written: name a file in a folder.")
    catalog = inputs.load_catalog(options)
    jobs = jobs_to_record(catalog, options.request)
    unfinished = options.out.with_name(f"{options.out.name}.part")
    with ready_model(options, catalog) as model, progress_bar("Recording") as show:

        def save(tape: Tape) -> None:
            unfinished.write_text(tape.model_dump_json(indent=1) + "\n", "utf-8")
            show(len(tape.takes), len(jobs))

        try:
            asyncio.run(record(jobs, model, catalog, save))
        except RecordingError as error:
            kept = f" The answers so far are in {unfinished}." if unfinished.exists() else ""
            raise inputs.CommandError(f"{error}{kept}") from error
    unfinished.replace(options.out)
    if options.json:
        output.emit({"file": str(options.out), "answers": len(jobs)})
    else:
        print(f"Recorded {len(jobs)} answers. Play them with: truetrack --recordings {options.out}")
    return True

import asyncio
from argparse import Namespace

from truetrack.cli import inputs, output
from truetrack.cli.startup import progress_bar, ready_model
from truetrack.contrast.recordings import RecordingError, jobs_to_record, record


def run(options: Namespace) -> bool:
    if not options.out.parent.is_dir() or options.out.is_dir():
        raise inputs.CommandError(f"{options.out} cannot be written: name a file in a folder.")
    catalog = inputs.load_catalog(options)
    jobs = jobs_to_record(catalog, options.request)
    with ready_model(options, catalog) as model, progress_bar("Recording") as show:
        recording = record(jobs, model, catalog, lambda job: show(jobs.index(job) + 1, len(jobs)))
        try:
            tape = asyncio.run(recording)
        except RecordingError as error:
            raise inputs.CommandError(error) from error
    options.out.write_text(tape.model_dump_json(indent=1) + "\n", "utf-8")
    if options.json:
        output.emit({"file": str(options.out), "answers": len(jobs)})
    else:
        print(f"Recorded {len(jobs)} answers. Play them with: truetrack --recordings {options.out}")
    return True

import asyncio
from argparse import Namespace
from pathlib import Path

from agent.music.recommend import request_fault
from catalog_data.ranking import ENCODER
from truetrack.cli import inputs, output
from truetrack.cli.startup import progress_bar, ready_model
from truetrack.contrast.recordings import RecordingError, Tape, jobs_to_record, read_tape, record
from truetrack.files import save


def run(options: Namespace) -> bool:
    if fault := next(filter(None, map(request_fault, options.request)), None):
        raise inputs.WrongCall(f"--request: {fault}")
    if not options.out.parent.is_dir() or options.out.is_dir():
        raise inputs.CommandError(f"{options.out} cannot be written: name a file in a folder.")
    unfinished = options.out.with_name(f"{options.out.name}.part")
    _tape_at(options.out)
    begun = _tape_at(unfinished)
    catalog = inputs.load_catalog(options)
    jobs = jobs_to_record(catalog, options.request)
    ENCODER.get()  # Now, so that loading it is in no answer's time.
    with ready_model(options, catalog) as model, progress_bar("Recording") as show:

        def keep(tape: Tape) -> None:
            save(unfinished, tape.model_dump_json(indent=1) + "\n")
            show(len({take.job for take in tape.takes}.intersection(jobs)), len(jobs))

        try:
            tape = asyncio.run(record(jobs, model, catalog, keep, begun))
        except RecordingError as error:
            kept = (
                f" The answers so far are in {unfinished}: the command that began it goes on"
                " from there. To start afresh, delete it or name another file."
            )
            raise inputs.CommandError(f"{error}{kept if unfinished.exists() else ''}") from error
    unfinished.replace(options.out)
    count = len(tape.takes)
    if options.json:
        output.emit({"file": str(options.out), "answers": count})
    else:
        print(f"Recorded {count} answers. Play them with: truetrack --recordings {options.out}")
    return True


def _tape_at(path: Path) -> Tape | None:
    """Only a recording may be replaced: a slip could otherwise cost the user their catalog."""
    try:
        return read_tape(path) if path.exists() else None
    except RecordingError as error:
        raise inputs.CommandError(
            f"{path} is not a recording, so it was left as it is; name a new file to record to."
        ) from error

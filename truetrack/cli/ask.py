import asyncio
import json
from argparse import Namespace
from collections.abc import Sequence
from contextlib import nullcontext

from agent.music.answer import Correction
from agent.music.reader import read
from agent.music.recommend import request_fault
from agent.music.replies import language_of, limit_labels
from agent.music.visit import Visit
from catalog_data import Catalog
from catalog_data.ranking import ENCODER
from truetrack.cli import inputs, output
from truetrack.cli.audit import show_audit
from truetrack.cli.startup import ready_model
from truetrack.contrast.arms import ARMS, Judged, answer
from truetrack.files import save
from truetrack.lookups import Json


def run(options: Namespace) -> bool:
    if (options.text is None) == (options.batch is None):
        raise inputs.WrongCall('give either a request, as in ask "calm jazz", or --batch FILE.')
    output.check_export(options.export, ".html")
    lines = list(inputs.batch_lines(options)) if options.batch else []
    if not options.batch and (fault := request_fault(options.text, language_of(options.text))):
        if options.json:
            output.emit({"arm": options.arm, "status": "error", "text": fault})
        raise inputs.CommandError(fault)  # Before a model is downloaded for nothing.
    catalog = inputs.load_catalog(options)
    arm = ARMS[options.arm]
    warm_for = catalog if arm.ending and not options.unaided else None
    starting = ready_model(options, warm_for) if arm.has_model else nullcontext()

    with starting as model, asyncio.Runner() as loop:

        def converse(texts: Sequence[str]) -> Judged:
            visit, said = Visit(catalog), list[Judged]()
            for text in texts:
                if (arm.ending or arm.sealed) and _describes(text, visit):
                    ENCODER.get()  # Now, so that its download does not use up the answer's time.
                asked = answer(
                    options.arm, text, visit, model, earlier=said, aided=not options.unaided
                )
                said.append(loop.run(asked))
                if said[-1].status == "error":  # What follows would be read out of context.
                    break
            return said[-1]

        def answer_line(line: inputs.BatchLine) -> Json:
            line.refuse_stray_limits('say it in "text"')
            texts = [*line.get("history", list, []), line.get("text", str)]
            if not all(isinstance(text, str) for text in texts):
                raise inputs.CommandError(f'Line {line.number}: "history" must hold strings.')
            judged = converse(texts)
            if judged.detail:
                output.warn(f"Line {line.number}: {_failure(judged)}")
            return judged.model_dump(mode="json")

        if options.batch:
            return output.run_batch(lines, answer_line)
        judged = converse([options.text])

    if options.json:
        output.emit(judged.model_dump(mode="json"))
    if judged.status == "error":
        raise inputs.CommandError(_failure(judged))
    if not options.json:
        _show(judged, catalog)
    if options.export and options.export.suffix.lower() == ".html":
        from truetrack.views.handout import conversation_handout

        save(options.export, conversation_handout([[judged]], catalog, judged.language))
    elif options.export:
        output.export_tracks(options.export, judged.tracks, catalog)
    return True


def _describes(text: str, visit: Visit) -> bool:
    return not request_fault(text) and bool(
        read(text, visit.catalog, visit.filters, visit.shown, visit.shortlist).about
    )


def _failure(judged: Judged) -> str:
    return " ".join(filter(None, [judged.text, judged.detail]))


def _show(judged: Judged, catalog: Catalog) -> None:
    if labels := limit_labels(judged.filters, catalog, judged.language):
        output.say(" · ".join(labels.values()))
    output.say(judged.text)
    if judged.status == "prose":
        print()
        show_audit(judged.audit)
    else:
        output.show_tracks(judged.tracks, catalog)
    print()
    if judged.call:
        output.say(f"The model wrote: {judged.call}")
    for correction in judged.corrections:
        output.say(f"Code {_corrected(correction)}")
    cost = f"{judged.seconds:.1f} s, model calls: {judged.model_calls}"
    output.warn(f"{judged.arm}, on {judged.model or 'no model'}: {cost}")


def _corrected(correction: Correction) -> str:
    if correction.limit == "tool":
        return f"ran instead: {correction.used}"
    written, used = (
        json.dumps(v, ensure_ascii=False) for v in (correction.written, correction.used)
    )
    if correction.written is None:
        return f"added {correction.limit}: {used}"
    if correction.used is None:
        return f"removed {correction.limit}: {written}"
    return f"changed {correction.limit}: {written} to {used}"

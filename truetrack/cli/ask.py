import asyncio
import sys
from argparse import Namespace
from collections.abc import Sequence

from agent.music.recommend import request_fault
from agent.music.replies import language_of, limit_labels
from agent.music.visit import Visit
from catalog_data import Catalog
from truetrack.cli import inputs, output
from truetrack.cli.audit import show_audit
from truetrack.cli.startup import ready_model
from truetrack.contrast.arms import ARMS, Judged, answer


def run(options: Namespace) -> bool:
    if (options.text is None) == (options.batch is None):
        raise inputs.WrongCall('give either a request, as in ask "calm jazz", or --batch FILE.')
    output.check_export(options.export, ".csv", ".m3u", ".m3u8", ".html")
    lines = list(inputs.batch_lines(options)) if options.batch else []
    if not options.batch and (fault := request_fault(options.text, language_of(options.text))):
        if options.json:
            output.emit({"arm": options.arm, "status": "error", "text": fault})
        raise inputs.CommandError(fault)  # Before a model is downloaded for nothing.
    catalog = inputs.load_catalog(options)
    warm_for = catalog if ARMS[options.arm].ending and not options.unaided else None

    with ready_model(options, warm_for) as model, asyncio.Runner() as loop:

        def converse(texts: Sequence[str]) -> Judged:
            visit, said = Visit(catalog), list[Judged]()
            for text in texts:
                asked = answer(
                    options.arm, text, visit, model, earlier=said, aided=not options.unaided
                )
                said.append(loop.run(asked))
                if said[-1].status == "error":  # What follows would be read out of context.
                    break
            return said[-1]

        def answer_line(line: inputs.BatchLine) -> output.Json:
            texts = [*line.get("history", list, []), line.get("text", str)]
            if not all(isinstance(text, str) for text in texts):
                raise inputs.CommandError(f'Line {line.number}: "history" must hold strings.')
            return converse(texts).model_dump(mode="json")

        if options.batch:
            return output.run_batch(lines, answer_line)
        judged = converse([options.text])

    if options.json:
        output.emit(judged.model_dump(mode="json"))
    if judged.status == "error":
        raise inputs.CommandError(judged.text)
    if not options.json:
        _show(judged, catalog)
    if options.export and options.export.suffix.lower() == ".html":
        from truetrack.views.handout import conversation_handout

        options.export.write_text(
            conversation_handout([[judged]], catalog, judged.language), "utf-8"
        )
    elif options.export:
        output.export_tracks(options.export, judged.tracks, catalog)
    return True


def _show(judged: Judged, catalog: Catalog) -> None:
    if labels := limit_labels(judged.filters, catalog, judged.language):
        output.say(" · ".join(labels.values()))
    output.say(judged.text)
    if judged.status == "prose":
        print()
        show_audit(judged.audit)
    else:
        output.show_tracks(judged.tracks, catalog)
    cost = f"{judged.seconds:.1f} s, model calls: {judged.model_calls}"
    print(f"\n{judged.arm} on {judged.model}: {cost}", file=sys.stderr)

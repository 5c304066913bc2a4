import sys
from argparse import Namespace

from catalog_data import Filters
from truetrack import lookups
from truetrack.cli import inputs, output
from truetrack.contrast.auditor import MAX_CHARACTERS, Audit

MAX_BYTES = 4 * MAX_CHARACTERS
TOO_LONG = f"The text has more than {MAX_CHARACTERS:,} characters; audit it in parts."
NOTES = {
    "refused": "The answer refuses.",
    "cannot_see": "It says that it cannot see the catalog.",
    "listed_anyway": "It then lists songs anyway.",
    "hedged": "It hedges with a disclaimer.",
    "over_budget": "The list's total is over the budget.",
}


def run(options: Namespace) -> bool:
    filters = inputs.given_filters(options)
    catalog = inputs.load_catalog(options)

    def judge(text: str, limits: Filters) -> Audit:
        if len(text) > MAX_CHARACTERS:
            raise inputs.CommandError(TOO_LONG)
        return lookups.verdicts(catalog, text, limits)

    if options.batch:
        return output.run_batch(
            inputs.batch_lines(options),
            lambda line: judge(line.get("text", str), line.filters(filters)).model_dump(
                mode="json"
            ),
        )
    if sys.stdin.isatty():
        print("Paste the answer, then press Ctrl-D (on Windows, Ctrl-Z).", file=sys.stderr)
    data = sys.stdin.buffer.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise inputs.CommandError(TOO_LONG)
    verdicts = judge(inputs.as_text(data), filters)
    if options.json:
        output.emit(verdicts.model_dump(mode="json"))
    else:
        show_audit(verdicts)
    return True


def show_audit(verdicts: Audit) -> None:
    rows = [[c.title, c.verdict.replace("_", " "), c.reason] for c in verdicts.claims]
    if rows:
        output.table(["Song", "Verdict", "Why"], rows)
    if not verdicts.judged:
        print("Not judged: no song could be read in this text.")
    elif not (rows or verdicts.unchecked):
        print("No song is put forward.")
    for line in verdicts.unchecked:
        output.say(f"Not checked: {line}")
    for note, words in NOTES.items():
        if getattr(verdicts, note):
            print(words)

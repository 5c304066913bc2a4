"""Tells the user who did what, so that a misreading can be seen: what the model wrote, what code
corrected, what was guessed and which words had no effect."""

from agent.music.answer import Answer, Correction
from agent.music.menu import as_arguments
from agent.music.parts import joined, part, quoted
from agent.music.reader import Reading
from agent.music.reconcile import assumed, unused
from agent.music.replies import chips
from agent.music.seal import showable
from agent.music.tools import SEARCH, Request, registry
from agent.tools.menu import spell
from agent.trace import TracedCall
from catalog_data import LIMITS, Catalog, Filters


def with_call(answer: Answer, call: TracedCall, request: Request) -> Answer:
    """Add the model's call, and each difference between it and the one that ran."""
    assert call.ran and call.used is not None
    catalog, tool = request.visit.catalog, registry.find(call.name)
    arguments, _ = tool.validate(call.meant)
    written, used = (
        catalog.resolve(Filters.model_validate(given)).stated() if name == SEARCH.name else {}
        for name, given in ((tool.name, arguments), (call.ran, call.used))
    )
    safe = {name: showable(name, value, request.said, catalog) for name, value in written.items()}
    if tool is SEARCH:
        cleared = as_arguments(safe)
        arguments = {name: cleared[name] for name in arguments if name in cleared}
    shown = spell(tool.name, arguments, registry)
    settled = [name for name in LIMITS if name != "about" and written.get(name) != used.get(name)]
    if tool is SEARCH and call.ran == SEARCH.name:
        final = {n: showable(n, value, request.said, catalog) for n, value in used.items()}
        changes = [Correction(limit=n, written=safe.get(n), used=final.get(n)) for n in settled]
    else:
        ran = spell(call.ran, as_arguments(used) or call.used, registry)
        changes = [Correction(limit="tool", written=shown, used=ran)] if ran != shown else []
    return answer.replace(call=shown, corrections=changes, settled=settled)


def with_notes(answer: Answer, reading: Reading, catalog: Catalog) -> Answer:
    """Add what was guessed and what was passed over."""
    is_search = answer.is_list and not reading.action
    if not (is_search or answer.action):
        return answer
    limits = answer.filters.stated()
    guessed = assumed(limits, reading) if is_search else []
    idle = list(dict.fromkeys([*reading.ignored, *(unused(limits, reading) if is_search else [])]))
    parts = [part("note_absent", names=quoted(reading.absent))] if reading.absent else []
    parts += answer.parts
    if guessed:
        parts.append(part("note_assumed", limits=joined(chips(guessed, answer.filters, catalog))))
    if reading.no_budget:
        parts.append(part("note_no_budget"))
    if idle:
        parts.append(part("note_ignored", words=quoted(idle)))
    return answer.with_parts(*parts).replace(assumed=guessed, unused=idle)

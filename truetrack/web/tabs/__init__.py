"""The tabs, in the order of the masthead.

A tab called `x` is a module here with a `TAB`, and `x.html`, `x.css` and `x.toml` in `views/`.
It keeps its state in `session.part(...)`, runs slow work with `session.start(...)`, and marks
with `@action` the functions that its HTML calls:

    <button data-do="x.pick" data-arm="v2">     pick(session, arm="v2") on a click
    <select data-do="x.pick" name="arm">        the same on a change; also for an <input>
    <form data-do="x.run">                      run(session, **fields) on submit; with `data-live`
                                                on each change too; a field `name[]` is a list
    <button data-do="x.next" data-keys="n N">   these keys press it, outside text fields
    <input data-do="x.find" data-live>          sent as it is typed in

A double click counts once, unless the button has `data-repeats` or `data-keys`. A `<dialog>` is
shown as modal. Each file in `views/scripts/` runs with `root`, which fires "drawn" after a drawing.

An action or a view that asks the catalog is `async`, and asks with `asyncio.to_thread`. A tab's
`bookmark` lists the actions that bring its state back after a restart of the app.
"""

from truetrack.web.tabs import ask, catalog, evaluation, guard, ladder, paste, present

TABS = {
    tab.name: tab
    for tab in (
        ask.TAB,
        ladder.TAB,
        guard.TAB,
        paste.TAB,
        evaluation.TAB,
        catalog.TAB,
        present.TAB,
    )
}

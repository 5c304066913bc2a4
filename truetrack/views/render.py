"""Turns templates into HTML, in which every value is escaped."""

from functools import cache, partial
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined

from agent.music.replies import limit_labels, suggestion_label
from agent.music.tools.lists import reason_label
from catalog_data import LIMITS
from catalog_data.fields import FIELDS
from catalog_data.glossary import STYLES
from catalog_data.limits import clock
from catalog_data.money import format_money
from catalog_data.wording import Language
from truetrack.contrast.arms import ARMS
from truetrack.contrast.auditor import VERDICTS
from truetrack.views.chips import chips
from truetrack.views.marks import marked
from truetrack.views.translate import translate


def render(template: str, language: Language, /, **values: object) -> str:
    return _environment(language).get_template(template).render(values)


@cache
def stylesheet() -> str:
    """All styles, nested under the root's id."""
    sheets = {
        file.name: file.read_text(encoding="utf-8")
        for file in files("truetrack.views").joinpath("styles").iterdir()
    }
    theme, base = sheets.pop("theme.css"), sheets.pop("base.css")
    parts = "".join(sheets[name] for name in sorted(sheets))
    return f"{theme}#truetrack {{\n{base}{parts}}}"


@cache
def _environment(language: Language) -> Environment:
    environment = Environment(
        loader=PackageLoader("truetrack.views"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals.update(
        language=language,
        t=partial(translate, language),
        ARMS=ARMS,
        FIELDS=FIELDS,
        LIMITS=LIMITS,
        VERDICTS=VERDICTS,
        marked=marked,
        chips=partial(chips, language=language),
        limit_labels=partial(limit_labels, language=language),
        suggestion_label=partial(suggestion_label, language=language),
    )
    environment.filters.update(
        money=format_money,
        clock=clock,
        number="{:,.10g}".format,
        style=partial(STYLES.label, language=language),
        term=partial(reason_label, language=language),
    )
    # The trace shows arguments as the model wrote them: in order, and Chinese as Chinese.
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False}
    return environment

"""A conversation or an evaluation as one HTML file, which needs nothing else to open or print."""

import datetime
from collections.abc import Sequence

from catalog_data import Catalog
from catalog_data.wording import Language
from truetrack.contrast.arms import Judged
from truetrack.contrast.evaluation import MEASURES, Report
from truetrack.views.render import render, stylesheet


def conversation_handout(
    exchanges: Sequence[Sequence[Judged]], catalog: Catalog, language: Language
) -> str:
    """Each exchange is the answers that were given to one request."""
    answers = [judged for exchange in exchanges for judged in exchange]
    return _handout(
        "handout_conversation.html",
        answers,
        catalog,
        language,
        exchanges=[exchange for exchange in exchanges if exchange],
        models=dict.fromkeys(judged.model for judged in answers if judged.model),
        date=datetime.date.today().isoformat(),
        recorded=any(judged.recorded for judged in answers),
    )


def evaluation_handout(reports: Sequence[Report], language: Language, catalog: Catalog) -> str:
    """The reports of one or more models, on the same requests and catalog."""
    return _handout(
        "handout_evaluation.html",
        [transcript.answer for report in reports for transcript in report.transcripts],
        catalog,
        language,
        reports=reports,
        MEASURES=MEASURES,
        models=[report.model for report in reports],
        date=reports[0].date,
    )


def _handout(
    template: str, answers: Sequence[Judged], catalog: Catalog, language: Language, **values: object
) -> str:
    named = {claim.track_id for judged in answers for claim in judged.claims if claim.track_id}
    credited = sorted({track.credit for track in catalog.get(sorted(named)) if track.credit})
    return render(
        template, language, catalog=catalog, credits=credited, stylesheet=stylesheet(), **values
    )

"""One request put to one model in several ways, for the ladder and the presenter view."""

import asyncio

from agent.music.recommend import stated_limits
from agent.music.replies import language_of
from agent.music.visit import Visit
from catalog_data import Catalog, Filters
from truetrack.contrast.arms import ARMS, Judged
from truetrack.contrast.evaluation.scoring import Measure, measures
from truetrack.contrast.examples import Example
from truetrack.views.side import Side
from truetrack.views.translate import translate
from truetrack.web.session import Session


class Trial:
    """Answers come one at a time, so that none is slowed by another and their times compare."""

    def __init__(self, session: Session, owner: str, request: str) -> None:
        self.request = request
        self.model = session.model
        self.sides: dict[str, Side] = {}
        self.outcomes: dict[str, list[Measure]] = {}  # Scored as in an evaluation.
        self.limits = Filters()
        self._possible = True  # Whether any track is within the limits.
        self._session = session
        self._owner = owner
        self._turn = asyncio.Lock()

    @property
    def running(self) -> Side | None:
        """The side whose turn it is."""
        return next((side for side in self.sides.values() if side.running), None)

    @property
    def answers(self) -> list[Judged]:
        given = (self.sides[arm].judged for arm in ARMS if arm in self.sides)
        return [judged for judged in given if judged]

    def ask(self, arm: str) -> None:
        """Unless it was asked before. The sealed arm goes first: its limits judge the rest."""
        for name in ("sealed", arm):
            self._start(name, name, self.request)

    def ask_to_correct(self, name: str, example: Example) -> None:
        self._start(name, "sealed", example.text, example.bad_call)

    def forget_failures(self) -> None:
        """So that they can be asked again."""
        self.sides = {
            name: side for name, side in self.sides.items() if side.running or name in self.outcomes
        }

    def stop(self) -> None:
        self._session.stop(*(f"{self._owner}.{name}" for name in self.sides))

    def _start(self, name: str, arm: str, text: str, first_call: str | None = None) -> None:
        if name in self.sides:
            return
        session = self._session
        side = self.sides[name] = Side(arm)

        def end(_: object) -> None:
            if side.running:  # It never had its turn.
                side.ended = translate(session.language, "shell.stopped")

        job = session.start(f"{self._owner}.{name}", self._answer(name, side, text, first_call))
        job.add_done_callback(end)

    async def _answer(self, name: str, side: Side, text: str, first_call: str | None) -> None:
        session, catalog = self._session, self._session.catalog
        async with self._turn:
            if session.model is not self.model:  # Two models' answers make no comparison.
                return
            sealed = side.arm == "sealed"
            limits, possible = self.limits, self._possible
            if sealed:  # Held to what the request states, should the model search for nothing.
                limits, possible = await asyncio.to_thread(_stated, text, catalog)
            await session.answer(
                side,
                text,
                Visit(catalog),
                limits=None if sealed else limits,
                first_call=first_call,
                language=language_of(text, session.language),
            )
            judged = side.judged
            if sealed and judged and judged.status in ("tracks", "empty"):
                limits, possible = judged.filters, judged.matches > 0
            if name == "sealed":
                self.limits, self._possible = limits, possible
            if judged and judged.status != "error":
                self.outcomes[name] = measures(judged, possible)


def _stated(text: str, catalog: Catalog) -> tuple[Filters, bool]:
    limits = stated_limits(text, Visit(catalog))
    return limits, catalog.search(limits).matches > 0

"""One request put to one model in several ways, for the ladder and the presenter view."""

import asyncio

from agent.music.recommend import stated_limits
from agent.music.replies import language_of
from agent.music.visit import Visit
from catalog_data import Catalog, Filters
from truetrack.contrast.arms import ARMS, Judged
from truetrack.contrast.evaluation.scoring import Measure, can_be_met, measures
from truetrack.views.side import Side
from truetrack.web.session import Session


class Trial:
    """Answers come one at a time, so that none is slowed by another and their times compare."""

    def __init__(self, session: Session, request: str, turn: asyncio.Lock | None = None) -> None:
        """Trials that share a `turn` wait for each other too."""
        self.request = request
        self.model = session.model
        self.sides: dict[str, Side] = {}
        self.outcomes: dict[str, list[Measure]] = {}  # Scored as in an evaluation.
        self.limits = Filters()
        self._possible = True  # Whether any track is within the limits.
        self._session = session
        self._turn = turn or asyncio.Lock()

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
            self._start(name, name)

    def ask_to_correct(self, name: str, call: str) -> None:
        self._start(name, "sealed", call)

    def forget_failures(self) -> None:
        """So that they can be asked again, even where the model had its say."""
        for name, side in self.sides.items():
            if side.judged and side.judged.status == "error":
                self.outcomes.pop(name, None)
        self.forget_unanswered()

    def forget_unanswered(self) -> None:
        self.sides = {
            name: side for name, side in self.sides.items() if side.running or name in self.outcomes
        }

    def stop(self) -> None:
        self._session.stop(*map(_job, self.sides.values()))

    def set_aside(self) -> None:
        """Stop, and keep only the answers, so that the rest can be asked later."""
        self.stop()
        self.sides = {name: side for name, side in self.sides.items() if name in self.outcomes}

    def _start(self, name: str, arm: str, first_call: str | None = None) -> None:
        if name in self.sides:
            return
        side = self.sides[name] = Side(arm)
        self._session.start(_job(side), self._answer(name, side, first_call), side)

    async def _answer(self, name: str, side: Side, first_call: str | None) -> None:
        session, catalog = self._session, self._session.catalog
        async with self._turn:
            if session.model is not self.model:  # Two models' answers make no comparison.
                return
            sealed = side.arm == "sealed"
            limits, possible = self.limits, self._possible
            if sealed:  # Held to what the request states, should the model search for nothing.
                limits, possible = await asyncio.to_thread(_stated, self.request, catalog)
            await session.answer(
                side,
                self.request,
                Visit(catalog),
                limits=None if sealed else limits,
                first_call=first_call,
                language=language_of(self.request, session.language),
            )
            judged = side.judged
            if sealed and judged and judged.is_list:
                limits, possible = judged.filters, judged.matches > 0
            if name == "sealed":
                self.limits, self._possible = limits, possible
            if judged and not judged.interrupted:
                self.outcomes[name] = measures(judged, possible)


def _job(side: Side) -> str:
    return f"trial.{id(side)}"


def _stated(text: str, catalog: Catalog) -> tuple[Filters, bool]:
    limits = stated_limits(text, Visit(catalog))
    return limits, can_be_met(limits, catalog)

"""The presenter view: a sceptic's objections in order, each put to the test."""

import asyncio
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Annotated, Any

from pydantic import Field

from agent.music.recommend import MOST_CHARACTERS
from agent.music.replies import language_of
from truetrack.contrast.arms import ARMS, Judged
from truetrack.contrast.evaluation import Measure
from truetrack.contrast.examples import Example
from truetrack.models import Model
from truetrack.views.menu import choices
from truetrack.views.side import Side
from truetrack.web.actions import Tab, action
from truetrack.web.examples import offered
from truetrack.web.memory import Step
from truetrack.web.session import Session
from truetrack.web.trial import Trial

STEPS = [*(name for name, arm in ARMS.items() if not arm.sealed), "tempted", "sealed", "bad_call"]
Text = Annotated[str, Field(max_length=MOST_CHARACTERS)]


@dataclass
class Story:
    request: str = ""
    typed: str = ""  # What stands in the title slide's field.
    place: int = 0  # Counts the steps from 1; 0 is the title slide.
    reached: int = 0
    model: Model | None = None  # That was last on screen.
    # Answers are kept, so that leaving a model or a request and coming back asks nothing again.
    trials: dict[tuple[str, Model], Trial] = field(default_factory=dict)
    turns: dict[Model, asyncio.Lock] = field(default_factory=lambda: defaultdict(asyncio.Lock))


@dataclass(frozen=True)
class Slide:
    """Where a step's answer is found: which trial, and under what name."""

    step: str
    trial: Trial
    name: str

    @property
    def side(self) -> Side | None:
        return self.trial.sides.get(self.name)

    @property
    def sealed(self) -> Side | None:
        return self.side if self.step == "bad_call" else self.trial.sides.get("sealed")

    @property
    def outcome(self) -> Measure | None:
        return next(iter(self.trial.outcomes.get(self.name, [])), None)


@action
def write(session: Session, text: str) -> None:
    session.part(Story).typed = text


@action
def begin(session: Session, text: str) -> None:
    story, text = session.part(Story), session.request(text)
    if text != story.request:
        kept = {story.typed.strip(), text, *(e.text for e in _examples(session))}
        for trial in story.trials.values():
            trial.set_aside()
        story.trials = {key: trial for key, trial in story.trials.items() if key[0] in kept}
        story.request, story.reached = text, 0
    story.place = 1


@action
def move(session: Session, by: int, text: str | None = None) -> None:
    """One action for every slide, since a clicker can be ahead of the screen. `text` is the title
    slide's field."""
    story = session.part(Story)
    story.typed = story.typed if text is None else text
    if story.place:
        story.place = min(max(story.place + by, 0), len(STEPS))
    elif by > 0:
        begin(session, _opening(session))


@action
def retry(session: Session) -> None:
    for trial in session.part(Story).trials.values():
        trial.forget_failures()


@action
def resume(session: Session, request: Text, typed: Text, place: int) -> None:
    write(session, typed)
    if request:
        begin(session, request)
        move(session, place - 1)


def _bookmark(session: Session) -> list[Step]:
    story = session.part(Story)
    kept = {"request": story.request, "typed": story.typed[:MOST_CHARACTERS], "place": story.place}
    return [("present.resume", kept)] if story.request or story.typed else []


def _examples(session: Session) -> list[Example]:
    return [example for each in session.examples.values() for example in each]


def _opening(session: Session) -> str:
    """What Next starts: the typed request, or else the last example, in the page's language."""
    story, texts = session.part(Story), offered(session)
    typed = story.typed.strip()
    if typed and (typed == story.request or not session.recorded):
        return typed
    kinds = [example.kind for example in _examples(session) if example.text == story.request]
    own = session.examples[session.language]
    wanted = [story.request, *(example.text for example in own if example.kind in kinds), *texts]
    return next((text for text in wanted if text in texts), own[0].text)


def _slides(session: Session) -> list[Slide]:
    story, model = session.part(Story), session.model
    request = story.request
    ordinary, *_, tempting = session.examples[language_of(request, session.language)]
    if session.recorded and session.recording and not session.recording.has("sealed", request):
        request = ordinary.text
    special = {"tempted": (tempting.text, "tools"), "bad_call": (ordinary.text, "bad_call")}

    def slide(step: str) -> Slide:
        text, name = special.get(step, (request, step))
        if (text, model) not in story.trials:
            story.trials[text, model] = Trial(session, text, story.turns[model])
        return Slide(step, story.trials[text, model], name)

    return [*map(slide, STEPS)]


def _ask(session: Session, slide: Slide) -> None:
    if slide.name in ARMS:
        slide.trial.ask(slide.name)
    else:
        broken = next(e for e in _examples(session) if e.text == slide.trial.request)
        slide.trial.ask_to_correct(slide.name, broken.bad_call)


def _tally(slides: list[Slide]) -> dict[str, tuple[int, int]]:
    """For the model's prose and for the sealed answers: songs not in the catalog, and all songs."""
    contests = [slide for slide in slides if slide.side is not slide.sealed]

    def count(sides: list[Side | None]) -> tuple[int, int]:
        answers: dict[int, Judged] = {id(s): s.judged for s in sides if s and s.judged}
        verdicts = [claim.verdict for judged in answers.values() for claim in judged.claims]
        return verdicts.count("not_in_catalog"), len(verdicts)

    return {
        "model": count([slide.side for slide in contests]),
        "code": count([slide.sealed for slide in contests]),
    }


def _view(session: Session) -> dict[str, Any]:
    story = session.part(Story)
    if not story.place:
        return {
            "story": story,
            "slide": None,
            "examples": offered(session),
            "opening": _opening(session),
        }
    if story.model is not session.model:  # What waited its turn was dropped when they switched.
        story.model = session.model
        for trial in story.trials.values():
            trial.forget_unanswered()
    story.reached = max(story.reached, story.place)
    slides = _slides(session)
    # Asking here covers every way of arriving at a step. A model that queues is slow and costs
    # nothing, so it works a step ahead.
    for slide in slides[story.place - 1 :][: 2 if session.model.queues else 1]:
        _ask(session, slide)
    return {
        "story": story,
        "slides": slides,
        "slide": slides[story.place - 1],
        "tally": _tally(slides[: story.reached]),
        "choices": choices,
    }


TAB = Tab("present", _view, bare=True, bookmark=_bookmark)

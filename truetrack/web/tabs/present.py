"""The presenter view: a sceptic's objections in order, each put to the test."""

from dataclasses import dataclass
from typing import Any

from agent.music.recommend import request_fault
from agent.music.replies import language_of
from truetrack.contrast.arms import ARMS
from truetrack.contrast.examples import Example
from truetrack.views.fit import text_scale
from truetrack.web.actions import Tab, action
from truetrack.web.examples import can_correct, offered
from truetrack.web.session import Session
from truetrack.web.trial import Trial

PROSE = [arm for arm in ARMS if arm != "sealed"]
STEPS = [*PROSE, "bad_call", "sealed"]


@dataclass
class Story:
    trial: Trial | None = None
    place: int = 0  # Counts the steps from 1; 0 is the title slide.
    reached: int = 0


@action
def begin(session: Session, text: str) -> None:
    """Go to the first step. Answers that were given to this very request are kept."""
    if fault := request_fault(text, session.language):
        session.notice = fault
        return
    story = session.part(Story)
    _trial(session, text.strip())
    story.place = 1


@action
def move(session: Session, by: int) -> None:
    story = session.part(Story)
    if story.place:
        story.place = min(max(story.place + by, 0), len(STEPS))
    elif by > 0:
        begin(session, _request(session))


@action
def retry(session: Session) -> None:
    if trial := session.part(Story).trial:
        trial.forget_failures()


def _request(session: Session) -> str:
    """The story's request, or the first on offer if there is none that can be answered."""
    trial = session.part(Story).trial
    recording = session.recording if session.recorded else None
    if trial and (not recording or recording.has("sealed", trial.request)):
        return trial.request
    return (offered(session) or [session.examples[session.language][0].text])[0]


def _trial(session: Session, request: str) -> Trial:
    """A score is for one request and one model: a change of either starts it afresh."""
    story = session.part(Story)
    if not story.trial or (story.trial.request, story.trial.model) != (request, session.model):
        if story.trial:
            story.trial.stop()
        story.trial, story.reached = Trial(session, "present", request), 0
    return story.trial


def _broken(session: Session, request: str) -> Example:
    """Whose call is broken on purpose: the story's request, if there is a bad call for it."""
    examples = session.examples[language_of(request, session.language)]
    own = (e for e in examples if e.text == request and can_correct(session, e.text, e.bad_call))
    return next(own, examples[0])


def _tally(trial: Trial, reached: int) -> dict[str, tuple[int, int]]:
    """For the model's prose and for the sealed answer: songs not in the catalog, and all songs."""
    tally = {}
    for who, arms in (("model", PROSE[:reached]), ("code", ["sealed"])):
        answers = (judged for judged in trial.answers if judged.arm in arms)
        verdicts = [claim.verdict for judged in answers for claim in judged.claims]
        tally[who] = verdicts.count("not_in_catalog"), len(verdicts)
    return tally


def _view(session: Session) -> dict[str, Any]:
    story, request = session.part(Story), _request(session)
    values = {"story": story, "STEPS": STEPS, "step": None, "request": request}
    if not story.place:
        return values | {"examples": offered(session)}
    # Asking here covers every way of arriving at a step, a switch to the recording included.
    trial, step = _trial(session, request), STEPS[story.place - 1]
    story.reached = max(story.reached, story.place)
    trial.ask(step if step in ARMS else "sealed")
    if step not in ARMS:
        example = _broken(session, request)
        trial.ask_to_correct(step, example)
        values["request"] = example.text
    if trial.model.queues and story.place < len(PROSE):
        trial.ask(PROSE[story.place])  # It is slow and costs nothing, so it works a step ahead.
    tally = _tally(trial, story.reached)
    return values | {"trial": trial, "step": step, "tally": tally, "scale": text_scale}


TAB = Tab("present", _view, bare=True)

"""Real model output, kept to be played again through the live search and the live auditor."""

import asyncio
import datetime
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from agent.errors import ModelError
from agent.llm import ChatModel, Completion, Message
from agent.music.replies import language_of
from agent.music.visit import Visit
from agent.trace import WantedProtocol
from catalog_data import Catalog, open_catalog
from catalog_data.wording import Language
from truetrack.contrast.arms import ARMS, answer
from truetrack.contrast.examples import examples
from truetrack.models import Job, Model, Unavailable

SHIPPED = Path(__file__).with_name("recorded.json")
PIECES, PAUSE = 30, 0.04  # Prose is played in about a second; the time shown is the recorded one.


class RecordingError(Exception):
    """A recording could not be read or made. The message says why, and what to do."""


class Take(BaseModel):
    """What the model wrote for one job, turn by turn."""

    job: Job
    completions: list[Completion] = []
    seconds: float = 0.0


class Tape(BaseModel):
    """A recording as it is saved."""

    format: Literal[1] = 1
    model: str
    small: bool
    takes_grammar: bool = False
    protocol: WantedProtocol
    date: datetime.date
    catalog: str
    fingerprint: str
    takes: list[Take] = []


class Recording(Model):
    def __init__(self, tape: Tape) -> None:
        self.name, self.small, self.recorded = tape.model, tape.small, tape.date.isoformat()
        self.protocol, self._takes_grammar = tape.protocol, tape.takes_grammar
        self._takes = {take.job: take for take in tape.takes}

    def has(self, arm: str, text: str, first_call: str | None = None) -> bool:
        return Job(arm, text, first_call=first_call) in self._takes

    def requests(self, language: Language) -> list[str]:
        texts = dict.fromkeys(job.request for job in self._takes)
        return [text for text in texts if language_of(text) == language]

    def recorded_seconds(self, job: Job) -> float | None:
        return self._takes[job].seconds

    @asynccontextmanager
    async def turn(
        self, job: Job, on_place: Callable[[int], None] | None = None
    ) -> AsyncIterator[ChatModel]:
        if job not in self._takes:
            raise Unavailable("not_recorded")
        yield _Player(self.name, self._takes_grammar, iter(self._takes[job].completions))


@dataclass
class _Player:
    name: str
    takes_grammar: bool
    completions: Iterator[Completion]

    async def complete(
        self, messages: Sequence[Message], *, on_text: Callable[[str], None] | None = None, **_: Any
    ) -> Completion:
        completion = next(self.completions, None)
        if completion is None:
            raise ModelError("The recording ends here; record it again.", "unavailable")
        if on_text:
            step = len(completion.content) // PIECES + 1
            for start in range(0, len(completion.content), step):
                on_text(completion.content[start : start + step])
                await asyncio.sleep(PAUSE)
        return completion


def read_tape(path: Path) -> Tape:
    try:
        return Tape.model_validate_json(path.read_bytes())
    except (OSError, ValidationError) as error:
        raise RecordingError(
            f"{path} is missing or is not a recording; make one with `truetrack record FILE`."
        ) from error


def load_recording(path: Path | None = None, catalog: Catalog | None = None) -> Recording:
    """By default, the shipped recording and the bundled catalog."""
    path = path or SHIPPED
    tape = read_tape(path)
    # Against other tracks, the auditor would fault answers that were right when they were given.
    if not (catalog or open_catalog()).is_same_as(tape.catalog, tape.fingerprint):
        raise RecordingError(
            f"{path} was recorded on other tracks ({tape.catalog} as it was on {tape.date}); "
            "use that --catalog, or record again."
        )
    return Recording(tape)


def jobs_to_record(catalog: Catalog, requests: Sequence[str] = ()) -> list[Job]:
    """What the page can play: each request in each arm with a model, and two bad calls."""
    shown = [examples(catalog, "en"), examples(catalog, "zh")]
    own = map(str.strip, requests)  # As the page will ask them.
    texts = dict.fromkeys([*(example.text for each in shown for example in each), *own])
    corrections = [Job("sealed", first.text, first_call=first.bad_call) for first, *_ in shown]
    arms = [name for name, arm in ARMS.items() if arm.has_model]
    return [Job(arm, text) for arm in arms for text in texts] + corrections


async def record(
    jobs: Sequence[Job],
    model: Model,
    catalog: Catalog,
    on_take: Callable[[Tape], None],
    begun: Tape | None = None,
) -> Tape:
    """Ask `model` each job that is not on the tape already `begun`. There is no second take."""
    tape = begun or Tape(
        model=model.name,
        small=model.small,
        protocol=model.protocol,
        date=datetime.date.today(),
        catalog=catalog.name,
        fingerprint=catalog.fingerprint,
    )
    if not catalog.is_same_as(tape.catalog, tape.fingerprint):
        raise RecordingError(f"This recording was begun on other tracks ({tape.catalog}).")
    recorder, taken = _Recorder(model, tape), {take.job for take in tape.takes}
    for job in (job for job in jobs if job not in taken):
        given = await answer(
            job.arm, job.request, Visit(catalog), recorder, first_call=job.first_call
        )
        if given.interrupted:
            raise RecordingError(given.text)
        # Only now: a server that was left to choose the model names it as it answers.
        if taken and model.name != tape.model:
            raise RecordingError(f"This recording was begun with {tape.model}, not {model.name}.")
        tape.model, tape.takes[-1].seconds = model.name, round(given.seconds, 2)
        on_take(tape)
    return tape


class _Recorder(Model):
    """Stands between the arms and a live model, and is the `ChatModel` that it lends."""

    def __init__(self, live: Model, tape: Tape) -> None:
        self._live, self.tape = live, tape
        self.name, self.small = live.name, live.small
        self.protocol, self.timeout = live.protocol, live.timeout

    @asynccontextmanager
    async def turn(
        self, job: Job, on_place: Callable[[int], None] | None = None
    ) -> AsyncIterator[ChatModel]:
        self.tape.takes.append(Take(job=job))
        async with self._live.turn(job, on_place) as self._chat:
            self.takes_grammar = self.tape.takes_grammar = self._chat.takes_grammar
            yield self

    async def complete(self, messages: Sequence[Message], **options: Any) -> Completion:
        completion = await self._chat.complete(messages, **options)
        self.tape.takes[-1].completions.append(completion)
        return completion

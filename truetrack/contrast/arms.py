"""The ways to answer a request, behind the one function that every interface calls."""

import time
import tomllib
from asyncio import to_thread
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import computed_field

from agent.errors import Failure, ModelError
from agent.llm import ChatModel, Message
from agent.music.answer import Answer
from agent.music.by_hand import try_call
from agent.music.parts import in_both
from agent.music.recommend import first_reading, recommend, request_fault, stated_limits
from agent.music.replies import language_of
from agent.music.visit import Visit
from agent.parsing import read_text
from agent.trace import Turn
from catalog_data import Catalog, Filters
from catalog_data.wording import Language
from truetrack.contrast.auditor import Audit, Claim, audit, audit_tracks
from truetrack.contrast.prompting import LARGE, SMALL, build_prompt
from truetrack.models import Job, Model, Unavailable


@dataclass(frozen=True)
class Arm:
    name: str
    label: dict[Language, str]
    summary: dict[Language, str]
    rules: tuple[dict[Language, str], ...]
    """Its own, after those of the arm that it extends."""
    task: dict[Language, str]
    """In place of the shared task, for a language in which that serves the arm badly."""
    ending: Literal["sealed", "tools"] | None
    """How the agent's loop ends. An arm with none has only a prompt, or no model."""
    has_model: bool

    @property
    def sealed(self) -> bool:
        """Whether code words its answer."""
        return self.ending == "sealed" or not self.has_model


def _load_arms() -> dict[str, Arm]:
    """A file in prompts/ that has a `place` is an arm."""
    files = Path(__file__).with_name("prompts").glob("*.toml")
    found = {file.stem: tomllib.loads(file.read_text("utf-8")) for file in files}
    arms: dict[str, Arm] = {}
    for _, name in sorted((data["place"], n) for n, data in found.items() if "place" in data):
        data = found[name]
        inherited = arms[data["extends"]].rules if "extends" in data else ()
        arms[name] = Arm(
            name,
            data["label"],
            data["summary"],
            rules=(*inherited, data["rules"]) if "rules" in data else (),
            task=data.get("task", {}),
            ending=data.get("ending"),
            has_model=data.get("has_model", True),
        )
    return arms


ARMS = _load_arms()


class Judged(Answer):
    """An answer, with who gave it and what the auditor makes of it."""

    arm: str
    request: str
    model: str
    recorded: str | None = None
    audit: Audit

    @computed_field  # type: ignore[prop-decorator]
    @property
    def claims(self) -> list[Claim]:
        return self.audit.claims


async def answer(
    arm: str,
    text: str,
    visit: Visit,
    model: Model | None,
    *,
    earlier: Sequence[Judged] = (),
    limits: Filters | None = None,
    aided: bool = True,
    first_call: str | None = None,
    language: Language | None = None,
    on_text: Callable[[str], None] | None = None,
    on_call: Callable[[str], None] | None = None,
    on_place: Callable[[int], None] | None = None,
) -> Judged:
    """Answer `text` with one arm, and audit the answer. A failure is an answer with status "error".

    `earlier` is a prompt-only arm's conversation so far; the agent's is in `visit`.
    `limits` are what the auditor holds the answer to, by default what the request plainly states.
    `first_call` stands in for the model's first turn in the sealed arm.
    `on_text` gets prose piece by piece, and `on_call` a call that is being chosen from a menu.
    """
    language = language or language_of(text)
    ending, sealed = ARMS[arm].ending, ARMS[arm].sealed
    model = model if ARMS[arm].has_model else None

    async def respond(model: Model, chat: ChatModel) -> Answer:
        if first_call is not None:
            return await try_call(
                first_call, text, visit, chat, language=language, timeout=model.timeout
            )
        if ending:
            return await recommend(
                text,
                visit,
                chat,
                ending=ending,
                aided=aided,
                protocol=model.protocol,
                timeout=model.timeout,
                language=language,
                on_text=on_text,
                on_call=on_call,
            )
        visit.filters = stated
        size = SMALL if model.small else LARGE
        said = [(turn.request, turn.text) for turn in earlier if turn.status == "prose"]
        rules = [rule[language] for rule in ARMS[arm].rules]
        task = ARMS[arm].task.get(language)
        prompt = await to_thread(
            build_prompt, rules, task, text, said, visit.catalog, stated, language, size
        )
        return await _write(chat, prompt, size.max_tokens, model.timeout, language, on_text)

    stated = Filters()
    if request_fault(text):
        given = Answer.saying("error", language, in_both(lambda to: request_fault(text, to) or ""))
    elif not ARMS[arm].has_model:
        given = await first_reading(text, visit, language)
    else:
        assert model
        if not sealed:
            stated = await to_thread(stated_limits, text, visit)
        job = Job(arm, text, aided, first_call)
        try:
            async with model.turn(job, on_place) as chat:
                given = await respond(model, chat)
            model.note(failed=given.interrupted)
            if (seconds := model.recorded_seconds(job)) is not None:
                given = given.replace(seconds=seconds)
        except Unavailable as error:
            given = Answer.saying(
                "error", language, in_both(error.reason), interrupted=True, detail=error.detail
            )
    if given.status == "error":
        given = given.replace(filters=visit.filters)
    if limits is None:
        limits = given.filters if sealed else stated
    return Judged(
        **dict(given),
        arm=arm,
        request=text,
        model=model.name if model else "",
        recorded=model.recorded if model else None,
        audit=await to_thread(_audit, given, visit.catalog, limits),
    )


def judge(judged: Judged, catalog: Catalog, limits: Filters) -> Judged:
    """Audit again, against limits that were not known when the answer was given."""
    return judged.replace(audit=_audit(judged, catalog, limits))


def _audit(given: Answer, catalog: Catalog, limits: Filters) -> Audit:
    if given.status == "prose":
        return audit(given.text, catalog, limits, given.language)
    return audit_tracks(given.tracks, catalog, limits, given.language)


async def _write(
    chat: ChatModel,
    prompt: list[Message],
    max_tokens: int | None,
    timeout: float,
    language: Language,
    on_text: Callable[[str], None] | None,
) -> Answer:
    """One call with no tools: whatever the model writes is the answer."""
    start = time.monotonic()
    try:
        completion = await chat.complete(
            prompt, max_tokens=max_tokens, on_text=on_text, deadline=start + timeout
        )
    except ModelError as error:
        return Answer.failed(error, language)
    seconds = time.monotonic() - start
    said = read_text(completion.content, {}).said  # Without the reasoning.
    why: Failure = "length" if completion.finish_reason == "length" else "garbled"
    turn = Turn(
        content=completion.content,
        sent=prompt,
        seconds=seconds,
        prompt_tokens=completion.prompt_tokens,
        completion_tokens=completion.completion_tokens,
    )
    given = Answer(status="prose", text=said, language=language)
    if not said:
        given = Answer.failed(ModelError("No answer came.", why), language).replace(
            interrupted=False
        )
    return given.replace(model_calls=1, seconds=seconds, trace=[turn])

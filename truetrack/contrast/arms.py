"""The seven ways to answer a request, behind the one function that every interface calls."""

import time
import tomllib
from asyncio import to_thread
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import Literal

from pydantic import computed_field

from agent.errors import Failure, ModelError
from agent.llm import ChatModel, Message
from agent.music.answer import Answer
from agent.music.recommend import recommend, request_fault, stated_limits, try_call
from agent.music.replies import describe_error, language_of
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
    """How the agent's loop ends; an arm with none has only a prompt."""


def _load_arm(name: str) -> Arm:
    data = tomllib.loads((files(__package__) / "prompts" / f"{name}.toml").read_text("utf-8"))
    inherited = _load_arm(data["extends"]).rules if "extends" in data else ()
    rules = (*inherited, data["rules"]) if "rules" in data else ()
    return Arm(
        name, data["label"], data["summary"], rules, data.get("task", {}), data.get("ending")
    )


ARMS = {name: _load_arm(name) for name in ("v1", "v2", "v3", "v4", "pasted", "tools", "sealed")}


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
    model: Model,
    *,
    earlier: Sequence[Judged] = (),
    limits: Filters | None = None,
    aided: bool = True,
    first_call: str | None = None,
    language: Language | None = None,
    on_text: Callable[[str], None] | None = None,
    on_place: Callable[[int], None] | None = None,
) -> Judged:
    """Answer `text` with one arm, and audit the answer. A failure is an answer with status "error".

    `earlier` is a prompt-only arm's conversation so far; the agent's is in `visit`.
    `limits` are what the auditor holds the answer to, by default what the request plainly states.
    `first_call` stands in for the model's first turn in the sealed arm.
    """
    language = language or language_of(text)
    ending = ARMS[arm].ending

    async def respond(chat: ChatModel) -> Answer:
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
    if fault := request_fault(text, language):
        given = Answer(status="error", text=fault, language=language)
    else:
        if ending != "sealed":
            stated = await to_thread(stated_limits, text, visit)
        job = Job(arm, text, aided, first_call)
        try:
            async with model.turn(job, on_place) as chat:
                given = await respond(chat)
            if (seconds := model.recorded_seconds(job)) is not None:
                given = given.model_copy(update={"seconds": seconds})
        except Unavailable as error:
            given = Answer(status="error", text=error.reason(language), language=language)
    if limits is None:
        limits = given.filters if ending == "sealed" else stated
    return Judged(
        **dict(given),
        arm=arm,
        request=text,
        model=model.name,
        recorded=model.recorded,
        audit=await to_thread(_audit, given, visit.catalog, limits),
    )


def judge(judged: Judged, catalog: Catalog, limits: Filters) -> Judged:
    """Audit again, against limits that were not known when the answer was given."""
    return judged.model_copy(update={"audit": _audit(judged, catalog, limits)})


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
        return Answer(status="error", text=describe_error(error, language), language=language)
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
    return Answer(
        status="prose" if said else "error",
        text=said or describe_error(ModelError("No answer came.", why), language),
        language=language,
        model_calls=1,
        seconds=seconds,
        trace=[turn],
    )

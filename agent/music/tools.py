"""The model's whole menu. Each tool gives an `Answer` that code has worded."""

from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field

from agent.errors import CallError
from agent.music import guard
from agent.music.answer import Answer, Status
from agent.music.reader import Limits, Reading, ReplyKind
from agent.music.replies import (
    count_tracks,
    describe_reply,
    limit_label,
    listed,
    quoted,
    say,
    sentences,
)
from agent.music.seal import LISTS, NAMES, sealed
from agent.music.visit import Visit
from agent.tools import Registry
from catalog_data import Filters, Track
from catalog_data.filters import MAX_COUNT
from catalog_data.wording import Language

registry = Registry()


@dataclass(frozen=True)
class Request:
    """The context of the tools, which the model can neither see nor set."""

    text: str
    language: Language
    visit: Visit
    shown: list[Track]
    """The list when the request was made. It may have changed by the time of a confirmation."""
    reading: Reading | None
    """None when the reader is off."""
    binding: bool = False
    """Whether all that the reader settled binds the call, or only what is plain."""


def _as_rows(answer: Answer) -> str:
    """What a model is told of a result, laid out as it should write it if it goes on to."""
    rows = []
    for number, track in enumerate(answer.tracks, start=1):
        price = None if track.price is None else f"price {track.price:.10g}"
        facts = (f'"{track.title}"', track.artist, track.tempo and f"{track.tempo} BPM", price)
        rows.append(f"{number}. " + " - ".join(str(fact) for fact in facts if fact))
    return "\n".join(rows) or answer.text


@registry.tool(
    aliases=["搜索曲库"],
    use_when="music is asked for, even a style or name that the catalog may lack.",
    not_for="greetings and questions that ask for no tracks.",
    show=_as_rows,
)
def search_catalog(filters: Filters, context: Request) -> Answer:
    """Find tracks in the licensed catalog."""
    visit, language, reading = context.visit, context.language, context.reading
    in_force = visit.filters.stated()
    said = [context.text, *(name for field in LISTS for name in in_force.get(field, []))]
    said += [in_force[field] for field in NAMES if field in in_force]

    called = limits = visit.catalog.resolve(filters).stated()
    if reading:
        limits = guard.checked(called, reading, binding=context.binding)
    settled = [name for name in Filters.model_fields if limits.get(name) != called.get(name)]
    limits, lost = sealed(limits, said, visit.catalog)
    filters = Filters.model_validate(limits)

    if question := _question(filters, context):
        answer = question
    elif lost:
        text = say("missing.unnamed", language)
        answer = Answer(status="empty", text=text, language=language, filters=filters)
    elif reading and reading.more:
        answer = visit.others(filters, language)
    else:
        answer = Answer.of(visit.catalog.search(filters), visit.catalog, language)
    answer = answer.replace(settled=settled)
    return _with_notes(answer, limits, reading, context) if reading and not question else answer


def _question(filters: Filters, context: Request) -> Answer | None:
    """A question back, if the limits cannot be used. Those not in doubt stay in force."""
    catalog, language, reading = context.visit.catalog, context.language, context.reading
    limits = filters.stated()
    doubted = [name for pair in filters.conflicts() for name in pair]
    sides = [limit_label(name, limits[name], catalog, language) for name in doubted]
    if reading and reading.clash:
        sides = [quoted([words], language) for words in reading.clash]
    if sides:
        text = say("question.conflict", language, first=sides[0], second=sides[1])
    elif reading and reading.foreign_sum:
        foreign = quoted([reading.foreign_sum], language)
        text = say("question.currency", language, currency=catalog.currency, sum=foreign)
        doubted = list(guard.MONEY)
    else:
        return None
    filters = filters.changed(**dict.fromkeys(doubted))
    return Answer(status="clarify", text=text, language=language, filters=filters)


def _with_notes(answer: Answer, limits: Limits, reading: Reading, context: Request) -> Answer:
    """Say what was guessed and what was passed over, so that a misreading can be seen."""
    catalog, language = context.visit.catalog, context.language
    assumed, unused = guard.assumed(limits, reading), guard.unused(limits, reading)
    guesses = listed((limit_label(f, limits[f], catalog, language) for f in assumed), language)
    notes = [
        guesses and say("note.assumed", language, limits=guesses),
        *(
            say(key, language, words=quoted(words, language))
            for key, words in (("note.wishes", reading.wishes), ("note.unused", unused))
            if words
        ),
    ]
    text = sentences([answer.text, *notes], language)
    return answer.replace(text=text, assumed=assumed, unused=unused)


def _check_reply(arguments: dict[str, Any], context: Request) -> None:
    reading = context.reading
    if reading and not reading.replies and any(finding.plain for finding in reading.findings):
        raise CallError("the request asks for music; call search_catalog with its limits")


@registry.tool(
    use_when="the message asks for no tracks.",
    not_for="any request for music.",
    check=_check_reply,
    show=_as_rows,
)
def reply(
    kind: Annotated[
        ReplyKind,
        Field(
            description="help: what you can do. about: who you are. terms: what a word such as "
            "BPM means. unclear: to ask what is wanted."
        ),
    ],
    context: Request,
) -> Answer:
    """Send one of the stock replies."""
    visit, language = context.visit, context.language
    asks_for_rows = context.reading is not None and context.reading.positions is not None
    text = describe_reply("nothing_shown" if asks_for_rows else kind, visit.catalog, language)
    status: Status = "clarify" if kind in ("unclear", "start_over") else "chat"
    filters = Filters() if kind == "start_over" else visit.filters
    return Answer(status=status, text=text, language=language, filters=filters)


def chosen_tracks(arguments: dict[str, Any], context: Request) -> list[Track]:
    """The model names rows, never tracks, so it can only choose among those shown."""
    rows = len(context.shown)
    if any(position > rows for position in arguments["positions"]):
        raise CallError(f"positions: the list shown has {rows} tracks")
    return [context.shown[int(at) - 1] for at in dict.fromkeys(arguments["positions"])]


@registry.tool(
    use_when="the user asks to keep, save or shortlist tracks of the list shown.",
    idempotent=False,
    check=chosen_tracks,
    show=_as_rows,
)
def add_to_shortlist(
    positions: Annotated[
        list[Annotated[int, Field(ge=1)]],
        Field(min_length=1, max_length=MAX_COUNT, description="Rows of the list shown, from 1."),
    ],
    context: Request,
) -> Answer:
    """Add tracks to the user's shortlist, once they confirm."""
    visit, language = context.visit, context.language
    visit.add(track.id for track in chosen_tracks({"positions": positions}, context))
    text = say("shortlist.added", language, tracks=count_tracks(len(visit.shortlist), language))
    return Answer(status="chat", text=text, language=language, filters=visit.filters)

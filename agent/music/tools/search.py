"""The two calls that open a conversation: a search, or a stock reply."""

from typing import Annotated, Literal

from pydantic import Field

from agent.music.answer import Answer
from agent.music.parts import part
from agent.music.reader import ReplyKind
from agent.music.replies import chips, of_reply
from agent.music.seal import sealed
from agent.music.tools.request import Question, Request, as_rows
from agent.tools import Tool
from catalog_data import Catalog, Filters

SECONDS = 600  # A first search by description may wait for a download.


def search_catalog(filters: Filters, context: Request) -> Answer:
    """Find tracks in the licensed catalog."""
    visit, language = context.before.fork(), context.language
    limits = visit.catalog.resolve(filters).stated()
    hint = limits.pop("about", "")
    limits, lost = sealed(limits, context.said, visit.catalog)
    filters = Filters.model_validate(limits | {"about": context.about})

    if question := context.question or _conflict(filters, visit.catalog):
        undoubted = filters.changed(**dict.fromkeys(question.doubted))
        return context.answer("clarify", question.words, filters=undoubted)
    if lost:
        return context.answer("empty", part("missing_unnamed"), filters=filters)
    if context.fresh:
        return visit.more(language, filters)
    return visit.search(filters, language, hint if hint != context.about else "")


def _conflict(filters: Filters, catalog: Catalog) -> Question | None:
    if doubted := tuple(name for pair in filters.conflicts() for name in pair):
        first, second = chips(doubted[:2], filters, catalog)
        return Question(part("question_conflict", first=first, second=second), doubted)
    return None


def reply(
    kind: Annotated[
        Literal[ReplyKind, "no_such_row"],
        Field(
            description="help: what you can do. about: who you are. terms: what a word such as "
            "BPM means. unclear: to ask what is wanted."
        ),
    ],
    context: Request,
) -> Answer:
    """Send one of the stock replies."""
    words = of_reply(kind, context.visit.catalog)
    if kind == "start_over":
        return context.answer("clarify", words, filters=Filters())
    return context.answer("clarify" if kind in ("unclear", "no_such_row") else "chat", words)


SEARCH = Tool(
    search_catalog,
    aliases=["搜索曲库"],
    use_when="music is asked for or described, even a style or name that the catalog may lack.",
    not_for="greetings and questions that ask for no tracks.",
    timeout=SECONDS,
    show=as_rows,
)
REPLY = Tool(
    reply,
    use_when="the message asks for no tracks.",
    not_for="any request for music.",
    show=as_rows,
)

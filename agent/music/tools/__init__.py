"""All that a model can do. Each tool gives an `Answer` that code has worded."""

from agent.music.tools.lists import TOOL_FOR, chosen_tracks
from agent.music.tools.request import Question, Request
from agent.music.tools.search import REPLY, SEARCH
from agent.music.visit import Visit
from agent.tools import Registry

registry = Registry(SEARCH, REPLY, *TOOL_FOR.values())
_WITHOUT_ROWS = Registry(*(t for t in registry if "positions" not in t.schema["properties"]))


def tools_for(visit: Visit) -> Registry:
    """A tool that takes rows is offered only once there are some."""
    return registry if visit.shown or visit.shortlist else _WITHOUT_ROWS


__all__ = [
    "REPLY",
    "SEARCH",
    "TOOL_FOR",
    "Question",
    "Request",
    "chosen_tracks",
    "registry",
    "tools_for",
]

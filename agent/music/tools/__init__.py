"""All that a model can do. Each tool gives an `Answer` that code has worded."""

from agent.music.tools.lists import TOOL_FOR, chosen_tracks
from agent.music.tools.request import Question, Request
from agent.music.tools.search import REPLY, SEARCH
from agent.tools import Registry

registry = Registry(SEARCH, REPLY, *TOOL_FOR.values())

__all__ = ["REPLY", "SEARCH", "TOOL_FOR", "Question", "Request", "chosen_tracks", "registry"]

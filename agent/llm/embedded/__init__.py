"""A model on this machine, behind the same HTTP interface as any other."""

from agent.llm.embedded.errors import EmbeddedError
from agent.llm.embedded.fetch import DEFAULT_MODEL, Progress, fetch_model
from agent.llm.embedded.server import EmbeddedServer

__all__ = ["DEFAULT_MODEL", "EmbeddedError", "EmbeddedServer", "Progress", "fetch_model"]

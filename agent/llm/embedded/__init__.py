"""A model on this machine, behind the same HTTP interface as any other."""

from agent.llm.embedded.errors import EmbeddedError
from agent.llm.embedded.fetch import DEFAULT_MODELS, default_model, fetch_model
from agent.llm.embedded.server import EmbeddedServer

__all__ = ["DEFAULT_MODELS", "EmbeddedError", "EmbeddedServer", "default_model", "fetch_model"]

"""Tools: what the model may call, the check on what it sends, and running it."""

from agent.tools.executor import Call, Confirmation, Executor, Observation, Result
from agent.tools.registry import Registry
from agent.tools.tool import Tool

__all__ = ["Call", "Confirmation", "Executor", "Observation", "Registry", "Result", "Tool"]

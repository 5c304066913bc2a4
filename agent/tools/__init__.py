"""Tools: what the model may call, the check on what it sends, and running it."""

from agent.tools.executor import Call, Confirmation, Executor, Observation, Reconciler, Result
from agent.tools.menu import Offer
from agent.tools.registry import Registry
from agent.tools.tool import Tool

__all__ = [
    "Call",
    "Confirmation",
    "Executor",
    "Observation",
    "Offer",
    "Reconciler",
    "Registry",
    "Result",
    "Tool",
]

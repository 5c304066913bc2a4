"""Finds the calls in a model's turn. Nothing is evaluated, and nothing cut off is completed."""

from agent.llm import Completion
from agent.parsing.native import read_native
from agent.parsing.objects import Signatures
from agent.parsing.text import Reading, read_text

__all__ = ["Reading", "read_text", "read_turn"]


def read_turn(turn: Completion, signatures: Signatures) -> Reading:
    """Native calls if there are any, whatever `finish_reason` says; else those in the text."""
    if turn.tool_calls:
        return Reading(read_native(turn), said="")
    return read_text(turn.content, signatures)

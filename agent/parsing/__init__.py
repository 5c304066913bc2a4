"""Finds the calls in a model's turn. Nothing is evaluated, and nothing cut off is completed."""

from agent.llm import Completion
from agent.parsing.native import read_native
from agent.parsing.objects import Signatures
from agent.parsing.text import Parsed, read_text

__all__ = ["Parsed", "read_text", "read_turn"]


def read_turn(turn: Completion, signatures: Signatures) -> Parsed:
    """Native calls if there are any, whatever `finish_reason` says; else those in the text."""
    if turn.tool_calls:
        return Parsed(read_native(turn), said="")
    return read_text(turn.content, signatures)

"""Finds the calls in a model's turn. Nothing is evaluated, and nothing cut off is completed."""

from agent.parsing.native import read_native
from agent.parsing.text import read_text

__all__ = ["read_native", "read_text"]

"""Talking to a model: what the loop needs of one, and the HTTP client that provides it."""

from agent.llm.chat import ChatModel, Completion, Message, NativeTools, Retries, ToolCall
from agent.llm.client import Client

__all__ = ["ChatModel", "Client", "Completion", "Message", "NativeTools", "Retries", "ToolCall"]

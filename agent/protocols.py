"""Chooses how a model is asked for calls. Under "auto": natively, until that proves useless."""

import json
from collections.abc import Sequence

from agent.llm import ChatModel, NativeTools
from agent.tools import Call, Registry
from agent.trace import CallProtocol, Turn, WantedProtocol

# Tokenizers fit 3 to 5 bytes into a token, so a count below this cannot be of the whole prompt.
MOST_BYTES_A_TOKEN = 6
MOST_MISSES = 2  # Once is no proof: a model that can call may still greet in words.


class ProtocolChoice:
    """The protocol of one run, and what the run teaches about its model."""

    def __init__(self, wanted: WantedProtocol, model: ChatModel) -> None:
        self._native: NativeTools = getattr(model, "native_tools", None) or NativeTools()
        self._is_auto = wanted == "auto"
        self._doubted = self._silent = False
        self.current: CallProtocol
        if wanted != "auto":
            self.current = wanted
        elif model.takes_grammar:
            self.current = "dsl"
        else:
            self.current = "json" if self._native.seen is False else "native"

    @property
    def can_fall_back(self) -> bool:
        return self._is_auto and self.current == "native"

    def fall_back(self) -> None:
        self.current = "json"

    def no_call_came(self) -> None:
        """A model that has never called natively is asked in text, where a schema can bind it."""
        if self.can_fall_back and not self._native.seen:
            self._silent = True
            self.fall_back()

    def missed_tools(self, trace: Sequence[Turn], registry: Registry) -> bool:
        """Whether a run's opening words were written without sight of the tools.

        Words alone prove nothing, since a greeting needs no tool. The token count can.
        """
        first, *later = trace
        if later or not (self.can_fall_back and self._native.seen is None and any(registry)):
            return False
        if first.prompt_tokens is None:
            self._doubted = True
            return False
        prompt = json.dumps([first.sent, registry.schemas()], ensure_ascii=False)
        size = len(prompt.encode(errors="replace"))
        self._doubted = first.prompt_tokens * MOST_BYTES_A_TOKEN < size
        return self._doubted

    def learn(self, calls: Sequence[Call]) -> None:
        """Only a call settles the doubt: a native one, or one that needed the manual."""
        if any(call.protocol == "native" for call in calls):
            self._native.seen = True
        elif calls and self._native.seen is None:
            self._native.misses += self._silent
            if self._doubted or self._native.misses >= MOST_MISSES:
                self._native.seen = False

"""Takes a call that a person wrote down the same path as a model's, to show each step."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from agent.llm import ChatModel, Completion, Message, ToolCall
from agent.music.answer import Answer
from agent.music.parts import part
from agent.music.recommend import recommend
from agent.music.visit import Visit
from catalog_data.wording import Language


async def try_call(
    call_text: str,
    request: str,
    visit: Visit,
    model: ChatModel | None = None,
    *,
    language: Language | None = None,
    timeout: float = 60.0,
) -> Answer:
    """Use `call_text` as the first turn. If it is rejected, `model` is told why and corrects it."""
    opening, turns = _Opening(call_text, model), 3 if model else 1
    answer = await recommend(
        request, visit, opening, language=language, timeout=timeout, max_turns=turns
    )
    if answer.status == "error" and answer.trace and not model:
        answer = answer.with_parts(part("fault_rejected"))
    return answer.replace(model_calls=max(len(answer.trace) - 1, 0))


@dataclass
class _Opening:
    """A model whose first turn a person wrote."""

    text: str | None
    model: ChatModel | None
    name: str = "by hand"

    @property
    def takes_grammar(self) -> bool:
        return self.model is not None and self.model.takes_grammar

    async def complete(self, messages: Sequence[Message], **options: Any) -> Completion:
        if self.text is None and self.model:
            return await self.model.complete(messages, **options)
        text, self.text = self.text, None
        try:  # A whole assistant message, as a server sends a native call.
            functions = [call["function"] for call in json.loads(text or "")["tool_calls"]]
            return Completion(tool_calls=[ToolCall(**function) for function in functions])
        except (ValueError, TypeError, LookupError, RecursionError):
            return Completion(content=text or "")

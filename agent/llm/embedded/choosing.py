"""Has a llama.cpp model write one of several texts, in half the time that a grammar alone takes.

Under a grammar, a token that is the only one allowed costs as much as one that is chosen. Here the
model reads those in a batch, as the start of its own turn, and writes the token at each fork. Every
choice is still the model's, made on the same text.
"""

import re
from collections.abc import Callable, Sequence
from itertools import takewhile
from typing import Any

from agent.llm import Client, Completion, Message
from agent.llm.chat import one_of

# Tokens do not cross these edges, so a turn that is cut at one reads as the whole turn would.
_PIECE = re.compile(r" ?[^\W\d_]+| ?\d+| ?(?:[^\w\s]|_)+|\s")


class ChoosingClient(Client):
    async def complete(
        self,
        messages: Sequence[Message],
        *,
        choices: Sequence[str] = (),
        on_text: Callable[[str], None] | None = None,
        **options: Any,
    ) -> Completion:
        if not choices:
            return await super().complete(messages, on_text=on_text, **options)
        written, shown, step = "", 0, Completion()
        while True:
            choices = [choice for choice in choices if choice.startswith(written)]
            written = max(written, _shared(choices), key=len)
            if on_text and len(written) > shown:
                on_text(written[shown:])
                shown = len(written)
            if len(choices) == 1:
                return Completion(content=written, prompt_tokens=step.prompt_tokens)
            rests = [choice[len(written) :] for choice in choices]
            begun = [{"role": "assistant", "content": written}] if written else []
            # A character outside ASCII may take several tokens, so the model writes on from there.
            tokens = 1 if all(rest[:2].isascii() for rest in rests) else None
            fork: dict[str, Any] = {**options, "grammar": one_of(rests), "max_tokens": tokens}
            step = await super().complete([*messages, *begun], **fork)
            longer = written + step.content.removeprefix(written)
            if longer == written or not any(choice.startswith(longer) for choice in choices):
                # This model's template does not let a turn be begun for it.
                return await super().complete(messages, choices=choices, **options)
            written = longer


def _shared(choices: Sequence[str]) -> str:
    columns = zip(*map(_PIECE.findall, choices), strict=False)
    return "".join(column[0] for column in takewhile(lambda c: len(set(c)) == 1, columns))

"""What a server means when it says no, and whether asking again can help."""

import json
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any

from agent.errors import Failure
from agent.llm.chat import Json

SENTENCES: dict[Failure, str] = {
    "settings": "A proxy or certificate setting is unusable; check ALL_PROXY and SSL_CERT_FILE.",
    "unreachable": "Could not reach {host}; check the base URL and that the server is running.",
    "timeout": "{host} gave no answer in time; try again or raise the timeout.",
    "key": "{host} refused the API key; check that it is set and belongs to this server.",
    "credit": "The account at {host} has no credit left; top it up or use another server.",
    "busy": "{host} is too busy to answer in time; try again later.",
    "not_found": "{host} has no such model or path; check the model's name and the base URL.",
    "no_tools": "{host} takes no native tool calls for this model; use the json or dsl protocol.",
    "refused": "{host} refused the request; check the model's name and settings.",
    "server": "{host} failed while answering; try again or use another server.",
    "garbled": "{host} sent something that is not a chat completion; check the base URL.",
    "cut_off": "The answer from {host} broke off; try again.",
    "too_large": "{host} sent an answer past the size limit; lower the token limit.",
}
LONGEST_REASON = 4000

# "Quota" alone proves nothing: Gemini uses the word for limits that clear in a minute.
NO_CREDIT = re.compile(r"insufficient[_ ](quota|balance)|exceeded_current_quota|Arrearage", re.I)
# DashScope gives its limit for one minute the code that OpenAI gives an empty account.
THROTTLED = re.compile(r"allocated quota|#token-limit", re.I)
ZHIPU_NO_CREDIT = "1113"
BAD_KEY = re.compile(r"API.key.(not.valid|invalid)|(invalid|incorrect|a valid).API.key", re.I)
NO_TOOLS = re.compile(
    r"not support (tool|function)|auto-tool-choice|UNSUPPORTED_OPENAI_PARAMS|--jinja", re.I
)
NAMES_TOOLS = re.compile(r"\btools\b|\b(tool|function)[ -](use|calling|calls)\b", re.I)
OTHER_FAULT = re.compile(
    r"tool_choice|tool_use_failed|reasoning_effort|context (length|window|size)", re.I
)


class Refusal(Exception):
    """One failed request. It holds the server's words unmasked, so it never leaves the client."""

    def __init__(self, status: int, body: Any, headers: Mapping[str, str] | None = None) -> None:
        self.error = _error_in(body)
        self.code = code = str(self.error.get("code"))
        # Behind a 200, the real status is in the body, if anywhere.
        self.status = int(code) if status < 300 and re.fullmatch(r"[45]\d\d", code) else status
        parts = (self.error.get(key) for key in ("message", "detail", "param", "code", "metadata"))
        self.words = " ".join(str(part) for part in parts if part)
        self.reason = self.words[:LONGEST_REASON]
        self.wait = _asked_wait(headers or {}, self.error)

    def kind(self, request: Json) -> Failure:
        if self.status in (401, 403) or BAD_KEY.search(self.reason):
            return "key"
        if self.status == 429 and THROTTLED.search(self.reason):
            return "busy"
        if self.status == 402 or self.code == ZHIPU_NO_CREDIT or NO_CREDIT.search(self.reason):
            return "credit"
        if self.status in (400, 404, 422, 500, 501) and self._is_about_tools(request):
            return "no_tools"
        if self.status in (408, 429, 503, 529):
            return "busy"
        if self.status == 404 or 300 <= self.status < 400:
            return "not_found"
        return "refused" if 400 <= self.status < 500 else "server"

    def failed_generation(self) -> str | None:
        """Groq checks calls itself. Its refusal is one bad call, which the model can correct."""
        if self.code != "tool_use_failed":
            return None
        return str(self.error.get("failed_generation") or "")

    def _is_about_tools(self, request: Json) -> bool:
        if "tools" not in request:
            return False
        # A server that has made a call takes tools: it must be objecting to the history.
        has_called = any(message.get("role") == "tool" for message in request["messages"])
        suspect = NAMES_TOOLS.search(self.reason) and not has_called
        return bool(
            NO_TOOLS.search(self.reason) or (suspect and not OTHER_FAULT.search(self.reason))
        )


def _error_in(body: Any) -> Json:
    match body:
        case [first, *_]:
            return _error_in(first)
        case {"error": dict(error)}:
            return error
        case {"error": str(message)}:
            return {**body, "message": f"{message} {body.get('message') or ''}".strip()}
        case dict():
            return body
    return {"message": body}


def _asked_wait(headers: Mapping[str, str], error: Json) -> float:
    """The seconds that the server asks us to wait, in any of its four spellings."""
    with suppress(KeyError, ValueError):
        return float(headers["retry-after-ms"]) / 1000
    with suppress(KeyError, ValueError):
        return float(headers["retry-after"])
    with suppress(KeyError, ValueError, OverflowError):
        return parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time()
    delay = re.search(r'"retryDelay": "(\d+(?:\.\d+)?)s"', json.dumps(error))
    return float(delay[1]) if delay else 0.0

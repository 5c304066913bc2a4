"""The one HTTP client, for any OpenAI-compatible server."""

import asyncio
import ipaddress
import json
import ssl
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from typing import Any

import httpx

from agent.errors import Failure, ModelError
from agent.llm.chat import Completion, Json, Message, NativeTools, Retries, one_of
from agent.llm.quirks import Fix, fix_for
from agent.llm.refusals import SENTENCES, Refusal
from agent.llm.secret import MaskedStream, Secret
from agent.llm.wire import Assembly, Unusable, documents

DEFAULT_SECONDS = 120.0
CONNECT_SECONDS = 10.0
FIRST_PAUSE = 0.2
LONGEST_DETAIL = 500

# Loading the certificates costs more than many requests: do it once, and only for https.
_certificates = cache(httpx.create_ssl_context)


class Client:
    """A `ChatModel` that finds out what its server refuses, and remembers it.

    With no `model`, it takes the first that the server lists. `max_tokens` is the ceiling for
    every request, and roomy because reasoning spends it too. `key_name` says where the key is set.
    """

    def __init__(
        self,
        base_url: str,
        model: str = "",
        *,
        api_key: str | None = None,
        key_name: str = "",
        temperature: float | None = None,
        max_tokens: int = 4096,
        takes_grammar: bool = False,
        extra_body: Json | None = None,
        transport: httpx.AsyncBaseTransport | None = None,
    ) -> None:
        self.name = model
        self.takes_grammar = takes_grammar
        self.native_tools = NativeTools()
        self._base = _parsed(base_url)
        self._chat_url = self._url("chat/completions")
        self._is_local = _is_loopback(self._base.host)
        self._secret, self._key_name = Secret(api_key), key_name
        self._max_tokens = max_tokens
        self._settings = {} if temperature is None else {"temperature": temperature}
        self._settings |= extra_body or {}
        self._transport = transport
        self._pools: dict[asyncio.AbstractEventLoop, httpx.AsyncClient] = {}
        self._fixes: list[Fix] = []
        self._takes_tools = True

    async def complete(
        self,
        messages: Sequence[Message],
        *,
        tools: Sequence[Json] | None = None,
        grammar: str | None = None,
        choices: Sequence[str] = (),
        schema: Json | None = None,
        max_tokens: int | None = None,
        on_text: Callable[[str], None] | None = None,
        deadline: float | None = None,
        retries: Retries | None = None,
    ) -> Completion:
        limit = min(max_tokens or self._max_tokens, self._max_tokens)
        request: Json = {"messages": list(messages), "max_tokens": limit, **self._settings}
        if tools:
            if not self._takes_tools:
                raise self._error("no_tools")
            request["tools"] = list(tools)
        # Not beside tools, where any constraint would shut out the call tokens.
        elif self.takes_grammar and (grammar or choices):
            request["grammar"] = grammar or one_of(choices)
        elif schema:
            named = {"name": "call", "schema": schema}
            request["response_format"] = {"type": "json_schema", "json_schema": named}
        if on_text:
            request |= {"stream": True, "stream_options": {"include_usage": True}}
        deadline = time.monotonic() + DEFAULT_SECONDS if deadline is None else deadline
        # httpx's own timeout restarts with each chunk, so keep-alives would defeat it.
        with suppress(TimeoutError):
            async with asyncio.timeout(deadline - time.monotonic()):
                return await self._persist(request, on_text, deadline, retries or Retries())
        raise self._error("timeout")

    async def aclose(self) -> None:
        if pool := self._pools.pop(asyncio.get_running_loop(), None):
            await pool.aclose()

    async def _persist(
        self,
        wanted: Json,
        on_text: Callable[[str], None] | None,
        deadline: float,
        retries: Retries,
    ) -> Completion:
        """Ask until there is an answer, or asking again cannot help."""
        fixes, failures = [*self._fixes], 0
        while True:
            request = wanted
            for fix in fixes:
                request = fix(request)
            stream = MaskedStream(self._secret, on_text)
            pause = FIRST_PAUSE * 2**failures
            wait: float | None
            try:
                completion = await self._ask(request, stream)
            except Refusal as refusal:
                if (text := refusal.failed_generation()) is not None:
                    return Completion(content=self._secret.mask_answer(text))
                error = self._error(refusal.kind(request), refusal.words)
                wait = self._learn(refusal, request, fixes, pause)
            except Unusable as unusable:
                error = self._error(unusable.kind)
                wait = pause if unusable.kind == "cut_off" else None
            except (httpx.RequestError, ssl.SSLError) as fault:  # httpx lets the second through.
                error = self._error("unreachable", str(fault))
                nobody_there = self._is_local and isinstance(fault, httpx.ConnectError)
                wait = None if nobody_there and failures else pause
            else:
                # Only now: a refusal that quotes the request names fields that are not at fault.
                self._fixes += [fix for fix in fixes if fix not in self._fixes]
                return completion
            failures += 1
            retries.left -= 1
            # Text that was shown cannot be taken back, so a broken stream is not started again.
            if wait is None or retries.left < 0 or stream.started:
                raise error
            if time.monotonic() + wait >= deadline:
                raise error
            await asyncio.sleep(wait)

    def _learn(
        self, refusal: Refusal, request: Json, fixes: list[Fix], pause: float
    ) -> float | None:
        """Note what a refusal teaches. Give the wait before the next try, if one can help."""
        kind = refusal.kind(request)
        if kind == "no_tools":
            self._takes_tools = False
        if kind in ("refused", "server") and (fix := fix_for(refusal.reason, request)):
            fixes.append(fix)
            return 0.0
        return max(pause, refusal.wait) if kind in ("busy", "server") else None

    async def _ask(self, request: Json, stream: MaskedStream) -> Completion:
        self.name = self.name or await self._first_model()
        body = json.dumps({"model": self.name, **request}, separators=(",", ":"))
        assembly = Assembly(stream.write)
        async with self._pool().stream("POST", self._chat_url, content=body) as response:
            async for document in documents(response):
                assembly.add(document)
        fields = assembly.fields(request.get("max_tokens") or request.get("max_completion_tokens"))
        stream.close()
        return Completion(**{key: self._secret.mask_answer(part) for key, part in fields.items()})

    async def _first_model(self) -> str:
        async with self._pool().stream("GET", self._url("models")) as response:
            listing: list[Any] = [document async for document in documents(response)]
        match listing:
            case [{"data": [{"id": str(name)}, *_]}]:
                return str(self._secret.mask_answer(name))
        raise Unusable("not_found")

    def _pool(self) -> httpx.AsyncClient:
        """A connection belongs to the event loop that opened it, so each loop has its own pool."""
        loop = asyncio.get_running_loop()
        if not (pool := self._pools.get(loop)):
            pool = self._new_pool()
            pools = self._pools | {loop: pool}
            self._pools = {owner: kept for owner, kept in pools.items() if not owner.is_closed()}
        return pool

    def _new_pool(self) -> httpx.AsyncClient:
        try:
            return httpx.AsyncClient(
                headers={"Content-Type": "application/json", **self._secret.headers()},
                timeout=httpx.Timeout(None, connect=CONNECT_SECONDS),
                verify=self._base.scheme == "https" and _certificates(),
                trust_env=not self._is_local,  # A proxy's loopback is not ours.
                transport=self._transport,
            )
        except (ImportError, ValueError, OSError, httpx.InvalidURL) as fault:
            raise self._error("settings", str(fault)) from None

    def _url(self, path: str) -> httpx.URL:
        return self._base.copy_with(path=f"{self._base.path.rstrip('/')}/{path}")

    def _error(self, kind: Failure, detail: str = "") -> ModelError:
        sentence = SENTENCES[kind].format(host=self._base.netloc.decode())
        return ModelError(
            sentence, kind, self._secret.mask(detail)[:LONGEST_DETAIL], self._key_name
        )


def _parsed(base_url: str) -> httpx.URL:
    with suppress(httpx.InvalidURL):
        url = httpx.URL(base_url.strip())
        if url.scheme in ("http", "https") and url.host and 0 <= (url.port or 0) < 2**16:
            return url
    raise ModelError(
        "The base URL is not a web address; write it like http://localhost:11434/v1.", "settings"
    )


def _is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    return address.is_loopback or address.is_unspecified

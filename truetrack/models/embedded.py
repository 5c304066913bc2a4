"""The model on this machine: fetched, started, warmed and, should it die, started again."""

import asyncio
import threading
import time
from collections.abc import AsyncIterator, Callable
from contextlib import aclosing, asynccontextmanager, suppress
from pathlib import PurePath

from agent.errors import ModelError
from agent.llm import ChatModel
from agent.llm.embedded import (
    DEFAULT_MODELS,
    EmbeddedError,
    EmbeddedServer,
    default_model,
    fetch_model,
)
from agent.music.recommend import warm
from catalog_data import Catalog
from truetrack.models.base import Job, Model, State, Unavailable
from truetrack.models.line import Line
from truetrack.settings import Endpoint, Settings

SEALED_SLOT, OTHER_SLOT = 0, 1
MAX_TOKENS = 400  # Unless the owner sets a limit: a small model can repeat itself for minutes.
MAX_DEATHS, DEATHS_WITHIN_SECONDS = 3, 120


def _short_name(source: str) -> str:
    return PurePath(source).name.removesuffix(".gguf")


class EmbeddedModel(Model):
    small = queues = True

    def __init__(self, endpoint: Endpoint, settings: Settings) -> None:
        self._source = endpoint.model
        self.name = _short_name(self._source or DEFAULT_MODELS[0])
        self.protocol, self.timeout = settings.protocol, settings.timeout
        self.state = State("starting")
        chosen = "max_tokens" in settings.model_fields_set
        max_tokens = settings.max_tokens if chosen else MAX_TOKENS
        self._options = {"temperature": settings.temperature or 0.0, "max_tokens": max_tokens}
        self._line = Line()
        self._keeper: threading.Thread | None = None
        self._server: EmbeddedServer | None = None
        self._closed = False

    def start(self, catalog: Catalog | None = None) -> None:
        if self._keeper is None or self.state.failure:
            self.state = State("starting")
            self._keeper = threading.Thread(target=self._keep_alive, args=(catalog,), daemon=True)
            self._keeper.start()

    def close(self) -> None:
        self._closed = True
        if self._server:
            self._server.close()

    @asynccontextmanager
    async def turn(
        self, job: Job, on_place: Callable[[int], None] | None = None
    ) -> AsyncIterator[ChatModel]:
        if self._keeper is None:
            self.start()
        async with self._line.turn(job.arm == "sealed", on_place):
            server = await self._ready_server()
            # Only arms that begin with the sealed prompt may use its slot, so it is never evicted.
            slot = SEALED_SLOT if job.aided and job.arm in ("sealed", "tools") else OTHER_SLOT
            async with aclosing(server.client(slot, **self._options)) as client:
                yield client
            if not await asyncio.to_thread(server.responds):
                raise Unavailable("restarted")

    async def _ready_server(self) -> EmbeddedServer:
        while not self.state.failure:
            if self.state.phase == "ready" and (server := self._server):
                is_up: bool = await asyncio.to_thread(server.responds)
                if is_up:
                    return server
            await asyncio.sleep(0.05)
        raise self.state.failure

    def _keep_alive(self, catalog: Catalog | None) -> None:
        deaths: list[float] = []
        try:
            while len(deaths) < MAX_DEATHS:
                self._serve(catalog)
                if self._closed:
                    return
                self.state = State("restarting")
                now = time.monotonic()
                deaths = [now, *(then for then in deaths if now - then < DEATHS_WITHIN_SECONDS)]
            failure = Unavailable("keeps_stopping")
        except EmbeddedError as error:
            failure = Unavailable(error.kind, str(error))
        except Exception as error:  # Whoever waits for the model would otherwise wait for ever.
            failure = Unavailable(
                "name", f"{self.name} could not be started ({error}); check --model."
            )
        self.state = State("failed", failure=failure)

    def _serve(self, catalog: Catalog | None) -> None:
        """Run one server until it ends."""
        first = self.state.phase != "restarting"
        source = self._source or default_model()
        self.name = _short_name(source)
        file = fetch_model(source, lambda *step: setattr(self, "state", State(*step)))
        if first:
            self.state = State("warming")
        with EmbeddedServer(file) as self._server:
            if self._closed:
                return
            if catalog:
                asyncio.run(self._warm(self._server, catalog))
            self.state = State("ready")
            self._server.wait()

    async def _warm(self, server: EmbeddedServer, catalog: Catalog) -> None:
        async with aclosing(server.client(SEALED_SLOT, **self._options)) as client:
            with suppress(ModelError), server.warming(SEALED_SLOT):  # A cold prompt is only slower.
                await warm(client, catalog)

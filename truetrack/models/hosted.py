"""A model on somebody's server, which needs no start and takes many requests at once."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from urllib.parse import urlsplit

from agent.llm import ChatModel, Client
from catalog_data import Catalog
from truetrack.models.base import Job, Model, State, Unavailable
from truetrack.settings import Endpoint, Settings


class HostedModel(Model):
    def __init__(self, endpoint: Endpoint, settings: Settings, key_name: str) -> None:
        assert endpoint.base_url
        self.name = endpoint.model or urlsplit(endpoint.base_url).hostname or ""
        self.protocol, self.timeout = settings.protocol, settings.timeout
        self._client = Client(
            endpoint.base_url,
            endpoint.model or "",
            api_key=endpoint.api_key.get_secret_value() if endpoint.api_key else None,
            key_name=key_name,
            temperature=settings.temperature,
            max_tokens=settings.max_tokens,
        )

    def note(self, *, failed: bool) -> None:
        """For the page's lamp. The next request is still sent."""
        self.state = State("failed", failure=Unavailable("failing")) if failed else State("ready")

    def start(self, catalog: Catalog | None = None) -> None:
        self.note(failed=False)

    @asynccontextmanager
    async def turn(
        self, job: Job, on_place: Callable[[int], None] | None = None
    ) -> AsyncIterator[ChatModel]:
        yield self._client
        self.name = self._client.name or self.name  # The server may have chosen the model.

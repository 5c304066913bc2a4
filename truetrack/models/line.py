"""The waiting line for a model that gives one answer at a time."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from truetrack.models.base import Unavailable

MAX_WAITING = 200


@dataclass(eq=False)
class _Ticket:
    urgent: bool
    on_place: Callable[[int], None] | None
    called: asyncio.Event = field(default_factory=asyncio.Event)


class Line:
    def __init__(self) -> None:
        self._tickets: list[_Ticket] = []  # The first is being served.

    @asynccontextmanager
    async def turn(
        self, urgent: bool, on_place: Callable[[int], None] | None = None
    ) -> AsyncIterator[None]:
        """First come, first served, but the urgent go ahead of all who still wait."""
        if len(self._tickets) > MAX_WAITING:
            raise Unavailable("busy")
        ticket = _Ticket(urgent, on_place)
        self._tickets.append(ticket)
        self._tickets[1:] = sorted(self._tickets[1:], key=lambda waiting: not waiting.urgent)
        try:
            self._announce()
            await ticket.called.wait()
            yield
        finally:
            self._tickets.remove(ticket)
            self._announce()

    def _announce(self) -> None:
        for ahead, ticket in enumerate(self._tickets):
            if ticket.on_place and not ticket.called.is_set():
                ticket.on_place(ahead)
        if self._tickets:
            self._tickets[0].called.set()

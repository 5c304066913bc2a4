"""Keeps a public page from running up its owner's bill."""

import math
import time
from collections import deque
from collections.abc import Callable

from truetrack.web.errors import Refusal

MINUTE, HOUR = 60, 3600


class RateLimits:
    """Model answers allowed: so many a minute for one visitor, so many an hour for everyone."""

    def __init__(self, each: int, total: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._each = each
        self._total = total
        self._clock = clock
        self._spent: deque[tuple[float, str]] = deque()

    def spend(self, visitor: str) -> None:
        """Count one model answer, or refuse it and say how long to wait."""
        now = self._clock()
        while self._spent and self._spent[0][0] <= now - HOUR:
            self._spent.popleft()
        if len(self._spent) >= self._total:
            wait = self._spent[0][0] + HOUR - now
            raise Refusal("shell.too_busy", n=math.ceil(wait / MINUTE))
        own = [at for at, who in self._spent if who == visitor and at > now - MINUTE]
        if len(own) >= self._each:
            raise Refusal("shell.too_fast", n=math.ceil(own[0] + MINUTE - now))
        self._spent.append((now, visitor))

"""Keeps a public page from running up its owner's bill, and one client from taking it over."""

import math
import time
from dataclasses import dataclass
from typing import Literal

from limits import RateLimitItem, RateLimitItemPerHour, RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import MovingWindowRateLimiter

from catalog_data.sizes import MAX_UPLOAD_BYTES, MB
from truetrack.web.errors import Refusal

PUBLIC_UPLOAD_BYTES = 25 * MB
# For each model answer that a client may have. A meeting room clicks from one address.
LOOKUPS, CLICKS = 6, 60

Cost = Literal["answer", "lookup", "click"]


@dataclass(frozen=True)
class Caller:
    address: str
    public: bool  # False only for the owner, on their own machine.

    @property
    def upload_bytes(self) -> int:
        return PUBLIC_UPLOAD_BYTES if self.public else MAX_UPLOAD_BYTES


class RateLimits:
    """So much a minute for each public caller, and so many model answers an hour for them all."""

    def __init__(self, answers_each: int, answers_in_all: int) -> None:
        self._limiter = MovingWindowRateLimiter(MemoryStorage())
        self._in_all = RateLimitItemPerHour(answers_in_all)
        self._each: dict[Cost, RateLimitItem] = {
            "answer": RateLimitItemPerMinute(answers_each),
            "lookup": RateLimitItemPerMinute(answers_each * LOOKUPS),
            "click": RateLimitItemPerMinute(answers_each * CLICKS),
        }

    def spend(self, caller: Caller, cost: Cost) -> None:
        """Count one, or refuse it and say how long to wait."""
        if not caller.public:
            return
        is_answer = cost == "answer"
        if is_answer and not self._limiter.test(self._in_all):
            raise Refusal("shell.too_busy", n=math.ceil(self._wait(self._in_all) / 60))
        if not self._limiter.hit(self._each[cost], cost, caller.address):
            wait = self._wait(self._each[cost], cost, caller.address)
            raise Refusal("shell.too_fast" if is_answer else "shell.too_many", n=wait)
        if is_answer:
            self._limiter.hit(self._in_all)

    def _wait(self, limit: RateLimitItem, *key: str) -> int:
        return math.ceil(self._limiter.get_window_stats(limit, *key).reset_time - time.time())

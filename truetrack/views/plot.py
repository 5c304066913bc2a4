"""Where things go in the plot of BPM against price."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

MOST_TICKS = 6


@dataclass(frozen=True)
class Axis:
    """Round ticks that cover some values."""

    ticks: list[float]

    @classmethod
    def over(cls, values: Iterable[float]) -> "Axis":
        known = list(values)
        low, high = min(known), max(known)
        rough = (high - low or 1) / MOST_TICKS
        unit = 10 ** math.floor(math.log10(rough))
        step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= rough)
        first = math.floor(low / step)
        last = max(math.ceil(high / step), first + 1)
        return cls([round(step * index, 6) for index in range(first, last + 1)])

    def at(self, value: float) -> float:
        """How far along the axis, as a percentage. A value past an end stays at that end."""
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return round(100 * min(max(share, 0), 1), 2)

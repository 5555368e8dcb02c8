"""The seeded stream of random numbers."""

from __future__ import annotations

import random
from typing import Any

_MASK = 2**64 - 1


class RandomStream(random.Random):
    """Your agent's own random numbers. Draw only from these, and the same --seed gives the same game.

    It has the methods of the random module: choice, randrange, random, shuffle and the rest. Those four draw
    the same numbers as the other kits and the built-in agents (SplitMix64).
    """

    def __init__(self, seed: int = 0) -> None:
        super().__init__(seed)

    def seed(self, a: object = 0, version: int = 2) -> None:
        """Starts the stream again from a whole number."""
        if not isinstance(a, int):
            raise TypeError(f"a seed is a whole number, not {a!r}")
        self.setstate((a & _MASK, None))

    def getstate(self) -> tuple[Any, ...]:
        """Returns the position in the stream, for setstate."""
        return self._state, self.gauss_next

    def setstate(self, state: tuple[Any, ...]) -> None:
        """Goes back to a position from getstate."""
        self._state: int = state[0]
        self.gauss_next: float | None = state[1]

    def random(self) -> float:
        """Returns a number that is at least 0 and less than 1."""
        return (self._next() >> 11) / 2**53

    def getrandbits(self, k: int) -> int:
        """Returns a number of k random bits."""
        if k < 0:
            raise ValueError("the number of bits cannot be negative")
        bits = 0
        for _ in range(0, k, 64):
            bits = bits << 64 | self._next()
        return bits >> (-k % 64)

    def _randbelow(self, n: int) -> int:
        # random.Random builds choice, randrange, shuffle and sample on this.
        if n < 2**63:
            return self._next() * n >> 64
        width = n.bit_length() + 64
        return self.getrandbits(width) * n >> width

    def _next(self) -> int:
        z = self._state = (self._state + 0x9E3779B97F4A7C15) & _MASK
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 & _MASK
        z = (z ^ z >> 27) * 0x94D049BB133111EB & _MASK
        return z ^ z >> 31

"""What a gather player extends, and what it is shown."""

from __future__ import annotations

from abc import ABC, abstractmethod
from enum import Enum
from typing import Any, NamedTuple

from ._random import RandomStream


class Move(Enum):
    """A step of dx cells to the east and dy to the south. It also names the place in view that it leads to.

    list(Move) gives all nine.
    """

    STAY = (0, 0)
    NORTH = (0, -1)
    NORTH_EAST = (1, -1)
    EAST = (1, 0)
    SOUTH_EAST = (1, 1)
    SOUTH = (0, 1)
    SOUTH_WEST = (-1, 1)
    WEST = (-1, 0)
    NORTH_WEST = (-1, -1)

    def __init__(self, dx: int, dy: int) -> None:
        self.dx = dx
        self.dy = dy
        self._place = 3 * dy + dx + 4  # in the message's view

    @staticmethod
    def by(dx: int, dy: int) -> Move:
        """Returns the move of dx cells to the east and dy to the south. Each must be -1, 0 or 1."""
        for move in _MOVES:
            if move.dx == dx and move.dy == dy:
                return move
        raise ValueError(f"there is no move by ({dx!r}, {dy!r}); each must be -1, 0 or 1")

    def opposite(self) -> Move:
        """Returns the move that undoes this one."""
        return Move.by(-self.dx, -self.dy)


_MOVES = tuple(Move)


class Sighting(NamedTuple):
    """Another player in view."""

    id: int
    place: Move


class View:
    """All that your player may know in one turn. Where a side is 1 or 2, several places are the same cell."""

    n: int
    """The number of players, and of units."""
    width: int
    """The number of cells from west to east (--l)."""
    height: int
    """The number of cells from north to south (--w)."""
    id: int
    """Your id, from 1 to n. You start with the unit of that number."""
    turn: int
    """The number of this turn, from 1."""
    units: frozenset[int]
    """The units that you hold."""
    random: RandomStream
    """Your own random numbers for this game."""

    def __init__(self, start: dict[str, Any], move: dict[str, Any], random: RandomStream) -> None:
        """The kit makes a View from agon's messages."""
        self.n, self.width, self.height, self.id = start["n"], start["l"], start["w"], start["id"]
        self.turn, self.units, self.random = move["turn"], frozenset(move["units"]), random
        self._places: list[dict[str, list[int]]] = move["view"]

    def players(self, place: Move) -> frozenset[int]:
        """Returns the ids of the players on a place. Yours is among those on Move.STAY."""
        return frozenset(self._at(place)["players"])

    def marks(self, place: Move) -> frozenset[int]:
        """Returns the units marked on a place. Seeing a mark does not give you the unit."""
        return frozenset(self._at(place)["marks"])

    def others(self) -> list[Sighting]:
        """Returns every other player in view, in the order of the moves and then of the ids."""
        return [Sighting(other, place) for place in _MOVES for other in self._places[place._place]["players"] if other != self.id]

    def _at(self, place: Move) -> dict[str, list[int]]:
        if not isinstance(place, Move):
            raise TypeError(f"a place is a Move, such as Move.NORTH, not {place!r}")
        return self._places[place._place]


class Player(ABC):
    """A player of gather. Extend it, and write move.

    Each seat of each game gets a new player, made with no arguments, so keep what you remember in self.
    """

    @abstractmethod
    def move(self, view: View) -> Move:
        """Returns your move for this turn."""

    def end(self, finished: bool) -> None:
        """Is called when the game is over, and told whether anyone came to hold every unit. It is optional."""
        return None

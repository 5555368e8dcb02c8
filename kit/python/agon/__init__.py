"""The kit for writing agon agents in Python.

For a repeated game, extend Agent or Machine. For gather, extend Player. Call run to play a practice game.

agon plays your agent with its own copy of this package, so changes made here do not count.
"""

from ._imports import StandardLibraryFirst as _StandardLibraryFirst

with _StandardLibraryFirst():
    from ._gather import Move, Player, Sighting, View
    from ._random import RandomStream
    from ._repeated import Agent, Machine, Match, Round
    from ._run import run

__all__ = ["Agent", "Machine", "Match", "Move", "Player", "RandomStream", "Round", "Sighting", "View", "run"]

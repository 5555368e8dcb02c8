"""What an agent in a repeated game extends, and what it is shown."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from enum import Enum
from typing import Any, Generic, NamedTuple, TypeVar

from ._random import RandomStream

State = TypeVar("State")


class Round(NamedTuple):
    """A round that is over. Its actions are those played, which noise may have changed from those chosen."""

    my_action: str
    opponent_action: str
    my_type: str
    opponent_type: str
    my_payoff: float
    opponent_payoff: float


class Match:
    """All that your agent may know, from its own side. The kit keeps it up to date, so only read it.

    Actions and types are names, such as "stubborn" and "good". A type is what a player alone knows in a round,
    like Bob's mood in bos-moods. A player with nothing to hide has the one type "".
    """

    game: str
    """The name of the game, such as "bos"."""
    is_row: bool
    """Whether you are the row player. In a symmetric game both agents are told that they are."""
    is_symmetric: bool
    """Whether the game looks the same from both sides."""
    my_actions: tuple[str, ...]
    opponent_actions: tuple[str, ...]
    my_types: tuple[str, ...]
    opponent_types: tuple[str, ...]
    round: int
    """The number of this round, from 1. You are not told how many there will be."""
    my_type: str
    """Your type in this round. You learn the opponent's only afterwards, in last."""
    history: Sequence[Round]
    """The rounds so far, oldest first."""
    last: Round | None
    """The round before this one, or None in round 1."""
    my_score: float
    opponent_score: float
    random: RandomStream
    """Your own random numbers for this match."""

    def __init__(self, start: dict[str, Any]) -> None:
        """The kit makes a Match from agon's start message."""
        me, opponent = start["me"], start["opponent"]
        self.game, self.is_row, self.is_symmetric = start["name"], start["role"] == "row", start["symmetric"]
        self.my_actions, self.opponent_actions = tuple(me["actions"]), tuple(opponent["actions"])
        self.my_types, self._my_chances = _types(me)
        self.opponent_types, self._opponent_chances = _types(opponent)
        self._payoffs: list[list[list[list[list[float]]]]] = start["payoffs"]
        self._history: list[Round] = []
        self.round, self.my_type, self.history, self.last = 0, "", self._history, None
        self.my_score = self.opponent_score = 0
        self.random = RandomStream(int(start["seed"]))

    def my_type_probability(self, my_type: str) -> float:
        """Returns how likely you are to be of this type in a round."""
        return self._my_chances[_find(my_type, self.my_types, "your types")]

    def opponent_type_probability(self, opponent_type: str) -> float:
        """Returns how likely the opponent is to be of this type in a round."""
        return self._opponent_chances[_find(opponent_type, self.opponent_types, "the opponent's types")]

    def my_payoff(self, my_action: str, opponent_action: str, my_type: str | None = None, opponent_type: str | None = None) -> float:
        """Returns what these actions would pay you.

        Without my_type, it takes your type in this round. Without opponent_type, it averages over the opponent's
        types by their probabilities.
        """
        return self._payoff(0, my_action, opponent_action, my_type, opponent_type)

    def opponent_payoff(self, my_action: str, opponent_action: str, my_type: str | None = None, opponent_type: str | None = None) -> float:
        """Returns what these actions would pay the opponent. The arguments are those of my_payoff: yours come first."""
        return self._payoff(1, my_action, opponent_action, my_type, opponent_type)

    def _payoff(self, whose: int, my_action: str, opponent_action: str, my_type: str | None, opponent_type: str | None) -> float:
        mine = _find(my_action, self.my_actions, "your actions")
        theirs = _find(opponent_action, self.opponent_actions, "the opponent's actions")
        tables = self._payoffs[_find(self.my_type if my_type is None else my_type, self.my_types, "your types")]
        if opponent_type is not None:
            return tables[_find(opponent_type, self.opponent_types, "the opponent's types")][mine][theirs][whose]
        mean = 0.0  # sum() rounds differently from Python 3.12 on
        for chance, table in zip(self._opponent_chances, tables):
            mean += chance * table[mine][theirs][whose]
        return mean

    def _record(self, last: dict[str, Any] | None) -> None:
        if last is None:
            return
        mine, theirs = last["payoff"], last["opponent_payoff"]
        self.last = Round(last["action"], last["opponent_action"], last["my_type"] or "", last["opponent_type"] or "", mine, theirs)
        self._history.append(self.last)
        self.my_score += mine
        self.opponent_score += theirs


def _types(player: dict[str, Any]) -> tuple[tuple[str, ...], list[float]]:
    types = player["types"] or [{"name": "", "probability": 1.0}]
    return tuple(t["name"] for t in types), [t["probability"] for t in types]


def _find(name: str, names: tuple[str, ...], what: str) -> int:
    if name in names:
        return names.index(name)
    for i, known in enumerate(names):
        if isinstance(name, str) and name.lower() == known.lower():
            return i
    raise ValueError(f"{name!r} is not one of {what}, which are {list(names)}")


class Agent(ABC):
    """An agent for repeated games. Extend it, and write act.

    Each match gets a new agent, made with no arguments, so keep what you remember in self.
    """

    @abstractmethod
    def act(self, match: Match) -> str:
        """Returns your action for this round: one of match.my_actions."""

    def label(self) -> str | None:
        """Returns a few words to show in the trace beside the action just chosen. It is optional."""
        return None

    def end(self, match: Match) -> None:
        """Is called when the match is over, with the last round in its history. It is optional."""
        return None


class Machine(Agent, Generic[State]):
    """An agent that is a state machine. Extend it, and write start, play and next.

    A state is any value but None: a string, a number or a member of an Enum. The trace shows it.
    """

    state: State
    """The current state."""

    @abstractmethod
    def start(self) -> State:
        """Returns the state for round 1."""

    @abstractmethod
    def play(self, state: State, match: Match) -> str:
        """Returns the action for a state. Your mood, if you have one, is match.my_type."""

    @abstractmethod
    def next(self, state: State, last: Round) -> State:
        """Returns the state that follows, given both actions and both types in the round just played."""

    def act(self, match: Match) -> str:
        """Moves to the next state, and plays it."""
        last = match.last
        state = self.start() if last is None else self.next(self.state, last)
        if state is None:
            call = "start()" if last is None else f"next({self.state!r}, {last})"
            raise ValueError(f"{call} returned None; it must return a state, even one that has not changed")
        self.state = state
        return self.play(state, match)

    def label(self) -> str | None:
        """Returns the name of the current state."""
        return self.state.name if isinstance(self.state, Enum) else str(self.state)

from __future__ import annotations

import os
import sys
from collections import Counter
from enum import Enum
from typing import Any

from agon import Agent, Machine, Match, Move, Player, Round, View

print("loading")


class State(Enum):
    CALM = 0
    ONE_CLASH = 1
    TWO_CLASHES = 2
    GIVING_WAY = 3


class Reluctant(Machine[State]):
    def start(self) -> State:
        return State.CALM

    def play(self, state: State, match: Match) -> str:
        return "compromise" if state == State.GIVING_WAY else "stubborn"

    def next(self, state: State, last: Round) -> State:
        return State((state.value + 1) % 4) if last.opponent_action == "stubborn" else State.CALM


class MoodPleaser(Agent):
    def act(self, match: Match) -> str:
        last = match.last
        return "stubborn" if last is None or (last.opponent_action == "compromise") == (last.opponent_type == "good") else "compromise"


class MoodSwinger(Machine[str]):
    def start(self) -> str:
        return "moody"

    def play(self, state: str, match: Match) -> str:
        return "stubborn" if state == "lecture" or state == "moody" and match.my_type == "bad" else "compromise"

    def next(self, state: str, last: Round) -> str:
        wanted = "lecture" if last.opponent_action == "stubborn" else "concert"
        return wanted if state in ("moody", wanted) else "moody"


class Uniform(Agent):
    def act(self, match: Match) -> str:
        return match.random.choice(match.my_actions)


class Fictitious(Agent):
    def act(self, match: Match) -> str:
        alike = [past for past in match.history if past.my_type == match.my_type]

        def value(action: str) -> float:
            if not alike:
                return sum(match.my_payoff(action, theirs) for theirs in match.opponent_actions)
            return sum(match.my_payoff(action, past.opponent_action, past.my_type, past.opponent_type) for past in alike)

        most = max(map(value, match.my_actions))
        return match.random.choice([action for action in match.my_actions if value(action) == most])


class Walker(Player):
    def move(self, view: View) -> Move:
        return view.random.choice(list(Move))


class Handshake(Walker):
    def __init__(self) -> None:
        self.tries: Counter[int] = Counter()
        self.paused_until: Counter[int] = Counter()

    def move(self, view: View) -> Move:
        for other in view.players(Move.STAY):
            self.tries[other], self.paused_until[other] = 0, view.turn + 20
        strangers = [other for other in view.others() if view.turn >= self.paused_until[other.id]]
        if not strangers:
            return super().move(view)
        partner, place = min(strangers, key=lambda other: other.id)
        self.tries[partner] += 1
        if self.tries[partner] == 3:
            self.tries[partner], self.paused_until[partner] = 0, view.turn + 21
        return Move.STAY if partner > view.id else place


class Chatty(Agent):
    """Plays as uncompromising only if it is fresh, whatever else it gets up to."""

    rounds = 0

    def act(self, match: Match) -> str:
        print("thinking")
        os.write(1, b"below print\n")
        self.rounds += 1
        return "stubborn" if self.rounds == match.round and not sys.stdin.read() else "compromise"

    def end(self, match: Match) -> None:
        print("ended after", len(match.history))


class Thrower(Agent):
    def act(self, match: Match) -> str:
        if match.round == 3:
            match.my_payoff("stuborn", "stubborn")
        return "stubborn"


class Speechless(Agent):
    def act(self, match: Match) -> Any:
        pass


class Lost(Player):
    def move(self, view: View) -> Any:
        return 9

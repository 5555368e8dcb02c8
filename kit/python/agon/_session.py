"""The agent's half of the protocol."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable
from json.encoder import encode_basestring_ascii as _quote
from typing import Any

from ._gather import Move, Player, View
from ._random import RandomStream
from ._repeated import Agent, Match

# Text is cut to this many characters, so that even with escapes a line stays within agon's limit.
LONGEST = 1000


class Mistake(Exception):
    """A slip in how the agent is set up, which its message explains without a stack trace."""


def converse(kind: type[Agent | Player], lines: Iterable[bytes], send: Callable[[bytes], object]) -> None:
    """Answers agon's lines until they end."""
    spare: Agent | Player | None = kind()  # before "ready", so that slow loading counts as start-up
    seats: dict[int, _AgentSeat | _PlayerSeat] = {}
    decode = json.JSONDecoder().raw_decode
    for line in lines:
        message = decode(line.decode())[0]
        what = message["type"]
        if what == "move":
            send(seats[message["game"]].answer(message).encode())
        elif what == "start":
            agent, spare = kind() if spare is None else spare, None
            seats[message["game"]] = _AgentSeat(agent, message) if isinstance(agent, Agent) else _PlayerSeat(agent, message)
        elif what == "end":
            seats.pop(message["game"]).end(message)
            if message.get("confirm"):
                send(b'{"type":"ended","game":%d}\n' % message["game"])
        elif what == "hello":
            family = b"repeated" if issubclass(kind, Agent) else b"gather"
            send(b'{"type":"ready","protocol":1,"family":"%b","confirms_end":true}\n' % family)


def check(kind: object) -> type[Agent | Player]:
    """Returns kind if it is a class that can play."""
    if isinstance(kind, (Agent, Player)):
        raise Mistake(f"give the class, {type(kind).__name__}, without brackets: the kit makes a new agent for each game")
    if not isinstance(kind, type) or not issubclass(kind, (Agent, Player)):
        raise Mistake(f"{getattr(kind, '__name__', kind)} is not a class that extends agon.Agent, agon.Machine or agon.Player")
    if kind.__abstractmethods__:
        missing = " and ".join(sorted(kind.__abstractmethods__))
        raise Mistake(f"{kind.__name__} must define {missing}; check the spelling and the indentation")
    return kind


class _AgentSeat:
    def __init__(self, agent: Agent, start: dict[str, Any]) -> None:
        self.agent, self.match = agent, Match(start)
        self.opening = f'{{"game":{start["game"]},"action":'

    def answer(self, message: dict[str, Any]) -> str:
        match = self.match
        match._record(message["last"])
        match.round, match.my_type = message["round"], message["my_type"] or ""
        action = _encode(self.agent.act(match))
        label = self.agent.label()
        if label is None:
            return f"{self.opening}{action}}}\n"
        return f'{self.opening}{action},"state":{_quote(str(label)[:LONGEST])}}}\n'

    def end(self, message: dict[str, Any]) -> None:
        self.match._record(message.get("last"))
        self.agent.end(self.match)


class _PlayerSeat:
    def __init__(self, player: Player, start: dict[str, Any]) -> None:
        self.player, self.start, self.random = player, start, RandomStream(int(start["seed"]))
        self.opening = f'{{"game":{start["game"]},"move":'

    def answer(self, message: dict[str, Any]) -> str:
        move: object = self.player.move(View(self.start, message, self.random))
        if isinstance(move, Move):
            return f"{self.opening}[{move.dx},{move.dy}]}}\n"
        return f"{self.opening}{_encode(move)}}}\n"

    def end(self, message: dict[str, Any]) -> None:
        self.player.end(message["finished"])


def _encode(choice: object) -> str:
    """Returns any value as JSON, since it is for agon to say that a choice is illegal."""
    if isinstance(choice, str):
        return _quote(choice[:LONGEST])
    try:
        text = json.dumps(choice, allow_nan=False)
    except (TypeError, ValueError):
        text = ""
    return text if 0 < len(text) <= LONGEST else _quote(repr(choice)[:LONGEST])

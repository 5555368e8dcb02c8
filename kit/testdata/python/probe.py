"""Says all that it is shown, as the other languages' probes do."""

import os
import sys
import threading

from agon import Agent, Match, Move, Player, View, run


def words(*values: object) -> str:
    def word(value: object) -> str:
        if isinstance(value, (list, tuple)):
            return words(*value)
        return f"{value:g}" if isinstance(value, float) else str(value).lower()

    return " ".join(map(word, values))


class Probe(Agent):
    def __init__(self) -> None:
        print("made")
        # A practice game ends as any program does, so there this thread would keep it running.
        threading.Thread(target=threading.Event().wait, daemon=not os.environ["AGON_PROTOCOL"]).start()

    def act(self, m: Match) -> str:
        if m.round == 99:
            raise ValueError("two\nlines")
        deck = list(range(5))
        m.random.shuffle(deck)
        self.said = words(
            [m.game, m.is_row, m.is_symmetric, m.round, m.my_type, m.my_actions, m.opponent_actions, m.my_types, m.opponent_types],
            [m.my_type_probability("bad"), m.opponent_type_probability("y"), m.my_payoff("b", "c"), m.opponent_payoff("B", "c")],
            [m.my_payoff("a", "d", "good", "y"), m.opponent_payoff("a", "d", "good", "y")],
            [deck, m.random.randrange(2_000_000_000), int(m.random.random() * 2**53)],
        )
        return m.random.choice(m.my_actions)

    def label(self) -> str:
        return self.said

    def end(self, m: Match) -> None:
        print(words("end", len(m.history), m.my_score, m.opponent_score, m.last))


class Looker(Player):
    def move(self, v: View) -> Move:
        seen = [(other.id, other.place.dx, other.place.dy) for other in v.others()]
        sets = [sorted(s) for s in (v.units, v.players(Move.STAY), v.marks(Move.NORTH_EAST))]
        print(words(v.n, v.width, v.height, v.id, v.turn, sets, seen))
        return Move.by(1, -1).opposite()

    def end(self, finished: bool) -> None:
        print(words("end", finished))


run(Looker if sys.argv[1] == "gather" else Probe, "", *sys.argv[2:])

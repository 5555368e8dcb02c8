import sys

from agon import Move, Player, View, run

SWERVE = 0.15  # how often to change direction
PAUSE = 10  # how many turns to ignore a player for, after trying to meet it


class MyPlayer(Player):
    """Walks in straight lines, and meets the players that it sees. It ignores the marks: can you use them?"""

    def __init__(self) -> None:
        self.ignore_until: dict[int, int] = {}
        self.heading = Move.STAY

    def move(self, view: View) -> Move:
        for other in view.others():
            if other.place != Move.STAY and view.turn >= self.ignore_until.get(other.id, 0):
                self.ignore_until[other.id] = view.turn + PAUSE
                # If both stepped they would only swap cells, so the lower id waits.
                return Move.STAY if view.id < other.id else other.place
        if self.heading == Move.STAY or view.random.random() < SWERVE:
            self.heading = view.random.choice(list(Move))
        return self.heading


if __name__ == "__main__":
    # Run or debug this file for a practice game. ME stands for your player; add others, such as hunter, after it.
    run(MyPlayer, "gather play ME --n 5 --l 20 --w 20", *sys.argv[1:])

# Source: Axelrod 1984
# It reverses the move as played, so noise shifts its rhythm.
description: Cooperates, then reverses its own last move
game: ipd
start: kind
states:
  kind:
    play: cooperate
    next:
      - {me: cooperate, to: cross}
      - {me: defect, to: kind}
  cross:
    play: defect
    next:
      - {me: cooperate, to: cross}
      - {me: defect, to: kind}

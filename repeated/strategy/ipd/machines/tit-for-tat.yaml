# Source: Axelrod 1980
# Rapoport's entry.
description: Cooperates, then copies the opponent
game: ipd
start: kind
states:
  kind:
    play: cooperate
    next: {cooperate: kind, defect: cross}
  cross:
    play: defect
    next: {cooperate: kind, defect: cross}

# Source: Axelrod 1984
description: Always cooperates
game: ipd
states:
  kind:
    play: cooperate
    next: kind

# Source: Wu & Axelrod 1995
# A state knows what it meant to play, so me: defect in kind is a slip.
description: Copies, but accepts punishment for its own slips
game: ipd
start: kind
states:
  kind:
    play: cooperate
    next:
      - {me: defect, opponent: cooperate, to: sorry}
      - {opponent: cooperate, to: kind}
      - {opponent: defect, to: cross}
  cross:
    play: defect
    next: {cooperate: kind, defect: cross}
  sorry:
    play: cooperate
    next:
      - {me: cooperate, to: kind}
      - {opponent: cooperate, to: sorry}
      - {opponent: defect, to: sorry-but-cross}
  sorry-but-cross:
    play: defect
    next:
      - {me: cooperate, to: kind}
      - {opponent: cooperate, to: sorry}
      - {opponent: defect, to: sorry-but-cross}

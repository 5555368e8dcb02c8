# Source: Robson 1990
description: Opens CD, and cooperates only with its like
game: ipd
start: greet
states:
  greet:
    play: cooperate
    next: {cooperate: sign, defect: stranger}
  sign:
    play: defect
    next: {cooperate: stranger, defect: friend}
  friend:
    play: cooperate
    next: friend
  stranger:
    play: defect
    next: stranger

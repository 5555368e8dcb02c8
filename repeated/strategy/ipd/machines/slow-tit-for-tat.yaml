# Source: PRISON 1998
# The opponent last cooperated in kind and softening, and last defected in warned and cross.
description: Copies a move once it has seen it twice running
game: ipd
start: opening
states:
  opening:
    play: cooperate
    next: {cooperate: kind, defect: warned}
  kind:
    play: cooperate
    next:
      - {opponent: cooperate, to: kind}
      - {me: cooperate, to: warned}
      - {me: defect, to: cross}
  warned:
    play: cooperate
    next:
      - {opponent: defect, to: cross}
      - {me: cooperate, to: kind}
      - {me: defect, to: softening}
  cross:
    play: defect
    next:
      - {opponent: defect, to: cross}
      - {me: cooperate, to: kind}
      - {me: defect, to: softening}
  softening:
    play: defect
    next:
      - {opponent: cooperate, to: kind}
      - {me: cooperate, to: warned}
      - {me: defect, to: cross}

# Source: Beaufils et al. 1997
description: Defects, then copies the opponent
game: ipd
start: cross
states:
  cross:
    play: defect
    next: {cooperate: kind, defect: cross}
  kind:
    play: cooperate
    next: {cooperate: kind, defect: cross}

# Source: Hilbe et al. 2013
description: Cooperates, then does what the opponent did not
game: ipd
start: meek
states:
  meek:
    play: cooperate
    next: {cooperate: bold, defect: meek}
  bold:
    play: defect
    next: {cooperate: bold, defect: meek}

# Source: Nachbar 1992
description: Defects, then does what the opponent did not
game: ipd
start: bold
states:
  bold:
    play: defect
    next: {cooperate: bold, defect: meek}
  meek:
    play: cooperate
    next: {cooperate: bold, defect: meek}

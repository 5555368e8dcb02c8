# Source: PRISON 1998
description: Copies, but never forgives two defections in a row
game: ipd
start: kind
states:
  kind:
    play: cooperate
    next: {cooperate: kind, defect: cross}
  cross:
    play: defect
    next: {cooperate: kind, defect: unforgiving}
  unforgiving:
    play: defect
    next: unforgiving

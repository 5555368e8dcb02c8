# Source: Stewart & Plotkin 2012
description: Answers two defections in a row with two
game: ipd
start: kind
states:
  kind:
    play: cooperate
    next: {cooperate: kind, defect: warned}
  warned:
    play: cooperate
    next: {cooperate: kind, defect: cross}
  cross:
    play: defect
    next: {cooperate: cooling, defect: cross}
  cooling:
    play: defect
    next: {cooperate: kind, defect: warned}

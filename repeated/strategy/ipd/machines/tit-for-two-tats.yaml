# Source: Axelrod 1984
description: Defects after two defections in a row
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
    next: {cooperate: kind, defect: cross}

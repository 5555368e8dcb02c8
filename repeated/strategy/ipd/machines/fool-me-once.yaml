# Source: Harper
description: Forgives one defection, and never a second
game: ipd
start: kind
states:
  kind:
    play: cooperate
    next: {cooperate: kind, defect: warned}
  warned:
    play: cooperate
    next: {cooperate: warned, defect: unforgiving}
  unforgiving:
    play: defect
    next: unforgiving

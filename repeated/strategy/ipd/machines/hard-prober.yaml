# Source: PRISON 1998
description: Opens DDCC, then exploits the meek or copies
game: ipd
start: probe-1
states:
  probe-1:
    play: defect
    next: probe-2
  probe-2:
    play: defect
    next: {cooperate: listen, defect: answered}
  listen:
    play: cooperate
    next: {cooperate: unanswered, defect: kind}
  unanswered:
    play: cooperate
    next: exploiting
  answered:
    play: cooperate
    next: kind
  exploiting:
    play: defect
    next: exploiting
  kind:
    play: cooperate
    next: {cooperate: kind, defect: cross}
  cross:
    play: defect
    next: {cooperate: kind, defect: cross}
